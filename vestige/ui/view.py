"""The calls that the shell makes to whatever it shows.

A `View` knows nothing of the shell. `Screen` builds on it, and adds the calls the other way.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager

import trio

from vestige.api.events import ChangedElsewhere, EntriesDeleted, Event
from vestige.remote.client import Connected
from vestige.ui.widgets.controls import Action
from vestige.ui.widgets.layout import Column, centred, filling, space
from vestige.ui.widgets.notices import logo
from vestige.ui.widgets.scroll import Scroll


class View(Column):
    """Fills the window. It refreshes on coming into sight, and after events in `refresh_on`."""

    refresh_on: tuple[type[Event], ...] = ()

    def __init__(self) -> None:
        super().__init__()
        filling(self)
        self.scroll: Scroll | None = None
        self.footer = Column()  # what must stay in reach, so that a toast sits above it
        self.shortcuts: dict[str, Action] = {}
        self._stale = trio.Event()

    async def refresh(self) -> None:
        """Ask the engine again for whatever is shown."""

    def notice(self, event: Event) -> None:
        """Refresh on an event in `refresh_on`, on connecting, or on a change made elsewhere.

        Only the view in sight gets events.
        """
        if isinstance(event, (Connected, ChangedElsewhere, *self.refresh_on)):
            self.refresh_soon()

    def forget(self, deleted: EntriesDeleted) -> None:
        """Stop showing any text of deleted entries. Every view is told, in sight or not."""

    def back(self) -> bool:
        """Handle the back button, and return whether it was used. If not, the view is closed."""
        return False

    def arrived(self) -> None:
        """Get ready on coming into sight. Unlike a refresh, this is before the next key or tap."""

    def left(self) -> None:
        """Clean up on going out of sight, whether closed or only covered by another view."""

    def paused(self) -> None:
        """React to the whole app being minimised or sent to the background."""

    def refresh_soon(self) -> None:
        """Ask for a refresh. Any number of these during one refresh make one more."""
        self._stale.set()

    async def keep_fresh(self, reporting: Callable[[], AbstractContextManager[None]]) -> None:
        """Refresh now and whenever asked to, until cancelled. `reporting` catches failures."""
        while True:
            self._stale = trio.Event()
            with reporting():
                await self.refresh()
            await self._stale.wait()


class Splash(View):
    """The logo alone, shown until the engine has answered."""

    def __init__(self) -> None:
        super().__init__()
        self.hold([filling(space()), centred(logo(150, 0.8)), space(180), filling(space())])
