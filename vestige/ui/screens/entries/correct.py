"""The one place to fix an entry. Only the fields that the user changes become the user's own."""

from contextlib import suppress
from functools import partial

from vestige.api.entries import Edit, GetEntry
from vestige.api.events import EntryChanged
from vestige.core.entries import Entry, Status
from vestige.core.errors import Refused
from vestige.core.reading.corrections import Correction
from vestige.core.reading.readings import Label
from vestige.features import ui_seams
from vestige.ui import theme
from vestige.ui.parts.labels import label_options
from vestige.ui.screen import EntryForm, content
from vestige.ui.screens.entries.edit import EditTextScreen
from vestige.ui.screens.entries.item import item_chips
from vestige.ui.screens.entries.reeval import ReevalScreen
from vestige.ui.screens.entries.when import WhenScreen
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import Button, Chip, Chips, Weight
from vestige.ui.widgets.fields import TextField, boxed
from vestige.ui.widgets.layout import Column, Flow
from vestige.ui.widgets.scroll import Scroll
from vestige.ui.widgets.text import Text, overline
from vestige.wording import say


class CorrectScreen(EntryForm):
    """Leads to an entry's words, time and items, and corrects its label, tags, tone and quiet."""

    refresh_on = (EntryChanged,)

    def __init__(self, shell: Shell, entry: Entry) -> None:
        super().__init__(shell, entry)
        self._label: Label | None = None  # once one has been tapped
        self._quiet: bool | None = None  # likewise
        self._before = dict.fromkeys(("tags", "tone"), "")
        self._fields = {n: TextField("", say(f"app.correct.hints.{n}")) for n in self._before}
        self._buttons, self._labels, self._care = Column(gap=theme.GAP), Column(), Chips()
        self.scroll = Scroll(
            content(
                self._buttons,
                Column(overline(say("app.fields.label")), self._labels, gap=theme.TIGHT),
                *(boxed(field, say(f"app.fields.{name}")) for name, field in self._fields.items()),
                Column(self._care, Text(say("app.correct.quiet_about"), theme.SMALL)),
            )
        )
        self.shortcuts = {"ctrl+enter": (save := self.task_action(self._save))}
        button = Button(say("app.save"), save, Weight.PRIMARY)
        self.hold([self.back_bar(say("app.correct.title"), button), self.scroll])
        self._show(entry)

    async def refresh(self) -> None:
        """Show the entry as it now is, since the screens that this one leads to change it."""
        with suppress(Refused):  # it was deleted, which closes this screen
            if (entry := await self.ask(GetEntry(self._entry.id))) != self._entry:
                self._show(entry)

    def _show(self, entry: Entry) -> None:
        """Fill the form from an entry, leaving alone whatever the user has changed in it."""
        self._entry, kept = entry, entry.reading
        tags = ", ".join(tag.shown for tag in kept.counted_tags)
        for name, value in {"tags": tags, "tone": kept.tone.value or ""}.items():
            if self._fields[name].text == self._before[name]:
                self._fields[name].text = self._before[name] = value
        again = Button(say("app.reeval.title"), self.opening(ReevalScreen, entry.id))
        buttons = Flow(
            Button(say("app.correct.words"), self.opening(EditTextScreen, entry)),
            Button(say("app.correct.when"), self.opening(WhenScreen, entry)),
            again if entry.status is Status.DONE else None,
            gap=theme.GAP,
        )
        self._buttons.hold([buttons, item_chips(self, entry)])
        self._choose(self._label, self._quiet)

    def _choose(self, label: Label | None, quiet: bool | None) -> None:
        """Note the chosen label and quiet mark, and draw them."""
        self._label, self._quiet, kept = label, quiet, self._entry.reading
        self._labels.hold(
            label_options(label or kept.label.value, lambda each: self._choose(each, quiet))
        )
        is_quiet = kept.quiet if quiet is None else quiet
        toggle = partial(self._choose, label, not is_quiet)
        self._care.hold([Chip(say("app.correct.quiet"), toggle, is_quiet)])

    async def _save(self) -> None:
        """Save the fields that were changed as a correction, and close the form.

        If any was, an offer to learn from corrections, or news of a proposal, may follow.
        """
        typed = {n: f.text for n, f in self._fields.items() if f.text != self._before[n]}
        correction = Correction(
            label=self._label,
            tags=tuple(typed["tags"].split(",")) if "tags" in typed else None,
            tone=typed.get("tone"),
            quiet=None if self._quiet == self._entry.reading.quiet else self._quiet,
        )
        await self.ask(Edit(self._entry.id, correction=correction))
        self.shell.close(self)
        if correction != Correction():
            self.shell.run(ui_seams.after_correction, self.shell)
