"""Computer activity: the consent, its source, the modes, noise and the user's rules."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, ClassVar

import trio
from kivy.uix.widget import Widget
from msgspec import Struct

from vestige.api.call import Call
from vestige.api.upkeep import SetSetting
from vestige.core.moments import short_date
from vestige.features.activity import api
from vestige.features.activity.rules.modes import ModeState
from vestige.features.activity.ui.stretches import mode_colour, stripe
from vestige.features.activity.ui.timeline import TimelineScreen
from vestige.ui import theme
from vestige.ui.paths import Purpose
from vestige.ui.phrasing import dotted, today
from vestige.ui.screen import Page, Screen, content, footing, if_slow
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import Action, Button, Chip, Chips, LinkRow, Weight
from vestige.ui.widgets.fields import TextField, boxed
from vestige.ui.widgets.layout import Column, Flow, Row, divider, space
from vestige.ui.widgets.notices import notice_card, section
from vestige.ui.widgets.scroll import Scroll
from vestige.ui.widgets.text import Text, overline
from vestige.wording import say


class ActivityScreenState(Struct, frozen=True):
    """All that the activity screen shows."""

    status: api.ActivityStatus
    modes: list[api.ListedMode] = []
    noise: list[api.Period] = []
    own_rules: bool = False
    following: bool = False


def activity_link(settings: Screen) -> Widget:
    """Return the link from the settings to the activity screen."""
    return _link(settings.opening(ActivityScreen), "title", "link")


class ActivityScreen(Page[ActivityScreenState]):
    """The screen for consenting to activity, and for its source, modes, noise and rules."""

    refresh_on = (api.ActivityChanged,)
    _following: ClassVar[trio.CancelScope | None] = None  # it outlasts the screen
    _api_key: ClassVar[str | None] = None  # until the app is closed

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.top_bar.hold([self.back_bar(_say("title"))])

    async def fetch(self) -> ActivityScreenState:
        """Ask the engine for the status and, if activity is on, the modes, noise and rules."""
        if not (status := await self.ask(api.GetActivity())).on:
            return ActivityScreenState(status)
        modes, noise = await self.ask(api.ListModes()), await self.ask(api.ListNoise())
        own_rules = bool(await self.ask(api.GetTitleRules()))
        return ActivityScreenState(status, modes, noise, own_rules, self._following is not None)

    def draw(self, state: ActivityScreenState) -> Iterator[Widget | None]:
        """Yield the terms of consent or, once that is given, the screen's sections.

        While the setting is off, a notice with a button to switch it on replaces the sections.
        """
        status = state.status
        self.footer.hold([])
        if not status.consented:
            yield from self._terms()
            return
        if status.on:
            yield (
                _link(self.opening(TimelineScreen), "timeline", "timeline_about")
                if status.known
                else None
            )
            yield section(_say("source"), *self._source(state))
            yield section(_say("modes"), *self._modes(state.modes))
            yield section(_say("noise"), *self._noise(state.noise))
            yield section(_say("rules"), *self._rules(state.own_rules))
        else:
            switch_on = Button(_say("switch_on"), self.task_action(self._switch, True))
            yield notice_card(Glyph.WAITING, _say("paused"), _say("paused_about"), switch_on)
        yield Text(_say("consented", day=short_date(status.consented.date(), today())), theme.SMALL)
        yield _buttons(
            Button(_say("switch_off"), self.task_action(self._switch, False))
            if status.on
            else None,
            Button(_say("withdraw"), self._ask_to_withdraw, Weight.GRAVE),
        )

    def _terms(self) -> Iterator[Widget]:
        """Yield what the user would be consenting to, and put the consent button in the footer."""
        yield Text(_say("pitch"), theme.DISPLAY)
        yield Text(_say("pitch_about"))
        for title, key in (("what", "about"), ("how_long", "kept")):
            terms = Text(say(f"activity.consent.{key}"), theme.ASIDE)
            yield Column(space(), overline(_say(title)), terms, gap=6)
        agree = Button(_say("consent"), self.task_action(self._consent), Weight.PRIMARY, wide=True)
        self.footer.hold([footing(agree)])

    def _source(self, state: ActivityScreenState) -> Iterator[Widget | None]:
        """Yield the section for importing activity and for syncing with ActivityWatch."""
        status = state.status
        yield Text(status.known.said(today()) if status.known else _say("nothing_yet"), theme.ASIDE)
        sync = Button(_say("sync"), self.task_action(self._sync), Weight.PRIMARY)
        form = self.opening(CallForm, "give_key", "key_about", {"key": ("", "")}, self._with_key)
        bring_in = Button(_say("import"), self.task_action(self._import))
        yield _buttons(sync if status.can_sync else None, bring_in)
        if status.can_sync:
            toggle = self._stop_following if state.following else self.task_action(self._follow)
            yield Chips(Chip(_say("follow"), toggle, state.following))
            yield Text(_say("follow_about"), theme.SMALL)
            yield _buttons(Button(_say("give_key"), form, Weight.QUIET))

    def _modes(self, modes: list[api.ListedMode]) -> Iterator[Widget]:
        """Yield the list of modes, and the button that learns them again."""
        if modes[0].state is ModeState.PRESET:
            yield Text(say("activity.cli.presets"), theme.ASIDE)
        yield Column(*map(self._mode, modes))
        yield _buttons(Button(_say("learn"), self.task_action(self._learn)))

    def _mode(self, mode: api.ListedMode) -> Widget:
        """Return one mode's row, which opens a form to rename it."""
        last = short_date(mode.last_seen.date(), today()) if mode.last_seen else None
        facts = dotted(
            say("activity.cli.now") if mode.current else None,
            None if mode.state is ModeState.ACTIVE else mode.state,
            last and say("activity.cli.samples", count=mode.samples, day=last),
        )
        words = Column(Text(mode.name, theme.HEADING), Text(facts, theme.SMALL), gap=2)
        fields, call = {"name": (mode.name, "")}, partial(api.RenameMode, mode.id)
        rename = self.opening(CallForm, "rename", "rename_about", fields, call)
        return LinkRow(rename, Row(stripe(mode_colour(mode.kind, mode.id)), words, gap=12))

    def _noise(self, marked: list[api.Period]) -> Iterator[Widget]:
        """Yield the periods marked as noise, with buttons to unmark one or mark another."""
        yield Text(_say("noise_about"), theme.ASIDE)
        for period in marked:
            unmark = api.UnmarkNoise(period.start.isoformat(), period.end.isoformat())
            span = Text(period.said(today()))
            yield Row(
                span, Button(_say("unmark"), self.task_action(self.ask, unmark), Weight.QUIET)
            )
        fields = {"start": ("", "2027-01-05 14:00"), "end": ("", "2027-01-05 15:30")}
        mark = self.opening(CallForm, "mark", "noise_about", fields, api.MarkNoise)
        yield _buttons(Button(_say("mark"), mark))

    def _rules(self, own: bool) -> Iterator[Widget]:
        """Yield the buttons that choose a rules file, or go back to the built-in rules."""
        yield Text(_say("rules_own" if own else "rules_about"), theme.ASIDE)
        reset = Button(_say("rules_reset"), self.task_action(self.ask, api.SetTitleRules(None)))
        choose = Button(_say("rules_choose"), self.task_action(self._choose_rules))
        yield _buttons(choose, reset if own else None)

    async def _consent(self) -> None:
        """Turn activity on, and record the consent."""
        await self._switch(True)
        await self.ask(api.Consent())

    async def _switch(self, on: bool) -> None:
        """Turn the activity setting on or off, and stop any syncing."""
        self._stop_following()
        await self.ask(SetSetting("activity", str(on)))

    def _ask_to_withdraw(self) -> None:
        """Ask the user to confirm withdrawing consent."""
        words = (_say(f"withdraw_{key}") for key in ("sure", "about", "keep", "now"))
        sure, about, keep, go = words
        self.shell.confirm(sure, about, keep, go, self.task_action(self._withdraw))

    async def _withdraw(self) -> None:
        """Turn activity off, withdraw consent and erase it all."""
        await self._switch(False)
        await self.ask(api.Withdraw())
        self.shell.show_toast(say("activity.consent.withdrawn"))

    async def _import(self) -> None:
        """Let the user pick an export, and import it."""
        if path := await self.shell.picker(self.shell, Purpose.ACTIVITY):
            await self._run_import(api.ImportActivity(path))

    async def _run_import(self, call: Call[api.ActivityImportReport]) -> None:
        """Run an import or a sync, and tell the user what it added."""
        with if_slow(partial(self.shell.show_toast, _say("working"))):
            taken = await self.ask(call)
        self.shell.show_toast(taken.line)

    @staticmethod
    def _with_key(key: str) -> api.SyncActivity:
        """Remember the server's API key, and return a sync that tries it."""
        ActivityScreen._api_key = key
        return api.SyncActivity(api_key=key)

    async def _sync(self) -> None:
        """Sync once, with the API key if one was given."""
        await self._run_import(api.SyncActivity(api_key=self._api_key))

    async def _follow(self) -> None:
        """Sync now, and then every minute until stopped."""
        await self._sync()
        try:
            with trio.CancelScope() as ActivityScreen._following:
                self.refresh_soon()
                await self.ask(api.FollowActivity(api_key=self._api_key))
        finally:
            ActivityScreen._following = None

    def _stop_following(self) -> None:
        """Stop syncing every minute."""
        if self._following:
            self._following.cancel()
            ActivityScreen._following = None
            self.refresh_soon()

    async def _learn(self) -> None:
        """Have the modes learned again, and say so."""
        await self.ask(api.ListModes(relearn=True))
        self.shell.show_toast(_say("learned"))

    async def _choose_rules(self) -> None:
        """Let the user pick a rules file, and use it."""
        if path := await self.shell.picker(self.shell, Purpose.ACTIVITY):
            await self.ask(api.SetTitleRules(path))


