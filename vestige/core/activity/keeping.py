"""What is kept beside the days: the consent, and all that the user has told or taught."""

import datetime as dt

from msgspec import Struct
from msgspec.structs import replace

from vestige.core.activity.modes import Modes
from vestige.core.activity.stretches import Day, Span
from vestige.core.errors import Refused

FORMAT = "vestige.activity"


class Kept(Struct, frozen=True):
    consented: dt.datetime
    modes: Modes = Modes()
    noise: tuple[Span, ...] = ()  # in the order of their marking
    synced: dict[str, float] = {}  # by bucket, the start of the last event fetched
    unlearned: bool = False  # there are segments that the modes haven't been checked against
    titles_cleaned: bool = False  # releases before 0.3.0 stored titles with their secrets

    def with_noise(self, span: Span) -> "Kept":
        if span.length <= 0:
            raise Refused("activity.errors.bad_range")
        return replace(self, noise=(*(each for each in self.noise if each != span), span))

    def without_noise(self, span: Span | None) -> "Kept":
        """Less the marks that touch `span`; with none, less the latest."""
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

    def with_carried(self, carried: "Carried") -> "Kept":
        modes = self.modes if self.modes.learned else carried.modes
        modes = replace(modes, names=carried.modes.names | self.modes.names)
        return replace(self, modes=modes, noise=tuple(dict.fromkeys(carried.noise + self.noise)))


class Carried(Struct, frozen=True):
    """What an export takes to another machine. Never the consent, nor the raw inputs."""

    rules: str
    modes: Modes
    noise: tuple[Span, ...]
    days: list[Day]
    format: str = FORMAT
