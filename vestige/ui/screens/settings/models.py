"""The profiles: getting one, choosing it and removing it."""

from collections.abc import Iterator
from functools import partial

import trio
from kivy.uix.widget import Widget
from msgspec import Struct

from vestige.api.events import Event, FetchingModel, TryingModel
from vestige.api.models import (
    AdoptModels,
    ExamineProfile,
    GetProfile,
    ListProfiles,
    RemoveModels,
    TryProfile,
    UseProfile,
)
from vestige.core.profiles import MEGABYTE, Inventory, ModelStatus, ProfileStatus, ShippedProfile
from vestige.core.reading.trial import Trial
from vestige.ui import theme
from vestige.ui.engine_progress import TrialUnderWay
from vestige.ui.parts.models import ModelsCard, profile_name
from vestige.ui.paths import Purpose
from vestige.ui.phrasing import error_message
from vestige.ui.screen import Page
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import Action, Button, Option, Weight
from vestige.ui.widgets.layout import Card, Column, Flow, Row, divider, space
from vestige.ui.widgets.notices import ProgressBar, notice_card
from vestige.ui.widgets.text import Text
from vestige.wording import say


class _ProfilesState(Struct, frozen=True):
    """The profiles, and any download or trial that is under way."""

    inventory: Inventory
    fetching: bool
    trouble: str | None
    trying: str | None  # the profile whose trial is under way
    step: TryingModel | None


