"""Calls that bring entries in from files and take them out again, and news of their progress."""

from enum import StrEnum

from vestige.api.call import Call
from vestige.api.events import Event
from vestige.core.exports import ExportReport, KeptExport
from vestige.core.imports import DateOrder, ImportReport, PastImport


class Import(Call[ImportReport], frozen=True):
    """Import a file, folder or zip in any known format, Vestige's own export included.

    Answered once the entries are stored. Those that need reading, and any audio, join the backlog.
    """

    path: str
    bring_back: bool = False  # also the entries that the user has deleted
    date_order: DateOrder | None = None  # for dates that could be read more than one way
    all_notes: bool = False  # every dated note of a vault, and not only its diary


class ReviewImport(Call[ImportReport], frozen=True):
    """Update an import's report with the voice memos that have been transcribed since."""

    report: ImportReport


class GetLastImport(Call[PastImport | None], frozen=True):
    """Get a summary of the import that an UndoImport would take back."""


class UndoImport(Call[PastImport], frozen=True):
    """Remove all that the latest import brought in."""


class Export(Call[ExportReport], frozen=True):
    """Write the diary to a zip, named for the time if `path` is a folder."""

    path: str
    overwrite: bool = False


class KeepExport(Call[KeptExport | None], frozen=True):
    """Keep an export up to date in this folder from now on, or with None stop."""

    folder: str | None


class GetKeptExport(Call[KeptExport | None], frozen=True):
    """Get the state of the kept export, or None if there is none."""


class RenewKeptExport(Call[KeptExport | None], frozen=True):
    """Update the kept export if it is stale. A failure to write is returned, and not raised."""


class ExchangeStep(StrEnum):
    """The part of an import or export that is under way."""

    STORING = "storing"
    COPYING = "copying"  # audio
    EXPORTING = "exporting"


class Exchanging(Event, frozen=True):
    """Progress on an Import or an Export. The reading that follows is told by CatchingUp."""

    step: ExchangeStep
    done: int
    total: int


class KeptExportChanged(Event, frozen=True):
    """The kept export was renewed, failed, or was turned on or off."""

    kept: KeptExport | None
