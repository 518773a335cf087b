"""Every place at which the diary's screens show a feature, or lead to one of its screens."""

from collections.abc import Callable, Iterator

from kivy.uix.widget import Widget

from vestige.core.entries import Entry
from vestige.features.activity import api
from vestige.features.activity.rules.context import StretchView
from vestige.features.activity.ui import stretches
from vestige.features.activity.ui.settings import activity_link
from vestige.features.activity.ui.timeline import TimelineScreen
from vestige.features.counts.ui.counts import CountsScreen
from vestige.features.counts.ui.review import ReviewScreen
from vestige.features.learning.ui import parts
from vestige.features.learning.ui.learned import LearnedScreen
from vestige.ui.screen import Screen
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import IconButton
from vestige.ui.widgets.notices import section
from vestige.wording import say

# The screens that the list of patterns leads to, by their keys in the wording.
SCREENS: dict[str, Callable[..., Screen]] = {
    "counts": CountsScreen,
    "review": ReviewScreen,
    "learned": LearnedScreen,
}

EntryContext = StretchView | None  # what the user was doing before an entry
ContextChanged = api.ActivityChanged  # the event on which to fetch it again


async def fetch_context(screen: Screen, entry: Entry) -> EntryContext:
    """Return the stretch of computer activity that came before an entry, if one is known."""
    return await screen.ask(api.GetStretchBefore(entry.id))


def context_link(screen: Screen, entry: Entry, context: EntryContext) -> Widget | None:
    """Return a link that shows what came before an entry, and opens that day's timeline."""
    if context is None:
        return None
    return stretches.before_link(context, screen.opening(TimelineScreen, entry.moment.date))


async def has_timeline(screen: Screen) -> bool:
    """Return whether there is any computer activity for a timeline to show."""
    return (await screen.ask(api.GetActivity())).known is not None


def timeline_button(screen: Screen) -> Widget:
    """Return the button that opens the latest day's timeline."""
    return IconButton(Glyph.COMPUTER, say("activity.app.timeline"), screen.opening(TimelineScreen))


def activity_settings(screen: Screen) -> Widget:
    """Return the link from the settings to the screen for computer activity."""
    return activity_link(screen)


def label_suggestion(screen: Screen, entry: Entry) -> Widget | None:
    """Return a row that offers the label which one of the user's rules suggests, if any does."""
    return parts.suggestion(screen, entry)


def rules_used(screen: Screen, entry: Entry) -> Iterator[Widget]:
    """Yield a link to each of the user's rules that advised an entry's reading."""
    return parts.rules_used(screen, entry)


def learning_settings(screen: Screen, on: bool) -> Widget:
    """Return the section of the settings that turns proposals on and off."""
    return section(say("learning.app.setting"), *parts.switch(screen, on))


async def after_correction(shell: Shell) -> None:
    """Offer to learn from the user's corrections, or tell of a new proposal, if either is due."""
    await parts.after_correction(shell)
