"""Calls that bring entries in from files and take them out again, and news of their progress."""

from enum import StrEnum

from vestige.api.call import Call
from vestige.api.events import Event
from vestige.core.exports import ExportReport, KeptExport
from vestige.core.imports import ImportReport, PastImport


class Import(Call[ImportReport], frozen=True):
    """A file, folder or zip in any known format, Vestige's own export included.

    Answered once the entries are stored. Those that need reading, and any audio, join the backlog.
    """

    path: str
    bring_back: bool = False  # also the entries that the user has deleted


class ReviewImport(Call[ImportReport], frozen=True):
    """The report again, with each memo that has been transcribed since counted in it."""

    report: ImportReport


class GetLastImport(Call[PastImport | None], frozen=True):
    """What an UndoImport would take back."""


class UndoImport(Call[PastImport], frozen=True):
    pass


class Export(Call[ExportReport], frozen=True):
    """Given a folder, it names the file itself. An existing file needs `overwrite`."""

    path: str
    overwrite: bool = False


class KeepExport(Call[KeptExport | None], frozen=True):
    """Keep a current export in this folder from now on, or with None stop."""

    folder: str | None


class GetKeptExport(Call[KeptExport | None], frozen=True):
    pass


class RenewKeptExport(Call[KeptExport | None], frozen=True):
    """Bring it up to date now. A folder that can't be written is in the answer, not an error."""


class Step(StrEnum):
    STORING = "storing"
    COPYING = "copying"  # audio
    EXPORTING = "exporting"


class Exchanging(Event, frozen=True):
    """Progress on an Import or an Export. The reading that follows is told by CatchingUp."""

    step: Step
    done: int
    total: int


class KeptExportChanged(Event, frozen=True):
    kept: KeptExport | None
