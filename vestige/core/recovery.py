"""What a recovery came to, and how that is told."""

import datetime as dt

from msgspec import Struct

from vestige.wording import amount, lookup, say


class Recovery(Struct, frozen=True):
    """What was saved and what was lost in recovering a damaged store."""

    salvaged: int  # entries that the damaged file still held
    reworded: int  # those of which it held only the words and the time
    restored: int  # those from the backup
    lost: int | None  # None: the damaged file no longer says how many it had
    incomplete: tuple[str, ...]  # the tables, beside entries, that had parts missing
    backup: dt.datetime | None = None
    set_aside: str | None = None
    kept_export: str | None = None  # which has been left alone, since it may hold more

    @property
    def entries(self) -> int:
        """How many entries the recovered store has."""
        return self.salvaged + self.reworded + self.restored

    @property
    def complete(self) -> bool:
        """Whether everything was saved whole from the damaged file itself."""
        return (self.lost, self.reworded, self.restored, self.incomplete) == (0, 0, 0, ())

    def lines(self) -> list[str]:
        """Describe the recovery to the user, a line for each thing that applies."""
        names = lookup("doctor.tables")
        parts = sorted({names.get(table, table.replace("_", " ")) for table in self.incomplete})
        told = {
            "entries": (True, self.entries),
            "restored": (self.restored, self.restored),
            "reworded": (self.reworded, self.reworded),
            "none_lost": (self.lost == 0, 0),
            "lost": (self.lost, self.lost or 0),
            "since_backup" if self.backup else "no_backup": (self.lost is None, 0),
            "incomplete": (parts and self.lost is not None, 0),
            "kept_export": (self.kept_export, 0),
            "set_aside": (self.set_aside, 0),
        }
        slots = {
            "when": self.backup and f"{self.backup:%Y-%m-%d %H:%M}",
            "parts": ", ".join(parts),
            "export": self.kept_export,
            "folder": self.set_aside,
        }
        return [
            say(f"doctor.recovered.{key}", entries=amount(count, "entry"), **slots)
            for key, (applies, count) in told.items()
            if applies
        ]
