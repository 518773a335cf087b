"""Calls that delete. Each is answered once the words are in no file of the data folder.

If the disk has no room for that, the deletion stands all the same, and `IsScrubDue` says so.
"""

from vestige.api.call import Call
from vestige.core.entries import DeletedEntry, Entry


class Delete(Call[DeletedEntry], frozen=True):
    """Delete one entry, and return what an Undelete needs."""

    entry: str


class Undelete(Call[Entry], frozen=True):
    """Put back a deleted entry. Only whoever still holds the result of its Delete can."""

    deleted: DeletedEntry


class Erase(Call[int], frozen=True):
    """Delete all but the settings, app lock and models, and return how many entries there were.

    The kept export is brought up to date and then left, unless `delete_export`.
    """

    delete_export: bool = False


class IsScrubDue(Call[bool], frozen=True):
    """Ask whether deleted or edited-out words may be on disk. The engine retries the scrub."""
