"""What the engine hands to its actors and handlers."""

import trio
from msgspec import Struct, field

from vestige.actors.channels import Bell, Broadcast, Request
from vestige.actors.meter import Meter
from vestige.api.events import Stage
from vestige.device.host import Host
from vestige.models.profile import Profile
from vestige.models.profiles import Profiles
from vestige.models.shelf import Shelf
from vestige.store import recordings
from vestige.store.database import Store
from vestige.store.tapes import Tapes


class Parts(Struct, frozen=True):
    """The store, models, machine and channels of one running engine."""

    host: Host
    store: Store
    tapes: Tapes
    shelf: Shelf
    profiles: Profiles
    owner: str  # the name on this engine's claims
    events: Broadcast
    bells: dict[Stage, Bell]
    captures: trio.MemorySendChannel[Request]
    meter: Meter = field(default_factory=Meter)

    async def discard_recording(self, recording: str) -> None:
        """Remove a recording from the queue, and delete its audio."""
        await self.store.write(recordings.remove, recording)
        self.tapes.delete(recording)

    @property
    def profile(self) -> Profile:
        """The profile chosen at this moment. Work that mustn't mix two of them asks once."""
        return self.profiles.of(self.profiles.chosen())
