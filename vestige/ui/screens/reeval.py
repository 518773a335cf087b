"""Reading an entry again. Nothing changes until the user accepts the difference."""

from collections.abc import Iterator
from functools import partial

import trio
from kivy.uix.widget import Widget

from vestige.api.entries import AcceptReeval, Reevaluate
from vestige.api.events import LensFinished
from vestige.core.corrections import Reeval
from vestige.core.errors import VestigeError
from vestige.core.reading import Lens
from vestige.ui import theme
from vestige.ui.parts.reading import lens_progress
from vestige.ui.parts.values import plain
from vestige.ui.phrasing import trouble
from vestige.ui.screen import Page
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import Button, Weight
from vestige.ui.widgets.layout import Card, Column, Row, at_top
from vestige.ui.widgets.notices import blank
from vestige.ui.widgets.text import Text, overline
from vestige.wording import say

Outcome = Reeval | str | frozenset[Lens]  # the reading, why there is none, or the lenses so far


class ReevalScreen(Page[Outcome]):
    news = (LensFinished,)

    def __init__(self, shell: Shell, entry: str) -> None:
        super().__init__(shell)
        self._entry = entry
        self.top_bar.hold([self.back_bar(say("app.reeval.title"))])
        self._start()

    async def fetch(self) -> Outcome:
        return self._outcome or self.shell.activity.lenses_finished(self._entry)

    def draw(self, outcome: Outcome) -> Iterator[Widget]:
        close = partial(self.shell.close, self)
        if isinstance(outcome, frozenset):
            yield Text(say("app.reeval.reading"), theme.TITLE)
            yield Text(say("app.reeval.unchanged"), theme.ASIDE)
            yield lens_progress(outcome)
        elif isinstance(outcome, str):
            yield blank(
                say("app.reeval.failed"), outcome, Button(say("app.try_again"), self._start)
            )
        elif not outcome.diff:
            done = Button(say("app.done"), close)
            yield blank(say("app.reeval.same"), say("app.reeval.same_about"), done)
        else:
            yield Text(say("app.reeval.differs"), theme.TITLE)
            yield Text(say("app.reeval.unchanged"), theme.ASIDE)
            yield from (_change(name, *values) for name, values in outcome.diff.items())
            accept = self.doing(self._accept, outcome)
            keep = Button(say("app.reeval.keep"), close, wide=True)
            take = Button(say("app.reeval.accept"), accept, Weight.PRIMARY, wide=True)
            self.footer.hold([Column(take, keep, gap=theme.GAP, pad=(theme.MARGIN, theme.ROOM))])

    def left(self) -> None:
        self._reading.cancel()

    def _start(self) -> None:
        self._outcome: Reeval | str | None = None
        self._reading = trio.CancelScope()
        self.shell.activity.forget(self._entry)
        self.shell.run(self._read)
        self.stale()

    async def _read(self) -> None:
        with self._reading:
            try:
                self._outcome = await self.ask(Reevaluate(self._entry))
            except VestigeError as error:
                self._outcome = trouble(error)
        self.stale()

    async def _accept(self, reeval: Reeval) -> None:
        await self.ask(AcceptReeval(reeval))
        self.shell.close(self)


def _change(name: str, old: object, new: object) -> Widget:
    if isinstance(old, dict) and isinstance(new, dict):
        changed = [key for key in old if old[key] != new[key]]
        old, new = ({key: side[key] for key in changed} for side in (old, new))

    def side(key: str, value: object, colour: theme.Colour) -> Widget:
        caption = Text(say(f"app.reeval.{key}"), theme.BODY, theme.FAINT)
        caption.size_hint_x = 0.24
        return Row(at_top(caption), at_top(Text(plain(value), theme.BODY, colour)))

    title = overline(say(f"app.fields.{name}"))
    return Card(title, side("was", old, theme.SOFT), side("now", new, theme.MIST))
