"""Correcting a reading. Only the fields that the user changes become the user's own."""

from functools import partial

from vestige.api.entries import Edit
from vestige.core.entries import Entry
from vestige.core.reading.corrections import Correction
from vestige.core.reading.readings import Label
from vestige.features import ui_seams
from vestige.ui import theme
from vestige.ui.screen import Screen, content
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import Button, Chip, Chips, Weight
from vestige.ui.widgets.fields import TextField, boxed
from vestige.ui.widgets.layout import Column
from vestige.ui.widgets.scroll import Scroll
from vestige.ui.widgets.text import Text, overline
from vestige.wording import say


class CorrectScreen(Screen):
    """A form for correcting an entry's label, tags, tone, commitment, time and quiet mark."""

    def __init__(self, shell: Shell, entry: Entry) -> None:
        super().__init__(shell)
        self._entry, kept, promise = entry, entry.reading, entry.reading.commitment.value
        self._label: Label | None = None  # once one has been tapped
        self._quiet = kept.quiet
        self._before = {
            "tags": ", ".join(tag.shown for tag in kept.counted_tags),
            "tone": kept.tone.value or "",
            "commitment": promise.quote if promise else "",
            "topic": (promise and promise.topic) or "",
            "at": f"{entry.moment.at:%Y-%m-%d %H:%M}"
            if entry.moment.at
            else str(entry.moment.date),
        }
        self._fields = {
            name: TextField(value, say(f"app.correct.hints.{name}"))
            for name, value in self._before.items()
        }
        self._labels, self._care = Chips(), Chips()
        self.scroll = Scroll(
            content(
                Column(overline(say("app.fields.label")), self._labels, gap=theme.TIGHT),
                *(boxed(field, say(f"app.fields.{name}")) for name, field in self._fields.items()),
                Column(self._care, Text(say("app.correct.quiet_about"), theme.SMALL)),
            )
        )
        self.shortcuts = {"ctrl+enter": (save := self.task_action(self._save))}
        button = Button(say("app.save"), save, Weight.PRIMARY)
        self.hold([self.back_bar(say("app.correct.title"), button), self.scroll])
        self._choose(None, self._quiet)

    def _choose(self, label: Label | None, quiet: bool) -> None:
        """Note the chosen label and quiet mark, and redraw their chips."""
        self._label, self._quiet = label, quiet
        shown = label or self._entry.reading.label.value
        self._labels.hold(
            Chip(each.shown, partial(self._choose, each, quiet), each is shown) for each in Label
        )
        self._care.hold(
            [Chip(say("app.correct.quiet"), partial(self._choose, label, not quiet), quiet)]
        )

    async def _save(self) -> None:
        """Save the fields that were changed as a correction, and close the form."""
        typed = {n: f.text for n, f in self._fields.items() if f.text != self._before[n]}
        correction = Correction(
            label=self._label,
            tags=tuple(typed["tags"].split(",")) if "tags" in typed else None,
            tone=typed.get("tone"),
            commitment=typed.get("commitment"),
            topic=typed.get("topic"),
            quiet=None if self._quiet == self._entry.reading.quiet else self._quiet,
        )
        await self.ask(Edit(self._entry.id, at=typed.get("at"), correction=correction))
        self.shell.close(self)
        if correction != Correction():
            self.shell.run(ui_seams.after_correction, self.shell)
