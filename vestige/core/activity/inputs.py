"""Raw inputs: the source's events, filed by day, and telling the new from the known."""

from collections import defaultdict
from enum import StrEnum

from msgspec import Struct

from vestige.core.activity.stretches import DAY, Reach

KEPT_DAYS = 30
KEPT_ROWS = 500_000
BATCH_ROWS, BATCH_SECONDS = 10, 5  # whole days gather until either is reached


class Stream(StrEnum):
    WINDOW = "window"
    AWAY = "away"
    HANDS = "hands"  # how many keys and clicks, and never which
    INNER = "inner"  # the window inside a remote desktop, as an OCR watcher read it


class Input(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """One event. Each stream sets only its own fields."""

    start: float
    end: float
    app: str = ""
    title: str = ""
    away: bool = False
    keys: int = 0
    clicks: int = 0


Inputs = dict[str, list[Input]]  # by source


def source(stream: Stream, host: str) -> str:
    return f"{stream}@{host}"


def days_of(event: Input) -> range:
    return range(int(event.start // DAY), int(max(event.start, event.end - 0.001) // DAY) + 1)


def merged(*groups: Inputs) -> Inputs:
    """In order, and each event once. The source lengthens an event for as long as it goes on."""
    found: dict[str, dict[tuple[float, str, str, bool], Input]] = defaultdict(dict)
    for inputs in groups:
        for name, events in inputs.items():
            known = found[name]
            for event in events:
                key = event.start, event.app, event.title, event.away
                if known.setdefault(key, event).end < event.end:
                    known[key] = event
    return {name: [found[name][key] for key in sorted(found[name])] for name in sorted(found)}


def reach(events: list[Input]) -> Reach:
    """Of some events in order."""
    return Reach(events[0].start, events[-1].start, max([event.end for event in events]))


def count_events(inputs: Inputs) -> int:
    return sum(map(len, inputs.values()))
