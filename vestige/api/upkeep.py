"""Calls that keep an engine fit for use: its settings, its models, and its copies of the diary."""

from msgspec import Struct

from vestige.api.call import Call
from vestige.core.exports import KeptExport
from vestige.core.settings import Settings


class GetSettings(Call[Settings], frozen=True):
    """Get the user's settings."""


class SetSetting(Call[Settings], frozen=True):
    """Change one setting, and return them all."""

    key: str
    value: str


class GetModels(Call[None], frozen=True):
    """Download the compact models that a profile needs and lacks: by default, the chosen one.

    Only with `mend` is a damaged model fetched again, or Gemma fetched at all.
    """

    speech: bool = True
    mend: bool = False
    search: bool = True
    profile: str | None = None


class CopiesReport(Struct, frozen=True):
    """The state of the kept export after a RefreshCopies."""

    export: KeptExport | None = None
    renew_later: bool = False  # it is out of date, and too large to renew while someone waits


class RefreshCopies(Call[CopiesReport], frozen=True):
    """Make the backup and renew the kept export, if they are due. Failures leave them due.

    It is for a program that exits at once. An engine with `Duty.EVERYTHING` does both by itself.
    """
