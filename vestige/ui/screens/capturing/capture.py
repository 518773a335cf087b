"""Capture, where the app opens: record or type, and then see the entry read."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from kivy.core.window import Window
from kivy.uix.widget import Widget
from msgspec import Struct

from vestige.api import events
from vestige.api.captures import DiscardRecording, Ending, EndTake, RecordTake, RetryRecording
from vestige.api.drafts import GetDraft
from vestige.api.entries import GetEntry, History, RetryEntry
from vestige.api.upkeep import GetSettings
from vestige.api.waiting import CatchUp, GetQueue
from vestige.core.audio import TAKE_SECONDS
from vestige.core.entries import Entry, Persona, Recording, Status
from vestige.core.errors import Refused
from vestige.core.reading.readings import Lens
from vestige.device.handset import Handset
from vestige.features import ui_seams
from vestige.ui import theme
from vestige.ui.parts import reading
from vestige.ui.parts.models import ModelsCard, ModelsState
from vestige.ui.parts.personas import persona_name, persona_options
from vestige.ui.phone_dialogs import may_record
from vestige.ui.phrasing import clock, day, error_message, when
from vestige.ui.screen import Page, content
from vestige.ui.screens.capturing.latest import LOOKED_AT, is_recent_capture, latest_card, to_offer
from vestige.ui.screens.capturing.take import TakeView
from vestige.ui.screens.capturing.write import WriteScreen
from vestige.ui.screens.entries.correct import CorrectScreen
from vestige.ui.screens.entries.edit import AnswerScreen, EditTextScreen
from vestige.ui.screens.entries.item import item_chips
from vestige.ui.screens.entries.when import WhenScreen
from vestige.ui.screens.patterns.pattern import PatternScreen
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import Action, Button, Chip, Tap, Weight, badge
from vestige.ui.widgets.dial import Dial
from vestige.ui.widgets.layout import Column, Row, centred, hugging, space
from vestige.ui.widgets.notices import logo, notice_card
from vestige.ui.widgets.text import Icon, Text
from vestige.wording import say

SHOWN_CHARACTERS = 600


class CaptureState(Struct, frozen=True):
    """What Capture shows: the latest entry, audio that waits, and the models' state."""

    entry: Entry | None
    finished: frozenset[Lens]
    recordings: tuple[Recording, ...]
    capped: Recording | None
    models: ModelsState
    stall: str | None
    offered: Entry | None  # an earlier capture, while there is no `entry`


