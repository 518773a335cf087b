"""The choice of models that a device reads with, and how far each is installed."""

from enum import StrEnum

from msgspec import Struct

MEGABYTE = 1_000_000


class ShippedProfile(StrEnum):
    """The profiles whose models Vestige pins and fetches."""

    COMPACT = "compact"
    GEMMA = "gemma"


class ProfileChoice(Struct, frozen=True, omit_defaults=True):
    """A shipped profile by its name, or a GGUF file of the user's own by its absolute path."""

    name: str = ShippedProfile.COMPACT
    projector: str | None = None  # which lets a file of the user's own hear audio

    @property
    def shipped(self) -> ShippedProfile | None:
        """The shipped profile that this names, or None for a user's own file."""
        return next((each for each in ShippedProfile if each == self.name), None)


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
    profile: ShippedProfile = ShippedProfile.COMPACT  # the one that fetches it


class ProfileStatus(Struct, frozen=True):
    """Whether a profile can be used on this device, model by model."""

    choice: ProfileChoice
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
    chosen: ProfileChoice
    online: bool  # whether this device can download
    free_bytes: int

    def of(self, choice: ProfileChoice) -> ProfileStatus:
        """Return the status of one profile."""
        return next(profile for profile in self.profiles if profile.choice == choice)


class FetchStage(StrEnum):
    """The steps of installing a model."""

    DOWNLOADING = "downloading"
    COPYING = "copying"
    CHECKING = "checking"
    CONVERTING = "converting"


class FetchProgress(Struct, frozen=True):
    """Progress through one stage of installing a model, in bytes of the publisher's files."""

    model: str
    stage: FetchStage
    done: int
    total: int
