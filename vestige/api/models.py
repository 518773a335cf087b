"""Calls that list, fetch, choose and remove models.

`profile` is "compact", "gemma", or the path of a GGUF file. A profile that needs more memory than
the device has is refused, unless `anyway`.
"""

from vestige.api.call import Call
from vestige.core.profiles import Inventory, ModelStatus, ProfileStatus, ShippedProfile
from vestige.core.reading.trial import Trial


class ListModels(Call[list[ModelStatus]], frozen=True):
    """List the models that the chosen profile uses, each with its state on disk."""


class ListProfiles(Call[Inventory], frozen=True):
    """List the profiles, with which is chosen and how much disk space is free."""


class ExamineProfile(Call[ProfileStatus], frozen=True):
    """Get the state of a profile's models. None means the chosen profile."""

    profile: str | None = None


class GetProfile(Call[None], frozen=True):
    """Download the models that a profile lacks, and any that are damaged."""

    profile: str
    anyway: bool = False


class AdoptModels(Call[None], frozen=True):
    """Copy in Gemma's files from elsewhere, if they match their pinned checksums."""

    files: tuple[str, ...]


class TryProfile(Call[Trial], frozen=True):
    """Score a generative profile on sample entries, beside the compact lenses.

    It takes minutes, so the score is kept for as long as the model's file stays the same.
    """

    profile: str
    projector: str | None = None
    anyway: bool = False


class UseProfile(Call[None], frozen=True):
    """Read with this profile from now on.

    A generative one must load and, unless `anyway`, pass its trial, which is held if need be.
    """

    profile: str
    projector: str | None = None
    anyway: bool = False


class RemoveModels(Call[None], frozen=True):
    """Delete a profile's downloaded models.

    If the profile is in use, compact takes its place. A user's own file is never deleted.
    """

    profile: str = ShippedProfile.COMPACT
