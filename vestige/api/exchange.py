"""Calls that bring entries in from files."""

from vestige.api.call import Call
from vestige.core.imports import ImportReport


class Import(Call[ImportReport], frozen=True):
    """Answered once the entries are stored. Those that need reading join the backlog."""

    path: str
