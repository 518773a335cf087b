"""What the engine hands to its actors and handlers."""

import trio
from msgspec import Struct, field

from vestige.api.events import Stage
from vestige.device.host import Host
from vestige.models.files.cache import ModelCache
from vestige.models.profile import Profile
from vestige.models.profiles import Profiles
from vestige.runtime.channels import Bell, Broadcast, Request
from vestige.runtime.timings import StageTimer
from vestige.store.audio import recordings
from vestige.store.audio.files import AudioFiles
from vestige.store.database import Store


class EngineContext(Struct, frozen=True):
    """The store, models, machine and channels of one running engine."""

    host: Host
    store: Store
    audio_files: AudioFiles
    model_cache: ModelCache
    profiles: Profiles
    owner: str  # the name on this engine's claims
    events: Broadcast
    bells: dict[Stage, Bell]
    captures: trio.MemorySendChannel[Request]
    timer: StageTimer = field(default_factory=StageTimer)
    awaited: set[str] = field(default_factory=set)  # entries whose transcripts were asked for

    async def discard_recording(self, recording: str) -> None:
        """Remove a recording from the queue, and delete its audio."""
        await self.store.write(recordings.remove, recording)
        self.audio_files.delete(recording)

    @property
    def model_writes(self) -> bool:
        """Whether to ask the chosen model for lines: it is generative, and has passed its trial."""
        return self.profile.writes and self.profiles.trusts(self.profiles.chosen())

    @property
    def profile(self) -> Profile:
        """The profile chosen at this moment. Work that mustn't mix two of them asks once."""
        return self.profiles.of(self.profiles.chosen())
