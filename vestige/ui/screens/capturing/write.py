"""Typing an entry. The words are kept as a draft as they come, so a crash loses none of them."""

from collections.abc import Callable

import trio

from vestige.api.captures import AddText
from vestige.api.drafts import GetDraft, KeepDraft
from vestige.core.entries import Persona
from vestige.core.errors import VestigeError
from vestige.ui.screen import Screen
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import Button, Weight
from vestige.ui.widgets.fields import TextField
from vestige.wording import say


class WriteScreen(Screen):
    """An editor for a new typed entry."""

    def __init__(self, shell: Shell, persona: Persona | None, saved: Callable[[str], None]) -> None:
        super().__init__(shell)
        self._persona, self._saved = persona, saved
        self._kept: str | None = None  # what the store has, once that is known
        self._turn = trio.Lock()
        self._field = TextField(hint=say("app.capture.prompt"), page=True)
        self._field.fbind("text", lambda *_: shell.run(self._save_draft))
        self.shortcuts = {"ctrl+enter": (save := self.task_action(self._save))}
        button = Button(say("app.save"), save, Weight.PRIMARY)
        self.hold([self.back_bar(say("app.write.title"), button), self._field])

    async def refresh(self) -> None:
        """Load the stored draft the first time, and save any change to it."""
        if self._kept is None:
            self._kept = await self.ask(GetDraft())
            self._field.text = self._kept + self._field.text
            self._field.focus = True
        self.shell.run(self._save_draft)

    async def _save_draft(self) -> None:
        """Store the text as the draft, if it has changed."""
        async with self._turn:
            if self._kept not in (None, text := self._field.text):
                await self.ask(KeepDraft(text))
                self._kept = text

    async def _save(self) -> None:
        """Save the words as an entry. Any that are typed meanwhile stay, as the next draft."""
        async with self._turn:
            text, loaded = self._field.text, self._kept is not None
            try:
                entry = await self.ask(AddText(text, persona=self._persona, from_draft=loaded))
                self._saved(entry.id)
            except VestigeError:
                # An engine that died before it answered has saved it if the draft is gone.
                if not self._kept or await self.ask(GetDraft()) != "":
                    raise
            if loaded:
                self._kept = ""
            self._field.text = self._field.text.removeprefix(text).lstrip()
        if self._field.text:
            self.shell.show_toast(say("app.write.saved_so_far"))
        else:
            self.shell.close(self)
