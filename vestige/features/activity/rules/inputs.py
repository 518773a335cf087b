"""Raw events from ActivityWatch, filed by day and by source, and how they are merged."""

from collections import defaultdict
from enum import StrEnum

from msgspec import Struct

from vestige.features.activity.rules.stretches import DAY, EventRange

KEPT_DAYS = 30
KEPT_ROWS = 500_000
BATCH_ROWS, BATCH_SECONDS = 10, 5  # whole days gather until either is reached


class EventStream(StrEnum):
    """The kinds of event that ActivityWatch's watchers send."""

    WINDOW = "window"
    AWAY = "away"
    HANDS = "hands"  # how many keys and clicks, and never which
    INNER = "inner"  # the window inside a remote desktop, as an OCR watcher read it


class RawEvent(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """One event from a watcher. Each stream sets only its own fields."""

    start: float
    end: float
    app: str = ""
    title: str = ""
    away: bool = False
    keys: int = 0
    clicks: int = 0


RawEvents = dict[str, list[RawEvent]]  # by source


def source_name(stream: EventStream, hostname: str) -> str:
    """Return the name under which one computer's events of one stream are filed."""
    return f"{stream}@{hostname}"


def events_beside_windows(inputs: RawEvents, stream: EventStream, hostname: str) -> list[RawEvent]:
    """Return the events of a stream that go with one computer's windows, in order.

    A watcher files them under the name that the computer had when it started. So "desk.local" is
    "desk", and windows with no such events take those of a name that has no windows.
    """
    others = {name.partition("@")[2] for name in inputs if name.startswith(f"{stream}@")}
    hostnames = {other for other in others if other.split(".")[0] == hostname.split(".")[0]}
    if hostname[:1].isdigit():  # an address, whose first part says nothing
        hostnames &= {hostname}
    hostnames = hostnames or {
        h for h in others if not inputs.get(source_name(EventStream.WINDOW, h))
    }
    events = (event for other in sorted(hostnames) for event in inputs[source_name(stream, other)])
    return sorted(events, key=lambda event: event.start)


def days_touched(event: RawEvent) -> range:
    """Return the numbers of the UTC days that an event touches."""
    return range(int(event.start // DAY), int(max(event.start, event.end - 0.001) // DAY) + 1)


def merge_events(*groups: RawEvents) -> RawEvents:
    """Merge groups of events, so that each source has each event once, in order.

    ActivityWatch lengthens an event for as long as it goes on, so the longest copy is kept.
    """
    found: dict[str, dict[tuple[float, str, str, bool], RawEvent]] = defaultdict(dict)
    for inputs in groups:
        for name, events in inputs.items():
            known = found[name]
            for event in events:
                key = event.start, event.app, event.title, event.away
                if known.setdefault(key, event).end < event.end:
                    known[key] = event
    return {name: [found[name][key] for key in sorted(found[name])] for name in sorted(found)}


def range_of_events(events: list[RawEvent]) -> EventRange:
    """Return the range of time that some events cover. They must be in order."""
    return EventRange(events[0].start, events[-1].start, max([event.end for event in events]))


def count_events(inputs: RawEvents) -> int:
    """Return how many events there are, from all sources."""
    return sum(map(len, inputs.values()))
