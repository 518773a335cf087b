"""What is stored beside the days of activity, and what an export carries of it all."""

import datetime as dt

from msgspec import Struct
from msgspec.structs import replace

from vestige.core.errors import Refused
from vestige.features.activity.rules.modes import Modes
from vestige.features.activity.rules.stretches import ActivityDay, TimeSpan

FORMAT = "vestige.activity"


class ActivityState(Struct, frozen=True):
    """The user's consent, their modes, their noise marks and how far syncing has got."""

    consented: dt.datetime
    modes: Modes = Modes()
    noise: tuple[TimeSpan, ...] = ()  # in the order of their marking
    synced: dict[str, float] = {}  # by bucket, the start of the last event fetched
    unlearned: bool = False  # there are segments that the modes haven't been checked against
    titles_cleaned: bool = False  # releases before 0.3.0 stored titles with their secrets

    def with_noise(self, span: TimeSpan) -> "ActivityState":
        """Return the state with a span marked as noise, to be left out of modes and patterns."""
        if span.length <= 0:
            raise Refused("activity.errors.bad_range")
        return replace(self, noise=(*(each for each in self.noise if each != span), span))

    def without_noise(self, span: TimeSpan | None) -> "ActivityState":
        """Return the state without the noise marks that overlap `span`; with None, the last made.

        It refuses if there is no such mark.
        """
        left = self.noise[:-1]
        if span:
            left = tuple(
                each
                for each in self.noise
                if not each.overlap(span.start, max(span.end, span.start + 1))
            )
        if left == self.noise:
            raise Refused(f"activity.errors.{'not_noise' if span else 'no_noise'}")
        return replace(self, noise=left)

    def with_export(self, export: "ActivityExport") -> "ActivityState":
        """Return the state with an export's modes and noise marks merged in. What is here wins."""
        modes = self.modes if self.modes.learned else export.modes
        modes = replace(modes, names=export.modes.names | self.modes.names)
        return replace(self, modes=modes, noise=tuple(dict.fromkeys(export.noise + self.noise)))


class ActivityExport(Struct, frozen=True):
    """The activity in an export. It never holds the consent, nor the raw events."""

    rules: str
    modes: Modes
    noise: tuple[TimeSpan, ...]
    days: list[ActivityDay]
    format: str = FORMAT
