"""Calls about computer activity. Most are refused without both the consent and the setting."""

import datetime as dt

from msgspec import Struct, structs

from vestige.api.call import Call
from vestige.api.events import Event
from vestige.core.activity.context import Shown
from vestige.core.activity.modes import Kind, State
from vestige.core.entries import Entry
from vestige.core.moments import short_date
from vestige.wording import say

PORT = 5600  # ActivityWatch's own default


class ActivityChanged(Event, frozen=True):
    pass


class Period(Struct, frozen=True):
    start: dt.datetime
    end: dt.datetime

    def said(self, today: dt.date) -> str:
        first, last = (
            f"{short_date(at.date(), today)} {at:%H:%M}" for at in (self.start, self.end)
        )
        return say("patterns.span", first=first, last=last)


class ActivityStatus(Struct, frozen=True):
    consented: dt.datetime | None
    switched_on: bool
    can_sync: bool
    known: Period | None = None  # from the first stretch to the last
    current: str | None = None  # the name of the mode of the last five minutes

    @property
    def on(self) -> bool:
        return self.switched_on and self.consented is not None


class Taken(Struct, frozen=True):
    added: int  # events
    duplicates: int
    stretches: int  # how many more there are
    days: int  # that changed

    @property
    def line(self) -> str:
        restored = self.days and not (self.added or self.duplicates)
        return say(f"activity.cli.{'restored' if restored else 'taken'}", **structs.asdict(self))


class ListedMode(Struct, frozen=True):
    id: str
    name: str
    kind: Kind
    state: State
    samples: int
    last_seen: dt.datetime | None
    current: bool
    centroid: dict[str, float]


class Timeline(Struct, frozen=True):
    """One local day, oldest first. A stretch may begin before it, or end after it."""

    date: dt.date
    stretches: list[Shown]
    entries: list[Entry]
    seconds: int  # of activity within the day
    earlier: dt.date | None  # the nearest days with a stretch
    later: dt.date | None


class GetActivity(Call[ActivityStatus], frozen=True):
    pass


class Consent(Call[ActivityStatus], frozen=True):
    pass


class Withdraw(Call[None], frozen=True):
    """Erase the activity and all that was made from it, so that no file holds any."""


class ImportActivity(Call[Taken], frozen=True):
    path: str


class SyncActivity(Call[Taken], frozen=True):
    """What is new since the last sync, or with `since`, all from that date on."""

    port: int = PORT
    since: str | None = None


class FollowActivity(Call[None], frozen=True):
    """Sync every minute, until the call is cancelled or a sync fails."""

    port: int = PORT


class ListStretches(Call[list[Shown]], frozen=True):
    since: str | None = None
    until: str | None = None


class GetTimeline(Call[Timeline], frozen=True):
    """With no date, of the latest day that has a stretch."""

    date: str | None = None


class GetStretchBefore(Call[Shown | None], frozen=True):
    """On the entry's own clock. None if it isn't known, or activity is off."""

    entry: str


class ListModes(Call[list[ListedMode]], frozen=True):
    relearn: bool = False


class RenameMode(Call[ListedMode], frozen=True):
    mode: str
    name: str


class ListNoise(Call[list[Period]], frozen=True):
    pass


class MarkNoise(Call[Period], frozen=True):
    """A date alone means the whole of that day."""

    start: str
    end: str


class UnmarkNoise(Call[list[Period]], frozen=True):
    """The marks that overlap a time; with none given, the latest mark."""

    start: str | None = None
    end: str | None = None


class GetTitleRules(Call[str], frozen=True):
    pass


class SetTitleRules(Call[None], frozen=True):
    """From a TOML file. With no path, only the built-in rules are left."""

    path: str | None
