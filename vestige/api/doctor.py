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
