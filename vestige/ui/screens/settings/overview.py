"""Settings: the persona, the text size, the small hours and the models."""

import datetime as dt
from collections.abc import Iterator
from functools import partial

from kivy.uix.widget import Widget
from msgspec.structs import replace

from vestige.api.upkeep import GetSettings, SetSetting
from vestige.core.settings import Settings, SmallHours, TextSize
from vestige.features import ui_seams
from vestige.ui import theme
from vestige.ui.parts.personas import persona_options
from vestige.ui.screen import Page
from vestige.ui.screens.data.overview import DataScreen
from vestige.ui.screens.settings.lock import lock_link
from vestige.ui.screens.settings.models import ModelsScreen
from vestige.ui.screens.settings.self_check import SelfCheckScreen
from vestige.ui.screens.settings.words import WordsScreen
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import Action, Chip, Chips, IconButton, LinkRow
from vestige.ui.widgets.layout import Column, Row, divider
from vestige.ui.widgets.notices import section
from vestige.ui.widgets.text import Text
from vestige.wording import say


class SettingsScreen(Page[Settings]):
    """The Settings tab."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.top_bar.hold([self.tab_bar(say("app.settings.title"))])

    async def fetch(self) -> Settings:
        """Load the settings."""
        return await self.ask(GetSettings())

    def draw(self, settings: Settings) -> Iterator[Widget]:
        """Yield a section for each setting, and links to the other settings screens."""
        sizes = (
            Chip(
                say(f"app.settings.sizes.{size}"),
                self.task_action(self._set_text_size, size),
                size is settings.text_size,
            )
            for size in TextSize
        )
        title, about = say("app_data.data.title"), say("app_data.data.about")
        to_data = LinkRow(
            self.opening(DataScreen), Text(title, theme.HEADING), Text(about, theme.ASIDE)
        )
        yield Column(to_data, divider(), gap=theme.GAP, pad=(0, 0, 0, 6))
        yield lock_link(self)
        yield ui_seams.activity_settings(self)
        yield _section(
            "persona", persona_options(settings.persona, partial(self._setting, "persona"))
        )
        yield _section("text_size", Chips(*sizes))
        yield _section("small_hours", *self._small_hours(settings.small_hours))
        yield ui_seams.learning_settings(self, settings.learning)
        title, about = say("speech.app.title"), say("speech.app.link")
        yield LinkRow(
            self.opening(WordsScreen), Text(title, theme.HEADING), Text(about, theme.ASIDE)
        )
        title, about = say("models.app.title"), say("models.app.link")
        yield LinkRow(
            self.opening(ModelsScreen), Text(title, theme.HEADING), Text(about, theme.ASIDE)
        )
        title, about = say("self_check.app.title"), say("self_check.app.link")
        yield LinkRow(
            self.opening(SelfCheckScreen), Text(title, theme.HEADING), Text(about, theme.ASIDE)
        )
        yield Text(say("app.settings.private"), theme.SMALL)

    def _setting(self, key: str, value: object) -> Action:
        """Return an action that sets a setting to this value."""
        return self.task_action(self.ask, SetSetting(key, str(value)))

    async def _set_text_size(self, size: TextSize) -> None:
        """Store the text size, and apply it to the app."""
        await self.ask(SetSetting("text_size", size))
        self.shell.set_text_size(size)

    def _small_hours(self, hours: SmallHours | None) -> Iterator[Widget]:
        """Yield the controls that turn the small hours on or off, and set their start and end."""
        setting = partial(self._setting, "small_hours")
        yield Text(say("app.settings.small_hours_about"), theme.ASIDE)
        yield Chips(
            Chip(say("app.on"), setting(hours or "on"), hours is not None),
            Chip(say("app.off"), setting("off"), hours is None),
        )
        if hours is None:
            return
        for end in ("first", "last"):
            name, time = say(f"app.settings.{end}"), getattr(hours, end)
            earlier, later = (setting(replace(hours, **{end: _shifted(time, n)})) for n in (-1, 1))
            yield Row(
                Text(name),
                IconButton(Glyph.LESS, say("app.settings.earlier", end=name), earlier, theme.MIST),
                Text(f"{time:%H:%M}", theme.HEADING, hug=True),
                IconButton(Glyph.MORE, say("app.settings.later", end=name), later, theme.MIST),
            )


def _section(name: str, *children: Widget | None) -> Widget:
    """Return a section with the title that the wording has under `name`."""
    return section(say(f"app.settings.{name}"), *children)


def _shifted(time: dt.time, hours: int) -> dt.time:
    """Return a time of day moved by whole hours, wrapping at midnight."""
    return time.replace(hour=(time.hour + hours) % 24)
