"""One entry: its words, what Vestige saw in them, what was kept, and how each lens read it."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from kivy.uix.widget import Widget
from msgspec import Struct

from vestige.api.entries import Confirm, GetEntry, History, RetryEntry
from vestige.api.events import EntryChanged, LensFinished
from vestige.core.entries import Entry, Status
from vestige.core.errors import Refused
from vestige.core.reading.readings import Field, Lens, Verdict
from vestige.features import ui_seams
from vestige.ui import theme
from vestige.ui.parts import reading
from vestige.ui.parts.deleting import delete
from vestige.ui.parts.lenses import lens_cards
from vestige.ui.parts.personas import persona_name
from vestige.ui.parts.values import describe_value, verdict_chip
from vestige.ui.phrasing import dotted, quoted, when
from vestige.ui.screen import Page
from vestige.ui.screens.capturing.capture import CaptureScreen
from vestige.ui.screens.entries.correct import CorrectScreen
from vestige.ui.screens.entries.edit import AnswerScreen, EditTextScreen
from vestige.ui.screens.entries.history import HistoryScreen
from vestige.ui.screens.entries.item import item_chips
from vestige.ui.screens.entries.when import WhenScreen
from vestige.ui.screens.patterns.pattern import PatternScreen
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import (
    Action,
    Button,
    Chip,
    Chips,
    Disclosure,
    IconButton,
    Tap,
    Weight,
    badge,
)
from vestige.ui.widgets.layout import Column, Row, divider, space
from vestige.ui.widgets.notices import empty_state
from vestige.ui.widgets.text import Text, overline
from vestige.wording import say

CHARACTERS_AT_A_TIME = 4000


class _EntryState(Struct, frozen=True):
    """The entry, and how much of it is unfolded."""

    entry: Entry
    finished: frozenset[Lens]
    limit: int
    with_lenses: bool
    before: ui_seams.EntryContext


class EntryScreen(Page[_EntryState | None]):
    """Shows one entry in full, with ways to correct or delete it."""

    refresh_on = (ui_seams.ContextChanged, EntryChanged, LensFinished)

    def __init__(self, shell: Shell, entry: str) -> None:
        super().__init__(shell)
        self._id, self._limit, self._with_lenses = entry, CHARACTERS_AT_A_TIME, False
        self.top_bar.hold([self.back_bar("")])

    async def fetch(self) -> _EntryState | None:
        """Load the entry, or return None if it has been deleted."""
        try:
            entry = await self.ask(GetEntry(self._id))
        except Refused:
            return None
        finished = self.shell.progress.lenses_finished(entry.id)
        finished = frozenset() if entry.status is Status.DONE else finished
        before = await ui_seams.fetch_context(self, entry)
        return _EntryState(entry, finished, self._limit, self._with_lenses, before)

    def draw(self, state: _EntryState | None) -> Iterator[Widget | None]:
        """Yield the entry's text, remarks, reading and buttons, or a note that it has gone."""
        if state is None:
            self.top_bar.hold([self.back_bar("")])
            yield empty_state(say("app_data.delete.gone"), say("app_data.delete.gone_about"))
            return
        entry = state.entry
        to_delete = IconButton(Glyph.DELETE, say("app_data.delete.name"), self._delete)
        time = Text(when(entry.moment), theme.HEADING, theme.MIST)
        to_time = Tap(self.opening(WhenScreen, entry), time, name=say("app.when.change"))
        self.top_bar.hold([self.back_bar(to_time, to_delete)])
        yield reading.safety_card(entry)
        correct = Button(say("app.correct.title"), self.opening(CorrectScreen, entry))
        yield Row(badge(*reading.label_or_status(entry)), space(), correct)
        yield ui_seams.label_suggestion(self, entry)
        yield from reading.passage(entry, state.limit, self.opening(EditTextScreen, entry))
        if len(entry.text) > state.limit:
            yield Button(say("app.more"), self._show_more, wide=True)
        if entry.status is Status.DONE and not entry.reading.quiet:
            yield item_chips(self, entry)
        answers = self._answer_aloud, self.opening(AnswerScreen, entry)
        yield from reading.remarks(self.shell, entry, partial(self.opening, PatternScreen), answers)
        yield ui_seams.context_link(self, entry, state.before)
        if entry.status is Status.FAILED:
            yield reading.failure_card(entry, self.task_action(self.ask, RetryEntry(entry.id)))
        elif entry.status is not Status.DONE:
            yield reading.lens_progress(state.finished)
        elif not entry.reading.quiet:
            yield from self._reading_fields(entry)
            yield from ui_seams.rules_used(self, entry)
        how = dotted(say(f"app.origins.{entry.origin}"), persona_name(entry.persona))
        yield Text(how, theme.SMALL)
        if entry.lenses:
            title = say("app.entry.reading")
            yield Column(
                divider(), Disclosure(title, self._toggle_lenses, state.with_lenses), gap=6
            )
            yield from lens_cards(entry) if state.with_lenses else ()

    def _answer_aloud(self) -> None:
        """Go to Capture, and record the answer to the follow-up there."""
        self.shell.switch(self.shell.tabs[0])
        if isinstance(capture := self.shell.screen, CaptureScreen):
            capture.answer(self._id)

    def _reading_fields(self, entry: Entry) -> Iterator[Widget]:
        """Yield the label and any tags, tone and commitment, with verdicts, and Confirm if needed.

        A commitment is left out if a remark quotes it already, or if it doesn't count yet and the
        entry's care isn't light.
        """
        kept = entry.reading
        yield Column(space(theme.GAP), divider())
        yield _field("label", kept.label)
        if kept.counted_tags:
            tags = [Chip(tag.shown, self._opening_tag(tag.shown)) for tag in kept.counted_tags]
            yield Column(_heading("tags", kept.tags.verdict), Chips(*tags))
        if kept.candidate_tags:
            names = [tag.shown for tag in kept.candidate_tags]
            yield _field("candidate_tags", Field(names, Verdict.CANDIDATE))
        # In an entry that isn't light, words about the future may be no promise at all.
        promise = kept.commitment if kept.light or kept.commitment.verdict.counts else Field()
        if promise.value and entry.is_quoted(promise.value.quote):
            promise = Field()
        if kept.tone.value:
            yield _field("tone", kept.tone)
        if promise.value:
            yield _field("commitment", Field(quoted(promise.value.quote), promise.verdict))
        if kept.candidate_tags or Verdict.CANDIDATE in (
            kept.label.verdict,
            promise.verdict,
        ):
            confirm = self.task_action(self.ask, Confirm(self._id))
            about = Text(say("app.entry.candidates"), theme.SMALL)
            yield Row(about, Button(say("app.entry.confirm"), confirm, Weight.QUIET), gap=theme.GAP)

    def _delete(self) -> None:
        """Close the screen and delete its entry without asking. A toast offers to undo that."""
        self.shell.close(self)
        self.shell.run(delete, self.shell, self._id)

    def _opening_tag(self, tag: str) -> Action:
        """Return an action that opens History, filtered to this tag."""
        return self.opening(HistoryScreen, History(tag=tag))

    def _toggle_lenses(self) -> None:
        """Show or hide what each lens read."""
        self._with_lenses = not self._with_lenses
        self.refresh_soon()

    def _show_more(self) -> None:
        """Show more of a long entry's text."""
        self._limit += CHARACTERS_AT_A_TIME
        self.refresh_soon()


def _heading(name: str, verdict: Verdict) -> Widget:
    """Return a field's name beside the badge for its verdict."""
    return Row(overline(say(f"app.fields.{name}")), verdict_chip(verdict))


def _field(name: str, field: Field[Any]) -> Widget:
    """Return one field of a reading: its name, verdict and value."""
    value = (
        Text(describe_value(field.value))
        if field.value
        else Text(field.note or describe_value(None), theme.ASIDE)
    )
    return Column(_heading(name, field.verdict), value)
