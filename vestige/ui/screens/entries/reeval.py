"""Reading an entry again. Nothing changes until the user accepts the difference."""

from collections.abc import Iterator
from functools import partial

import trio
from kivy.uix.widget import Widget

from vestige.api.entries import AcceptReeval, Reevaluate, RejectReeval
from vestige.api.events import LensFinished
from vestige.api.models import ListProfiles
from vestige.core.errors import VestigeError
from vestige.core.profiles import Inventory
from vestige.core.reading.corrections import Reeval
from vestige.core.reading.readings import Lens
from vestige.ui import theme
from vestige.ui.parts.models import profile_name
from vestige.ui.parts.reading import lens_progress
from vestige.ui.parts.values import describe_value
from vestige.ui.phrasing import error_message
from vestige.ui.screen import Page
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import Button, Chip, Chips, Weight
from vestige.ui.widgets.layout import Card, Column, Row, at_top
from vestige.ui.widgets.notices import empty_state
from vestige.ui.widgets.text import Text, overline
from vestige.wording import say

Outcome = Reeval | str | frozenset[Lens]  # the reading, why there is none, or the lenses so far
Readers = list[tuple[str, str | None, bool]]  # a name, the profile to ask for, and if it is reading


class ReevalScreen(Page[tuple[Outcome, Readers]]):
    """Reads an entry again, shows what would change, and lets the user accept or reject it."""

    refresh_on = (LensFinished,)

    def __init__(self, shell: Shell, entry: str) -> None:
        super().__init__(shell)
        self._entry = entry
        self._inventory: Inventory | None = None
        self._reading = trio.CancelScope()
        self.top_bar.hold([self.back_bar(say("app.reeval.title"))])
        self._start(None)

    async def fetch(self) -> tuple[Outcome, Readers]:
        """Return the new reading, its failure or the lenses finished, and the profiles on offer."""
        inventory = self._inventory = self._inventory or await self.ask(ListProfiles())
        asked = {
            profile_name(each): None if each.choice == inventory.chosen else each.choice.name
            for each in inventory.profiles
            if each.here or each.choice == inventory.chosen
        }
        readers = [(name, profile, profile == self._profile) for name, profile in asked.items()]
        return self._outcome or self.shell.progress.lenses_finished(self._entry), readers

    def draw(self, state: tuple[Outcome, Readers]) -> Iterator[Widget]:
        """Yield the progress, the failure, or each difference with buttons to accept or reject."""
        outcome, readers = state
        close, again = partial(self.shell.close, self), partial(self._start, self._profile)
        self.footer.hold([])
        if len(readers) > 1:
            yield Chips(*(Chip(name, partial(self._start, p), now) for name, p, now in readers))
        if isinstance(outcome, frozenset):
            yield Text(say("app.reeval.reading"), theme.TITLE)
            yield Text(say("app.reeval.unchanged"), theme.ASIDE)
            yield lens_progress(outcome)
        elif isinstance(outcome, str):
            yield empty_state(
                say("app.reeval.failed"), outcome, Button(say("app.try_again"), again)
            )
        elif not outcome.shown_diff:
            done = Button(say("app.done"), close)
            yield empty_state(say("app.reeval.same"), say("app.reeval.same_about"), done)
        else:
            yield Text(say("app.reeval.differs"), theme.TITLE)
            yield Text(say("app.reeval.unchanged"), theme.ASIDE)
            yield from (_change(name, *values) for name, values in outcome.shown_diff.items())
            accept = self.task_action(self._accept, outcome)
            keep = Button(
                say("app.reeval.keep"), self.task_action(self._reject, outcome), wide=True
            )
            take = Button(say("app.reeval.accept"), accept, Weight.PRIMARY, wide=True)
            self.footer.hold([Column(take, keep, gap=theme.GAP, pad=(theme.MARGIN, theme.ROOM))])

    def left(self) -> None:
        """Cancel the reading if it is still running."""
        self._reading.cancel()

    def _start(self, profile: str | None) -> None:
        """Start reading again with this profile, or the usual one for None."""
        self._reading.cancel()
        self._profile = profile
        self._outcome: Reeval | str | None = None
        self._reading = trio.CancelScope()
        self.shell.progress.forget(self._entry)
        self.shell.run(self._read, self._reading)
        self.refresh_soon()

    async def _read(self, reading: trio.CancelScope) -> None:
        """Wait for the new reading or its failure, and then refresh."""
        with reading:
            try:
                self._outcome = await self.ask(Reevaluate(self._entry, self._profile))
            except VestigeError as error:
                self._outcome = error_message(error)
        self.refresh_soon()

    async def _accept(self, reeval: Reeval) -> None:
        """Store the new reading, and close the screen."""
        await self.ask(AcceptReeval(reeval))
        self.shell.close(self)

    async def _reject(self, reeval: Reeval) -> None:
        """Tell the engine that the new reading was refused, and close. The entry is unchanged."""
        await self.ask(RejectReeval(reeval))
        self.shell.close(self)


def _change(name: str, old: object, new: object) -> Widget:
    """Return a card with one field's old and new values; of a dict, only the parts that differ."""
    if isinstance(old, dict) and isinstance(new, dict):
        changed = [key for key in old if old[key] != new[key]]
        old, new = ({key: side[key] for key in changed} for side in (old, new))

    def side(key: str, value: object, colour: theme.Colour) -> Widget:
        caption = Text(say(f"app.reeval.{key}"), theme.BODY, theme.FAINT)
        caption.size_hint_x = 0.24
        return Row(at_top(caption), at_top(Text(describe_value(value), theme.BODY, colour)))

    title = overline(say(f"app.fields.{name}"))
    return Card(title, side("was", old, theme.SOFT), side("now", new, theme.MIST))
