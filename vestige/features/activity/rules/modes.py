"""Modes: the kinds of time that someone has at the computer, and which one a moment is in."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from math import dist

from msgspec import Struct
from msgspec.structs import replace

from vestige.core.errors import Refused
from vestige.core.words import kebab
from vestige.features.activity.rules.stretches import DAY, Instant, Segment, Traits, mean_traits
from vestige.wording import say

FIT = 0.45  # further than this from a centroid is no fit
INACTIVE_AFTER = 14 * DAY
ARCHIVED_AFTER = INACTIVE_AFTER + 30 * DAY
CURRENT_SECONDS = 300
LONGEST_NAME = 40


class ModeKind(StrEnum):
    """The five preset modes. A learned mode is of the kind that it is nearest to."""

    DEEP_FOCUS = "deep-focus"
    MEETINGS = "meetings"
    MESSAGES = "messages"
    BROWSING = "browsing"
    SWITCHING = "switching"


class ModeState(StrEnum):
    """Whether a mode is a preset, or else how lately it has been seen."""

    PRESET = "preset"
    ACTIVE = "active"
    INACTIVE = "inactive"
    ARCHIVED = "archived"


class Mode(Struct, frozen=True):
    """One kind of time that the user spends at the computer, such as deep focus.

    The first learned mode of a kind takes its preset's id, and with it its name and patterns.
    """

    id: str
    kind: ModeKind
    centroid: Traits
    name: str = ""
    samples: int = 0
    last_seen: Instant = 0
    shelved: bool = False  # inactive before its time: learned anew without it, or an eighth

    def state(self, now: float) -> ModeState:
        """Return whether the mode is a preset, active, inactive or archived at this time."""
        if not self.samples:
            return ModeState.PRESET
        if now - self.last_seen >= ARCHIVED_AFTER:
            return ModeState.ARCHIVED
        resting = self.shelved or now - self.last_seen >= INACTIVE_AFTER
        return ModeState.INACTIVE if resting else ModeState.ACTIVE


PRESETS = tuple(
    Mode(kind.value, kind, centroid)
    for kind, centroid in (
        (ModeKind.DEEP_FOCUS, (0.55, 0.25, 0.85, 0.1, 0.05)),
        (ModeKind.MEETINGS, (0.2, 0.2, 0.0, 0.1, 0.9)),
        (ModeKind.MESSAGES, (0.6, 0.45, 0.0, 0.9, 0.9)),
        (ModeKind.BROWSING, (0.2, 0.35, 0.05, 0.4, 0.05)),
        (ModeKind.SWITCHING, (0.55, 0.85, 0.35, 0.5, 0.35)),
        (
            ModeKind.DEEP_FOCUS,
            (0.85, 0.25, 0.0, 0.9, 0.05),
        ),  # in words, as the first is in building
    )
)


def nearest_mode(modes: Iterable[Mode], traits: Traits) -> Mode:
    """Return the mode whose centroid is nearest to these traits."""
    return min(modes, key=lambda mode: dist(mode.centroid, traits))


class Modes(Struct, frozen=True):
    """The user's learned modes, the names that they gave them, and when they were learned."""

    learned: tuple[Mode, ...] = ()
    names: dict[str, str] = {}  # the user's, by id
    learned_at: float = 0
    anew_at: float = 0  # misfit counts from here
    segments: int = 0  # how many they were learned from

    def is_due(self, now: float) -> bool:
        """Return whether a day has passed since the modes were last learned."""
        return abs(now - self.learned_at) >= DAY

    def of(self, traits: Traits, when: float) -> Mode:
        """Return the mode that some traits belonged to at a time.

        It is the nearest learned one within `FIT` that is neither shelved nor was archived then, or
        else the nearest preset.
        """
        fitting = [
            mode
            for mode in self.learned
            if not mode.shelved
            and mode.state(when) is not ModeState.ARCHIVED
            and dist(mode.centroid, traits) <= FIT
        ]
        return nearest_mode(fitting or PRESETS, traits)

    def current(self, segments: Sequence[Segment], now: float) -> Mode | None:
        """Return the mode of the last five minutes, or None if no activity is known in them."""
        recent = [(s.traits, t) for s in segments if (t := s.overlap(now - CURRENT_SECONDS, now))]
        return self.of(mean_traits(recent), now) if recent else None

    def name(self, mode_id: str) -> str:
        """Return a mode's name: the user's, or else the learned one, or else its preset's."""
        given = (mode.name for mode in self.learned if mode.id == mode_id)
        preset = say(f"activity.kinds.{mode_id}") if mode_id in set(ModeKind) else mode_id
        return self.names.get(mode_id) or next(given, "") or preset

    def names_by_id(self) -> dict[str, str]:
        """Return the name of each mode that was learned or that the user has named."""
        return {id_: self.name(id_) for id_ in (*self.names, *(mode.id for mode in self.learned))}

    def listed(self) -> list[Mode]:
        """Return the learned modes, the commonest first; or the presets, until some are learned."""
        return sorted(self.learned, key=lambda mode: -mode.samples) or list(
            PRESETS[: len(ModeKind)]
        )

    def find(self, text: str) -> Mode:
        """Return the mode with this name or id, or refuse."""
        modes = (*self.learned, *PRESETS)
        sought = text.strip().casefold()
        named = [mode for mode in modes if self.name(mode.id).casefold() == sought]
        for mode in named + [mode for mode in modes if mode.id == kebab(text)]:
            return mode
        raise Refused("activity.errors.unknown_mode", text=text)

    def renamed(self, mode: Mode, name: str) -> "Modes":
        """Return the modes with one renamed. An empty name brings back Vestige's own.

        A name that is too long, unprintable or another mode's is refused.
        """
        name = " ".join(name.split())
        if len(name) > LONGEST_NAME or not name.replace("\u200d", "").isprintable():
            raise Refused("activity.errors.bad_name", limit=LONGEST_NAME)
        others = (self.name(other.id) for other in (*self.learned, *PRESETS) if other.id != mode.id)
        if name.casefold() in map(str.casefold, others):
            raise Refused("activity.errors.name_taken", name=name)
        names = self.names | {mode.id: name}
        return replace(self, names={id_: given for id_, given in names.items() if given})
