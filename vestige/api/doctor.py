"""Calls about the health of the store, the models and the microphone."""

from enum import StrEnum

from msgspec import Struct

from vestige.api.call import Call


class Health(StrEnum):
    """How serious a Finding is."""

    FINE = "fine"
    NOTE = "note"
    BROKEN = "broken"


class Finding(Struct, frozen=True):
    """One line of a health check: what was checked, and how it is."""

    part: str
    health: Health
    detail: str


class Examine(Call[list[Finding]], frozen=True):
    """Check the store, backups, kept export, models and microphone."""


class IsBackupDue(Call[bool], frozen=True):
    """Ask whether a backup is due. An engine with `Duty.EVERYTHING` makes it by itself."""


class BackUp(Call[None], frozen=True):
    """Make a backup now, and delete all but the newest two of the routine ones."""
