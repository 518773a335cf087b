"""Choosing the app lock, from Settings."""

from collections.abc import Iterator

from kivy.uix.widget import Widget

from vestige.api.lock import GetLock, SetLock
from vestige.core.errors import Refused
from vestige.core.lock import Lock
from vestige.ui import theme
from vestige.ui.screen import Page, Screen
from vestige.ui.screens.settings.pin import ChoosePinScreen
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import LinkRow, Option
from vestige.ui.widgets.layout import Column, divider
from vestige.ui.widgets.text import Text
from vestige.wording import say


class LockSettingsScreen(Page[Lock]):
    """Lets the user choose no lock, a PIN, or the phone's own screen lock."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.top_bar.hold([self.back_bar(say("lock.settings.title"))])

    async def fetch(self) -> Lock:
        """Load the kind of lock in use."""
        return await self.ask(GetLock())

    def draw(self, state: Lock) -> Iterator[Widget]:
        """Yield the kinds of lock that this device offers, with the current one selected."""
        yield Text(say("lock.settings.about"), colour=theme.SOFT)
        options = (
            Option(
                say(f"lock.settings.{kind}"),
                say(f"lock.settings.{kind}_{'chosen' if kind is state is Lock.PIN else 'about'}"),
                self.task_action(self._choose, kind),
                kind is state,
            )
            for kind in Lock
            if self.shell.handset or kind is not Lock.PHONE
        )
        yield Column(*options)

    async def _choose(self, kind: Lock) -> None:
        """Set this kind of lock. For a PIN, open the pad to choose one.

        Raises Refused for the phone's lock if the phone has no screen lock.
        """
        handset = self.shell.handset
        if kind is Lock.PIN:
            self.shell.open(ChoosePinScreen(self.shell))
        elif kind is Lock.PHONE and not (handset and handset.has_screen_lock()):
            raise Refused("lock.settings.no_screen_lock")
        else:
            await self.ask(SetLock(kind))


def lock_link(settings: Screen) -> Widget:
    """Return the row in Settings that opens the lock's screen."""
    title, about = say("lock.settings.title"), say("lock.settings.link")
    link = LinkRow(
        settings.opening(LockSettingsScreen), Text(title, theme.HEADING), Text(about, theme.ASIDE)
    )
    return Column(link, divider(), gap=theme.GAP, pad=(0, 0, 0, 6))