class CallForm(Screen):
    """A screen of a few text fields, whose values make one call to the engine when saved."""

    def __init__(
        self,
        shell: Shell,
        title: str,
        about: str,
        fields: dict[str, tuple[str, str]],
        call: Callable[..., Call[Any]],
    ) -> None:
        super().__init__(shell)
        self._fields, self._call = {name: TextField(*given) for name, given in fields.items()}, call
        save = self.task_action(self._save)
        for field in self._fields.values():
            field.fbind("on_text_validate", lambda _: save())
        boxes = (boxed(field, _say(name)) for name, field in self._fields.items())
        self.scroll = Scroll(content(*boxes, Text(_say(about), theme.ASIDE)))
        self.footer.hold([footing(Button(_say("save"), save, Weight.PRIMARY, wide=True))])
        self.hold([self.back_bar(_say(title)), self.scroll, self.footer])

    async def _save(self) -> None:
        """Make the call with the fields' values, and close the form."""
        await self.ask(self._call(*(field.text for field in self._fields.values())))
        self.shell.close(self)


def _link(action: Action, title: str, about: str) -> Widget:
    """Return a link with a heading and a line about it, over a rule."""
    link = LinkRow(action, Text(_say(title), theme.HEADING), Text(_say(about), theme.ASIDE))
    return Column(link, divider(), gap=theme.GAP, pad=(0, 0, 0, 6))


def _buttons(*buttons: Widget | None) -> Widget:
    """Return buttons laid out in a row that wraps."""
    return Flow(*buttons, gap=theme.GAP, pad=(0, theme.TIGHT))


def _say(key: str, **slots: object) -> str:
    """Return a line of the activity screen's wording."""
    return say(f"activity.app.{key}", **slots)
