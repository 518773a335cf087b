"""Calls that delete. Each is answered once the words are in no file of the data folder.

If the disk has no room for that, the deletion stands all the same, and `IsScrubDue` says so.
"""

from vestige.api.call import Call
from vestige.core.entries import Deleted, Entry


class Delete(Call[Deleted], frozen=True):
    entry: str


class Undelete(Call[Entry], frozen=True):
    """Only whoever still holds the answer to a Delete can take it back."""

    deleted: Deleted


class Erase(Call[int], frozen=True):
    """Everything but the settings and the models. Answered with how many entries there were.

    The kept export is brought up to date and then left, unless `delete_export`.
    """

    delete_export: bool = False


class IsScrubDue(Call[bool], frozen=True):
    """Whether deleted words are still in the data folder. Removing them is tried by itself."""