class ModelsScreen(Page[_ProfilesState]):
    """Lists the model profiles, with ways to download, choose and remove each."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._card = ModelsCard(shell)
        self.top_bar.hold([self.back_bar(_say("title"))])

    async def fetch(self) -> _ProfilesState:
        """Load the profiles, and the state of any download or trial."""
        inventory, progress = await self.ask(ListProfiles()), self.shell.progress
        trying = (progress.trial.name, progress.trial.step) if progress.trial else (None, None)
        return _ProfilesState(
            inventory, bool(progress.download), progress.download_trouble, *trying
        )

    def draw(self, shown: _ProfilesState) -> Iterator[Widget | None]:
        """Yield any progress or failure, and then each profile with its models and buttons."""
        inventory, busy = shown.inventory, bool(shown.fetching or shown.trying)
        if shown.fetching:
            yield self._card.progress()
        elif shown.trying:
            yield self._trial_card(shown.trying, shown.step)
        elif shown.trouble:
            yield notice_card(Glyph.TROUBLE, _say("failed"), shown.trouble, colour=theme.ALERT)
        yield Text(_say("about"), theme.ASIDE)
        for profile in inventory.profiles:
            chosen = profile.choice == inventory.chosen
            choose = self.task_action(self._choose, profile, inventory)
            yield Column(
                Option(profile_name(profile), _about(profile), choose, chosen),
                *map(_model_row, profile.own),
                *(
                    Text(error_message(n), theme.SMALL, theme.AMBER)
                    for n in (profile.trouble, profile.shortage)
                    if n
                ),
                None if busy else _button_row(*self._actions(profile, inventory)),
                space(theme.TIGHT),
                divider(),
                gap=theme.GAP,
            )
        if inventory.online and not busy:  # a phone's picker lends a file for one reading only
            yield _button_row(Button(_say("own_file"), self.task_action(self._pick_own)))

    def notice(self, event: Event) -> None:
        """Show the progress of a download or a trial, and handle other events as any page does."""
        if isinstance(event, FetchingModel):
            self._card.advance()
        elif isinstance(event, TryingModel):
            self.refresh_soon()
        super().notice(event)

    def _trial_card(self, name: str, step: TryingModel | None) -> Widget:
        """Return a card with a trial's progress bar and a Stop button."""
        bar, lines = ProgressBar(), [_say("trying_about")]
        if step:
            bar.show(step.done / (step.done + step.left))
            lines.insert(0, _say("tried", done=step.done, total=step.done + step.left))
        stop = Button(_say("stop"), self._stop_trial, Weight.QUIET)
        title = Text(_say("trying", name=name), theme.HEADING)
        return Card(Row(title, stop), bar, *(Text(line, theme.SMALL) for line in lines))

    def _stop_trial(self) -> None:
        """Cancel the trial of a model, if one is running."""
        if trial := self.shell.progress.trial:
            trial.scope.cancel()

    def _actions(self, profile: ProfileStatus, inventory: Inventory) -> Iterator[Widget]:
        """Yield the buttons that apply to a profile: download, copy in, add a projector, remove."""
        shipped = profile.choice.shipped
        if not shipped:
            if not profile.choice.projector:
                yield Button(_say("projector"), self.task_action(self._pick_projector, profile))
            return
        if not profile.here and inventory.online:
            words = say("app.models.download", size=f"{profile.download_bytes // MEGABYTE:,}")
            yield Button(words, partial(self._offer_download, profile, inventory))
        if not profile.here and shipped is ShippedProfile.GEMMA:
            yield Button(_say("adopt"), self.task_action(self._adopt))
        built_in = shipped is ShippedProfile.COMPACT and not inventory.online
        if any(model.disk_bytes for model in profile.own) and not built_in:
            name = profile_name(profile)
            remove = self.task_action(self.ask, RemoveModels(shipped))
            asking = _say("remove_sure", name=name), _say(f"{shipped}.removed"), _say("keep")
            confirm = partial(self.shell.confirm, *asking, _say("remove_now"), remove)
            yield Button(_say("remove", name=name), confirm)

    def _offer_download(self, profile: ProfileStatus, inventory: Inventory) -> None:
        """Say how large a profile is, and download it if the user agrees."""
        size, free = profile.download_bytes // MEGABYTE, inventory.free_bytes // MEGABYTE
        about = _say("size", size=size, free=free)
        start = partial(self._card.start, GetProfile(profile.choice.name, anyway=True))
        self._ask_first(_say("download_sure", name=profile_name(profile)), about, profile, start)

    def _ask_first(self, title: str, about: str, profile: ProfileStatus, action: Action) -> None:
        """Ask before running `action`, with a warning if the profile needs more memory."""

        def agreed() -> None:
            self.shell.dismiss_sheet()
            action()

        go = _say("anyway" if profile.shortage else "go")
        self.shell.show_sheet(
            title,
            Text(" ".join(filter(None, (about, profile.shortage))), theme.ASIDE),
            space(),
            Button(go, agreed, Weight.PLAIN if profile.shortage else Weight.PRIMARY, wide=True),
            Button(_say("not_now"), self.shell.dismiss_sheet, wide=True),
        )

    async def _choose(self, profile: ProfileStatus, inventory: Inventory) -> None:
        """Start the switch to a tapped profile, or if it isn't here offer its download.

        If it can't be downloaded now, a toast says it isn't here. A tap on the profile in use, or
        during a trial, does nothing.
        """
        if profile.choice == inventory.chosen or self.shell.progress.trial:
            return
        if profile.here or profile.choice.shipped is ShippedProfile.COMPACT:
            await self._use(profile)
        elif inventory.online and not self.shell.progress.download:
            self._offer_download(profile, inventory)
        else:
            self.shell.show_toast(_say("not_here"))

    async def _use(self, profile: ProfileStatus, projector: str | None = None) -> None:
        """Try a profile and switch to it if it passes, asking first if memory seems too short."""
        call = UseProfile(profile.choice.name, projector, anyway=True)
        if profile.shortage:
            title = _say("use_sure", name=profile_name(profile))
            self._ask_first(
                title, "", profile, self.task_action(self._try_and_switch, profile, call)
            )
        else:
            await self._try_and_switch(profile, call)

    async def _try_and_switch(self, profile: ProfileStatus, call: UseProfile) -> None:
        """Run a profile's trial, switch to it if it passes, and show its score either way.

        One that fails can still be chosen from that dialog. The compact profile needs no trial.
        """
        if profile.choice.shipped is ShippedProfile.COMPACT:
            await self._switch(call)
            return
        name, progress = profile_name(profile), self.shell.progress
        progress.trial = TrialUnderWay(name, trio.CancelScope())
        self.scroll.scroll_to(0)
        self.refresh_soon()
        try:
            with progress.trial.scope:
                trial = await self.ask(TryProfile(call.profile, call.projector, anyway=True))
                if trial.passed:
                    await self._switch(call)
                self._show_score(name, trial, call)
        finally:
            progress.trial = None
            self.shell.screen.refresh_soon()

    def _show_score(self, name: str, trial: Trial, call: UseProfile) -> None:
        """Show a trial's two scores, with a way to use a model that failed it."""

        def use_anyway() -> None:
            self.shell.dismiss_sheet()
            self.task_action(self._switch, call)()

        rows = [("", _say("compact.name"), _say("this_model")), *trial.rows]
        close = _say("close" if trial.passed else "not_now")
        self.shell.show_sheet(
            _say("passed" if trial.passed else "worse", name=name),
            Text(trial.caption, theme.ASIDE),
            *(_score_row(*row) for row in rows),
            space(),
            Button(close, self.shell.dismiss_sheet, Weight.PRIMARY, wide=True),
            *([] if trial.passed else [Button(_say("use_anyway"), use_anyway, wide=True)]),
        )

    async def _switch(self, call: UseProfile) -> None:
        """Have the engine load a profile, and read with it from now on."""
        await self.ask(call)
        self.shell.progress.stalls.clear()

    async def _pick_own(self) -> None:
        """Ask for the user's own GGUF file, and switch to it if it passes its trial."""
        if path := await self.shell.picker(self.shell, Purpose.MODEL):
            await self._use(await self.ask(ExamineProfile(path)))

    async def _pick_projector(self, profile: ProfileStatus) -> None:
        """Ask for an audio projector's file, and use the profile with it if they pass a trial."""
        if path := await self.shell.picker(self.shell, Purpose.MODEL):
            await self._use(profile, path)

    async def _adopt(self) -> None:
        """Ask for a model file that is already on the device, and copy it in."""
        if path := await self.shell.picker(self.shell, Purpose.MODEL):
            self._card.start(AdoptModels((path,)))


def _say(key: str, **slots: object) -> str:
    """Return a line of this screen's wording."""
    return say(f"models.app.{key}", **slots)


def _about(profile: ProfileStatus) -> str:
    """Return the line that describes a profile."""
    if shipped := profile.choice.shipped:
        return _say(f"{shipped}.about")
    return _say("own_hears" if profile.choice.projector else "own_about")


def _model_row(model: ModelStatus) -> Widget:
    """Return a row with a model's name and state."""
    state = _say(f"states.{model.state}", size=model.disk_bytes // MEGABYTE)
    return Row(Text(model.name, theme.SMALL), Text(state, theme.SMALL, hug=True), gap=theme.GAP)


def _score_row(name: object, *scores: object) -> Widget:
    """Return a row of a trial's scores, with half of its width left for the name."""
    cells = (Text(str(score), theme.SMALL, align="right") for score in scores)
    return Row(Text(str(name), theme.SMALL), Row(*cells), gap=theme.GAP)


def _button_row(*buttons: Widget) -> Widget | None:
    """Return the buttons in a wrapping row, or None if there are none."""
    return Flow(*buttons, gap=theme.GAP, pad=(0, theme.TIGHT, 0, 0)) if buttons else None
