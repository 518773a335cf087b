"""Calls about the health of the store, the models and the microphone."""

from enum import StrEnum

from msgspec import Struct

from vestige.api.call import Call


class Health(StrEnum):
    FINE = "fine"
    NOTE = "note"
    BROKEN = "broken"


class Finding(Struct, frozen=True):
    part: str
    health: Health
    detail: str


class Examine(Call[list[Finding]], frozen=True):
    pass


class IsBackupDue(Call[bool], frozen=True):
    """An engine that takes on everything sees to this by itself."""


class BackUp(Call[None], frozen=True):
    pass