class CaptureScreen(Page[CaptureState]):
    """The first tab: records or types an entry, and shows its reading as that arrives."""

    refresh_on = (events.RecordingEnded, events.Stalled)

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.entry: str | None = None
        self._capped: Recording | None = None  # a take that reached the cap, and can be gone on
        self._take: TakeView | None = None
        self._usual = Persona.WITNESS
        self._persona: Persona | None = None  # for this capture alone
        self._has_draft = False
        self._models = ModelsCard(shell)
        self._dial, self._left, self._right = Dial(self._toggle_recording), Column(), Column()
        self.footer.hold([Row(self._left, self._dial, self._right, pad=(12, 10, 12, 18))])
        self.shortcuts = {"spacebar": self._toggle_recording, "t": self._type, "g": self._go_on}
        self.scroll.hold(content(self._greeting()))
        self._arrange()

    async def fetch(self) -> CaptureState:
        """Load the latest entry, the recordings that wait and the models' state."""
        usual, has_draft = (await self.ask(GetSettings())).persona, bool(await self.ask(GetDraft()))
        if (usual, has_draft) != (self._usual, self._has_draft):
            self._usual, self._has_draft = usual, has_draft
            self._arrange()
        recordings, entry = (await self.ask(GetQueue())).recordings, None
        if self.entry:
            with suppress(Refused):  # not transcribed yet, or deleted since
                entry = await self.ask(GetEntry(self.entry))
        progress = self.shell.progress
        stall = next(iter(progress.stalls.values()), None)
        models = await self._models.fetch(recheck=stall is not None)
        finished = progress.lenses_finished(self.entry or "")
        busy = entry or self._take or any(recording.pending for recording in recordings)
        offered = None if busy else await self._fetch_offer()
        return CaptureState(entry, finished, recordings, self._capped, models, stall, offered)

    def draw(self, state: CaptureState) -> Iterator[Widget | None]:
        """Yield the new entry or the greeting, any notices, and then an earlier capture's card."""
        yield state.entry and reading.safety_card(state.entry)
        yield state.capped and self._cap_notice()
        flowing = state.models.ready and not state.stall
        if state.entry:
            yield from self._result(state.entry, state.finished, flowing)
        if any(recording.pending for recording in state.recordings):
            key = "transcribing" if flowing else "audio_waits"
            yield notice_card(
                Glyph.DONE, say("app.capture.saved"), say(f"app.capture.{key}"), colour=theme.MIST
            )
        yield from (
            self._held(recording) for recording in state.recordings if not recording.pending
        )
        if not (state.entry or state.recordings or state.capped):
            yield self._greeting(roomy=flowing and not state.offered)
        yield self._models.draw(state.models)
        if state.stall and state.models.ready and not state.models.downloading:
            again = Button(say("app.try_again"), partial(self.shell.run, self._catch_up))
            yield notice_card(
                Glyph.TROUBLE, say("app.capture.stalled"), error_message(state.stall), again
            )
        yield state.offered and latest_card(self, state.offered, self.answer, self.follow)

    def notice(self, event: events.Event) -> None:
        """Update the countdown or the download, or refresh if the shown entry has changed."""
        match event:
            case events.Listening(seconds_left=left) if self._take:
                self._take.hear(event)
                self._dial.show(left / TAKE_SECONDS)
            case events.FetchingModel():
                self._models.advance()
            case events.EntryChanged(entry) if entry.id == self.entry:
                self.refresh_soon()
            case events.EntryChanged(entry) if not self.entry and is_recent_capture(entry):
                self.refresh_soon()
            case events.LensFinished(entries=entries) if self.entry in entries:
                self.refresh_soon()
        super().notice(event)

    def forget(self, deleted: events.EntriesDeleted) -> None:
        """Blank the page after a deletion. The id is kept, so an undo shows the entry again."""
        if self.entry in (deleted.entries or ()):
            self._capped = None
        super().forget(deleted)

    def back(self) -> bool:
        """End any recording and keep it, returning whether there was one. Only Cancel discards."""
        self._end_take()
        return self._take is not None

    def left(self) -> None:
        """End any recording, and keep it."""
        self._end_take()

    def paused(self) -> None:
        """Stop showing the latest entry when the app goes out of sight."""
        self.follow(None)

    def record(self) -> None:
        """Start recording a new entry."""
        self._start(RecordTake(persona=self._persona))

    def answer(self, entry: str) -> None:
        """Start recording the answer to an entry's follow-up."""
        self._start(RecordTake(to=entry))

    def follow(self, entry: str | None) -> None:
        """Show this entry, or the greeting for None, in place of the last."""
        self.entry, self._capped, self._persona = entry, None, None
        self.clear()
        self._arrange()

    async def _fetch_offer(self) -> Entry | None:
        """Load the latest capture, if it is one to offer."""
        return to_offer(await self.ask(History(limit=LOOKED_AT)))

    def _greeting(self, roomy: bool = True) -> Widget:
        """Return the prompt that is shown when there is no entry to show."""
        return Column(
            centred(logo(150, 0.8)) if roomy else None,
            Text(say("app.capture.prompt"), theme.DISPLAY, align="center"),
            Text(say("app.capture.hint"), theme.ASIDE, align="center"),
            gap=10,
            pad=(0, 84 if roomy else 44, 0, theme.APART),
        )

    def _cap_notice(self) -> Widget:
        """Return a card that says the time limit was reached, and offers to go on recording."""
        go_on = Button(say("app.capture.go_on"), self._go_on, Weight.PRIMARY)
        return notice_card(
            Glyph.WAITING, say("app.capture.cap"), say("app.capture.cap_about"), go_on
        )

    def _result(
        self, entry: Entry, finished: frozenset[Lens], flowing: bool
    ) -> Iterator[Widget | None]:
        """Yield an entry's label, text and remarks, and its progress or failure if unread."""
        to_entry = self.opening_entry(entry.id)
        details = Text(say("app.capture.open"), theme.CONTROL, theme.MIST, hug=True)
        onward = Icon(Glyph.ONWARD, theme.MIST, 20)
        label = Tap(self.opening(CorrectScreen, entry), badge(*reading.label_or_status(entry)))
        time = Text(
            clock(entry.moment) or day(entry.moment.date), theme.CONTROL, theme.MIST, hug=True
        )
        to_time = Tap(self.opening(WhenScreen, entry), time, name=say("app.when.change"))
        yield Row(
            hugging(label),
            hugging(to_time),
            Tap(to_entry, space(), details, onward, gap=0),
            gap=theme.GAP,
        )
        yield ui_seams.label_suggestion(self, entry)
        yield from reading.passage(entry, SHOWN_CHARACTERS, self.opening(EditTextScreen, entry))
        if entry.status is Status.DONE and not entry.reading.quiet:
            yield item_chips(self, entry)
        answers = partial(self.answer, entry.id), self.opening(AnswerScreen, entry)
        yield from reading.remarks(self.shell, entry, partial(self.opening, PatternScreen), answers)
        if entry.status is Status.FAILED:
            yield reading.failure_card(entry, self.task_action(self.ask, RetryEntry(entry.id)))
        elif entry.status is not Status.DONE and flowing:
            yield reading.lens_progress(finished)

    def _held(self, recording: Recording) -> Widget:
        """Return a card for audio that is held, with buttons to retry or discard it."""
        key = recording.state
        about = say(
            f"app.capture.{key}_about", when=when(recording.moment), error=recording.last_error
        )
        again = say("app.capture.try_anyway" if recording.unheard else "app.try_again")
        retry = Button(again, self.task_action(self._retry, recording))
        discard = self.task_action(self.ask, DiscardRecording(recording.id))
        words = say("app.capture.discard_audio" if recording.saved else "app.capture.discard")
        bin_it = Button(words, discard, Weight.QUIET)
        return notice_card(Glyph.TROUBLE, say(f"app.capture.{key}"), about, retry, bin_it)

    def _arrange(self) -> None:
        """Lay the screen out for recording or for rest. The record button never moves."""
        persona = Chip(
            persona_name(self._persona or self._usual),
            self._offer_personas,
            self._persona is not None,
            Glyph.PERSONA,
        )
        self.top_bar.hold([self.tab_bar(say("app.name"), *([] if self._take else [persona]))])
        self.hold([self.top_bar, self._take or self.scroll, self.footer])
        self._dial.show(1 if self._take else None)
        if self._take:
            self._left.hold(
                [_side_button(Glyph.CLOSE, "cancel", partial(self._end_take, keep=False))]
            )
        else:
            self._left.hold([self._typing()])

    def _typing(self) -> Widget | None:
        """Return the button that opens the typing screen."""
        return _side_button(Glyph.KEYBOARD, "draft" if self._has_draft else "type", self._type)

    def _offer_personas(self) -> None:
        """Show a sheet for choosing the persona of the next entry alone."""

        def choose(persona: Persona) -> None:
            self._persona = None if persona is self._usual else persona
            self.shell.dismiss_sheet()
            self._arrange()

        options = persona_options(self._persona or self._usual, lambda p: partial(choose, p))
        self.shell.show_sheet(say("app.capture.persona"), options)

    def _toggle_recording(self) -> None:
        """Stop the recording if one is running, or else start one."""
        if self._take:
            self._end_take()
        else:
            self.record()

    def _go_on(self) -> None:
        """Record more of an entry whose last take reached the time limit."""
        if self._capped:
            self._start(RecordTake(after=self._capped))

    def _start(self, call: RecordTake) -> None:
        """Start a take, after asking for the microphone on a phone."""

        async def if_allowed(handset: Handset) -> None:
            if await may_record(handset, self.shell) and self.get_root_window():
                self._begin_take(call)

        if self.shell.handset:
            self.shell.run(if_allowed, self.shell.handset)
        else:
            self._begin_take(call)

    def _begin_take(self, call: RecordTake) -> None:
        """Show the countdown and start recording, unless a take is running."""
        if not self._take:
            self._take = TakeView()
            self.shell.dismiss_toast()
            self._arrange()
            self.shell.run(self._record, call)

    async def _record(self, call: RecordTake) -> None:
        """Record one take with the screen kept awake, and then show its entry."""
        Window.allow_screensaver = False  # many a phone's screen goes off in less than a take
        try:
            take = await self.ask(call)
            if take.ending is not Ending.CANCELLED:
                self.follow(take.recording.entry)
                self._capped = take.recording if take.ending is Ending.CAP else None
            if take.ending is Ending.INTERRUPTED:
                self.shell.show_toast(say("app.capture.interrupted"))
        finally:
            Window.allow_screensaver = True
            self._take = None
            self._arrange()
            self.refresh_soon()

    def _end_take(self, keep: bool = True) -> None:
        """Stop the running take, if any, and keep or discard its audio."""
        if self._take:
            self.shell.run(self.ask, EndTake(keep))

    def _type(self) -> None:
        """Open the typing screen, unless a take is running."""
        if not self._take:
            self.shell.open(WriteScreen(self.shell, self._persona, self.follow))

    async def _retry(self, recording: Recording) -> None:
        """Transcribe a recording again, and show its entry."""
        self.follow((await self.ask(RetryRecording(recording.id))).entry)

    async def _catch_up(self) -> None:
        """Clear the stall notices, and have the engine try all waiting work again."""
        self.shell.progress.stalls.clear()
        self.refresh_soon()
        await self.ask(CatchUp())


def _side_button(glyph: Glyph, key: str, action: Action) -> Widget:
    """Return a captioned icon button, to go beside the record button."""
    words = Text(say(f"app.capture.{key}"), theme.BADGE, align="center")
    return Tap(action, Column(centred(Icon(glyph, size=26)), words, gap=theme.TIGHT), pad=(0, 12))
