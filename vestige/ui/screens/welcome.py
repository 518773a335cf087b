"""The first run: what Vestige is, whose voice it has, and the one download."""

from collections.abc import Iterator
from enum import IntEnum

from kivy.uix.widget import Widget

from vestige.api.events import Event, FetchingModel
from vestige.api.upkeep import GetSettings, SetSetting
from vestige.core.entries import Persona
from vestige.ui import theme
from vestige.ui.parts.models import ModelsCard, ModelsState
from vestige.ui.parts.personas import persona_options
from vestige.ui.screen import Page, footing
from vestige.ui.screens.data.importing import import_button
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import Action, Button, Weight
from vestige.ui.widgets.layout import Column, space
from vestige.ui.widgets.notices import logo, notice_card
from vestige.ui.widgets.text import Text, overline
from vestige.wording import lookup, say


class WelcomeStep(IntEnum):
    """The pages of the welcome, in order."""

    WHAT = 1
    PERSONA = 2
    MODELS = 3


class WelcomeScreen(Page[tuple[WelcomeStep, Persona, ModelsState]]):
    """The three pages that a new user sees first."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._step, self._models = WelcomeStep.WHAT, ModelsCard(shell)
        self._onward_words = ""
        self.shortcuts = {"enter": self.task_action(self._onward)}

    async def fetch(self) -> tuple[WelcomeStep, Persona, ModelsState]:
        """Return the current step, the persona and the models' state."""
        persona = (await self.ask(GetSettings())).persona
        return self._step, persona, await self._models.fetch(recheck=False)

    def draw(self, state: tuple[WelcomeStep, Persona, ModelsState]) -> Iterator[Widget | None]:
        """Yield the current step's page, and set the button that leads on."""
        step, persona, models = state
        key = f"app.welcome.{step.name.lower()}"
        if step is WelcomeStep.WHAT:
            yield Column(logo(112), pad=(-24, 24, 0, 0))
        else:
            yield Column(
                space(56), overline(say("app.welcome.step", step=step, of=len(WelcomeStep)))
            )
        yield Text(say(f"{key}.title"), theme.DISPLAY)
        yield Text(say(f"{key}.about"), colour=theme.SOFT)
        if step is WelcomeStep.WHAT:
            for title, about in lookup(f"{key}.facts"):
                yield Column(space(), Text(title, theme.HEADING), Text(about, theme.ASIDE), gap=6)
        elif step is WelcomeStep.PERSONA:
            yield persona_options(persona, self._choosing)
        else:
            ready = say("app.models.ready")
            yield self._models.draw(models) or notice_card(Glyph.DONE, ready, "", colour=theme.MIST)
            offer = import_button(self, "offer")
            asks, about = (say(f"app_data.import.invitation{end}") for end in ("", "_about"))
            yield notice_card(Glyph.FOLDER, asks, about, offer, colour=theme.SOFT)
        undecided = step is WelcomeStep.MODELS and not (models.ready or models.downloading)
        words = say("app.welcome.later" if undecided else f"{key}.onward")
        weight = Weight.PLAIN if undecided else Weight.PRIMARY
        if words != self._onward_words:  # or a quick tap, just after a choice, would be lost
            self._onward_words = words
            self.footer.hold(
                [footing(Button(words, self.task_action(self._onward), weight, wide=True))]
            )

    def notice(self, event: Event) -> None:
        """Move the download's progress bar, and handle other events as any page does."""
        if isinstance(event, FetchingModel):
            self._models.advance()
        super().notice(event)

    def back(self) -> bool:
        """Go to the step before, and return whether there was one."""
        if self._step is WelcomeStep.WHAT:
            return False
        self._move_steps(-1)
        return True

    def _choosing(self, persona: Persona) -> Action:
        """Return an action that saves this persona as the user's choice."""
        return self.task_action(self.ask, SetSetting("persona", persona))

    def _move_steps(self, pages: int) -> None:
        """Move forward or back by this many steps."""
        self._step = WelcomeStep(self._step + pages)
        self.scroll.scroll_to(0)
        self.refresh_soon()

    async def _onward(self) -> None:
        """Go to the next step. After the last, finish the welcome and open the first tab."""
        if self._step is not WelcomeStep.MODELS:
            self._move_steps(1)
        else:
            await self.ask(SetSetting("welcomed", "true"))
            self.shell.switch(self.shell.tabs[0])
