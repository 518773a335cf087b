"""What lies behind More: the other views, and every pattern that isn't a finding, on shelves."""

import datetime as dt
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from kivy.uix.widget import Widget

from vestige.api.patterns import ListPatterns, QuotedPattern
from vestige.core.patterns.identity import PatternKind
from vestige.core.patterns.lifecycle import PatternState
from vestige.core.patterns.pattern import Pattern, Standing
from vestige.features import ui_seams
from vestige.ui import theme
from vestige.ui.screen import Screen
from vestige.ui.screens.days.compare import CompareScreen
from vestige.ui.screens.patterns.cards import pattern_cards
from vestige.ui.screens.patterns.dated_page import DatedPage
from vestige.ui.screens.patterns.drift import DriftScreen
from vestige.ui.screens.patterns.look_back import LookBackScreen
from vestige.ui.screens.patterns.roast import RoastScreen
from vestige.ui.screens.patterns.week import WeekScreen
from vestige.ui.screens.tags.overview import TagsScreen
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import Action, Button, Disclosure, Tap
from vestige.ui.widgets.layout import Column, Row, divider, paint, space
from vestige.ui.widgets.text import Text
from vestige.wording import lookup, say

Views = dict[str, Callable[..., Screen]]

AT_A_TIME = 12
TILES_ACROSS = 3
SHELVES = ("recurring", "folded", "skipped", "closed", "dropped", "chance")
DATED_VIEWS: Views = {"roast": RoastScreen, "week": WeekScreen, "drift": DriftScreen}

_MoreState = tuple[list[QuotedPattern], dict[str, int]]


class MoreScreen(DatedPage[_MoreState]):
    """A grid of the other views, over a section that opens and shuts for each shelf."""

    def __init__(
        self, shell: Shell, then: dt.date | None, look_back: Callable[[dt.date], None]
    ) -> None:
        super().__init__(shell, then)
        self._look_back = look_back
        self._shown: dict[str, int] = {}  # how many of each shelf; one that is shut shows none
        self.head(self.back_bar(say("app_patterns.more.title")))

    async def fetch(self) -> _MoreState:
        """Load all the patterns, whatever their state."""
        return await self.ask_once(ListPatterns(True, self.as_of)), dict(self._shown)

    def draw(self, state: _MoreState) -> Iterator[Widget | None]:
        """Yield the views, and then each shelf that holds anything."""
        patterns, shown = state
        yield Column(*tiles(self._views()), gap=theme.GAP)
        for shelf in SHELVES:
            if held := [found for found in patterns if _shelf(found.pattern) == shelf]:
                count = shown.get(shelf, 0)
                yield self._shelf_heading(shelf, len(held), bool(count))
                yield from pattern_cards(self, held[:count])
                if 0 < count < len(held):
                    more = partial(self._show, shelf, count + AT_A_TIME)
                    yield Button(say("app.more"), more, wide=True)
        yield space(theme.TOUCH)  # so that the last card's moves can be scrolled clear of a toast

    def _views(self) -> dict[str, Action]:
        """Return the action that opens each view, by its wording's key. A past day has fewer."""
        actions = {name: self.opening(screen, self.then) for name, screen in DATED_VIEWS.items()}
        if not self.then:
            actions = {
                "compare": self.opening(CompareScreen),
                "tags": self.opening(TagsScreen),
            } | actions
        actions["look_back"] = self.opening(LookBackScreen, self._go_back_to)
        features = {} if self.then else ui_seams.SCREENS
        return {f"app_patterns.views.{name}": action for name, action in actions.items()} | {
            f"counts.views.{name}": self.opening(screen) for name, screen in features.items()
        }

    def _shelf_heading(self, shelf: str, count: int, is_open: bool) -> Widget:
        """Return the heading that opens and shuts a section, such as the skipped patterns."""
        toggle = partial(self._show, shelf, 0 if is_open else AT_A_TIME)
        words = lookup(f"app_patterns.shelves.{shelf}")
        heading = Disclosure(words["name"], toggle, is_open, str(count))
        about = Text(words["about"], theme.SMALL) if is_open else None
        return Column(divider(), Column(heading, about), gap=12)

    def _show(self, shelf: str, count: int) -> None:
        """Show the first `count` patterns of a shelf. Zero shuts it."""
        self._shown[shelf] = count
        self.dim_and_refresh()

    def _go_back_to(self, day: dt.date) -> None:
        """Close this screen, and show the patterns as they stood on a past day."""
        self.shell.close(self)
        self._look_back(day)


def tiles(actions: Mapping[str, Action]) -> Iterator[Widget]:
    """Yield rows of tiles, one for each action.

    An action's key is where the wording has its tile's `name` and `about`.
    """

    def tile(key: str) -> Widget:
        name = Text(say(f"{key}.name"), theme.CONTROL, theme.MIST, align="center")
        about = Text(say(f"{key}.about"), theme.SMALL, align="center")
        action = Tap(actions[key], Column(name, about, gap=2), pad=(0, 11))
        paint(action, theme.SURFACE, 14)
        return action

    keys = list(actions)
    for first in range(0, len(keys), TILES_ACROSS):
        yield Row(*map(tile, keys[first : first + TILES_ACROSS]), gap=theme.GAP)


def _shelf(pattern: Pattern) -> str | None:
    """Return the section of More that lists a pattern, or None if the Patterns tab shows it.

    That is its state if it isn't active, or else "chance", "folded" or "recurring".
    """
    if pattern.life.state is not PatternState.ACTIVE:
        return pattern.life.state
    if pattern.standing is Standing.COULD_BE_CHANCE:
        return "chance"
    if pattern.folded_under:
        return "folded"
    return None if pattern.finding or pattern.signature.kind is PatternKind.LABEL else "recurring"
