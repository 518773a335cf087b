"""Calls that list, fetch, choose and remove models.

`profile` is "compact", "gemma", or the path of a GGUF file. A profile that needs more memory than
the device has is refused, unless `anyway`.
"""

from vestige.api.call import Call
from vestige.core.model_status import Inventory, ModelStatus, ProfileStatus
from vestige.core.profiles import Shipped


class ListModels(Call[list[ModelStatus]], frozen=True):
    """The models that the chosen profile uses from the shelf."""


class ListProfiles(Call[Inventory], frozen=True):
    pass


class ExamineProfile(Call[ProfileStatus], frozen=True):
    """Any profile, chosen or not. None is the chosen one."""

    profile: str | None = None


class GetProfile(Call[None], frozen=True):
    """Download what it lacks, and mend what is damaged."""

    profile: str
    anyway: bool = False


class AdoptModels(Call[None], frozen=True):
    """Copy in any of Gemma's files that came some other way, if they match their pins."""

    files: tuple[str, ...]


class UseProfile(Call[None], frozen=True):
    """Read with it from now on. A generative one must first pass a trial load."""

    profile: str
    projector: str | None = None
    anyway: bool = False


class RemoveModels(Call[None], frozen=True):
    """If the profile is in use, compact takes its place. A user's own file is never deleted."""

    profile: str = Shipped.COMPACT
