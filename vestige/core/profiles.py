"""The choice of models that a device reads with."""

from enum import StrEnum

from msgspec import Struct


class Shipped(StrEnum):
    """The profiles whose models Vestige pins and fetches."""

    COMPACT = "compact"
    GEMMA = "gemma"


class Choice(Struct, frozen=True, omit_defaults=True):
    """A shipped profile by its name, or a GGUF file of the user's own by its absolute path."""

    name: str = Shipped.COMPACT
    projector: str | None = None  # which lets a file of the user's own hear audio

    @property
    def shipped(self) -> Shipped | None:
        """The shipped profile that this names, or None for a user's own file."""
        return next((each for each in Shipped if each == self.name), None)
