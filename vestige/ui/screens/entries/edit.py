"""Changing an entry's text or adding to it. It is then read again."""

from vestige.api.entries import AddToEntry, Edit
from vestige.core.entries import Entry
from vestige.ui.screen import EntryForm
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import Button, Weight
from vestige.ui.widgets.fields import TextField
from vestige.wording import say


class EditTextScreen(EntryForm):
    """An editor for an entry's text."""

    title = "app.edit.title"

    def __init__(self, shell: Shell, entry: Entry) -> None:
        super().__init__(shell, entry)
        self._field = self._new_field(entry)
        self._before = self._field.text
        self.shortcuts = {"ctrl+enter": (save := self.task_action(self._save))}
        button = Button(say("app.save"), save, Weight.PRIMARY)
        self.hold([self.back_bar(say(self.title), button), self._field])

    def _new_field(self, entry: Entry) -> TextField:
        """Build the field, holding the entry's text."""
        return TextField(entry.text, page=True)

    async def refresh(self) -> None:
        """Put the cursor in the text."""
        self._field.focus = True

    def back(self) -> bool:
        """Ask before discarding unsaved changes, and return whether there are any."""
        if changed := self._field.text != self._before:
            discard = Button(
                say("app.edit.discard"), lambda: self.shell.close(self), Weight.GRAVE, wide=True
            )
            stay = Button(say("app.edit.stay"), self.shell.dismiss_sheet, wide=True)
            self.shell.show_sheet(say("app.edit.unsaved"), stay, discard)
        return bool(changed)

    async def _save(self) -> None:
        """Save the text, and close the editor."""
        saved = None
        while saved != self._field.text:  # more may be typed during a save
            saved = self._field.text
            await self.ask(Edit(self._entry.id, saved))
        self.shell.close(self)


class AnswerScreen(EditTextScreen):
    """An editor for the answer to an entry's follow-up, which joins that entry."""

    title = "app.answer.title"

    def _new_field(self, entry: Entry) -> TextField:
        """Build an empty field, with the follow-up as its hint."""
        return TextField(hint=entry.follow_up or "", page=True)

    async def _save(self) -> None:
        """Add the answer, and close the editor unless more was typed meanwhile."""
        answer = self._field.text
        await self.ask(AddToEntry(self._entry.id, answer))
        self._field.text = self._field.text.removeprefix(answer).lstrip()
        if not self._field.text:
            self.shell.close(self)
