"""How a model and a profile stand on this device, and how a fetch is going."""

from enum import StrEnum

from msgspec import Struct

from vestige.core.profiles import Choice, Shipped

MEGABYTE = 1_000_000


class ModelState(StrEnum):
    """Whether a model's file is there and undamaged."""

    READY = "ready"
    MISSING = "missing"
    DAMAGED = "damaged"


class ModelStatus(Struct, frozen=True):
    """One model's state on this device, with its sizes."""

    name: str
    state: ModelState
    download_bytes: int  # still to be downloaded, so 0 once it is ready
    disk_bytes: int
    profile: Shipped = Shipped.COMPACT  # the one that fetches it


class ProfileStatus(Struct, frozen=True):
    """Whether a profile can be used on this device, model by model."""

    choice: Choice
    title: str
    models: tuple[ModelStatus, ...]  # all that it uses from the shelf
    trouble: str | None = None  # with a file of the user's own
    shortage: str | None = None  # of memory

    @property
    def here(self) -> bool:
        """Whether all of the profile's own models are ready."""
        return all(model.state is ModelState.READY for model in self.own)

    @property
    def download_bytes(self) -> int:
        """How much must still be downloaded to use it."""
        return sum(model.download_bytes for model in self.models)

    @property
    def own(self) -> list[ModelStatus]:
        """The models that go when it is removed."""
        return [model for model in self.models if model.profile == self.choice.name]


class Inventory(Struct, frozen=True):
    """The status of each shipped profile, and of the user's own file if that is in use."""

    profiles: tuple[ProfileStatus, ...]
    chosen: Choice
    online: bool  # whether this device can download
    free_bytes: int

    def of(self, choice: Choice) -> ProfileStatus:
        """Return the status of one profile."""
        return next(profile for profile in self.profiles if profile.choice == choice)


class FetchStage(StrEnum):
    """The steps of installing a model."""

    DOWNLOADING = "downloading"
    COPYING = "copying"
    CHECKING = "checking"
    CONVERTING = "converting"


class Fetching(Struct, frozen=True):
    """Progress through one stage of installing a model, in bytes of the publisher's files."""

    model: str
    stage: FetchStage
    done: int
    total: int
