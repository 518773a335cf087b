"""Calls about computer activity. Most are refused without both the consent and the setting."""

import datetime as dt

from msgspec import Struct, structs

from vestige.api.call import Call
from vestige.api.events import Event
from vestige.core.entries import Entry
from vestige.core.moments import short_date
from vestige.features.activity.rules.context import StretchView
from vestige.features.activity.rules.modes import ModeKind, ModeState
from vestige.wording import say

PORT = 5600  # ActivityWatch's own default


class ActivityChanged(Event, frozen=True):
    """The stored activity, its modes or the consent have changed."""


class Period(Struct, frozen=True):
    """A span of time on the user's clock."""

    start: dt.datetime
    end: dt.datetime

    def said(self, today: dt.date) -> str:
        """Return the period in words, with the date and time of each end."""
        first, last = (
            f"{short_date(at.date(), today)} {at:%H:%M}" for at in (self.start, self.end)
        )
        return say("patterns.span", first=first, last=last)


class ActivityStatus(Struct, frozen=True):
    """Whether activity may be kept, how much is known, and the current mode."""

    consented: dt.datetime | None
    switched_on: bool
    can_sync: bool
    known: Period | None = None  # from the first stretch to the last
    current: str | None = None  # the name of the mode of the last five minutes

    @property
    def on(self) -> bool:
        """Whether there is both the consent and the setting."""
        return self.switched_on and self.consented is not None


class ActivityImportReport(Struct, frozen=True):
    """What an import or a sync of activity added."""

    added: int  # events
    duplicates: int
    stretches: int  # how many more there are
    days: int  # that changed
    skipped: int = 0  # malformed events
    first_fault: str | None = None  # where the first of them is, and what is wrong with it

    def out_of(self, events: int, skipped: int, first_fault: str) -> "ActivityImportReport":
        """Return the report with its skipped events, and as duplicates the `events` not added."""
        return structs.replace(
            self, duplicates=events - self.added, skipped=skipped, first_fault=first_fault or None
        )

    @property
    def line(self) -> str:
        """The report as a line for the user."""
        restored = self.days and not (self.added or self.duplicates)
        keys = ["restored" if restored else "taken", *["skipped"] * bool(self.skipped)]
        return " ".join(say(f"activity.cli.{key}", **structs.asdict(self)) for key in keys)


class ListedMode(Struct, frozen=True):
    """A mode as it is listed for the user."""

    id: str
    name: str
    kind: ModeKind
    state: ModeState
    samples: int
    last_seen: dt.datetime | None
    current: bool
    centroid: dict[str, float]


class DayTimeline(Struct, frozen=True):
    """One local day, oldest first. A stretch may begin before it, or end after it."""

    date: dt.date
    stretches: list[StretchView]
    entries: list[Entry]
    seconds: int  # of activity within the day
    earlier: dt.date | None  # the nearest days with a stretch
    later: dt.date | None


class GetActivity(Call[ActivityStatus], frozen=True):
    """Get the status of activity. This one needs no consent."""


class Consent(Call[ActivityStatus], frozen=True):
    """Record the user's consent to keeping their computer activity."""


class Withdraw(Call[None], frozen=True):
    """Withdraw consent, and erase the activity and all that was made from it from every file."""


class ImportActivity(Call[ActivityImportReport], frozen=True):
    """Import an ActivityWatch export, or the activity in one of Vestige's own."""

    path: str


class SyncActivity(Call[ActivityImportReport], frozen=True):
    """Fetch from ActivityWatch what is new since the last sync, or all from `since` on."""

    port: int = PORT
    since: str | None = None
    api_key: str | None = None  # never stored


class FollowActivity(Call[None], frozen=True):
    """Sync every minute, until the call is cancelled or a sync is refused."""

    port: int = PORT
    api_key: str | None = None


class ListStretches(Call[list[StretchView]], frozen=True):
    """List the stretches between two times, oldest first."""

    since: str | None = None
    until: str | None = None


class GetTimeline(Call[DayTimeline], frozen=True):
    """Get a day's stretches and entries; with no date, those of the latest day with a stretch."""

    date: str | None = None


class GetStretchBefore(Call[StretchView | None], frozen=True):
    """Get the stretch before an entry, on its own clock. None if unknown, or if activity is off."""

    entry: str


class ListModes(Call[list[ListedMode]], frozen=True):
    """List the modes, the commonest first. With `relearn`, learn them again first."""

    relearn: bool = False


class RenameMode(Call[ListedMode], frozen=True):
    """Give a mode, named by its id or its name, a name of the user's."""

    mode: str
    name: str


class ListNoise(Call[list[Period]], frozen=True):
    """List the periods that are marked as noise."""


class MarkNoise(Call[Period], frozen=True):
    """Leave a period out of the modes and patterns. A date alone means the whole of that day."""

    start: str
    end: str


class UnmarkNoise(Call[list[Period]], frozen=True):
    """Remove the noise marks that overlap a time; with none given, the latest mark."""

    start: str | None = None
    end: str | None = None


class GetTitleRules(Call[str], frozen=True):
    """Get the text of the user's own rules file, which is empty if they have none."""


class SetTitleRules(Call[None], frozen=True):
    """Use the rules in a TOML file. With no path, only the built-in rules are left."""

    path: str | None
