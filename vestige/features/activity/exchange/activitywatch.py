"""Reading ActivityWatch's buckets and events, and its export: `{"buckets": {id: bucket}}`."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from sys import intern
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Raw, Struct

from vestige.core.errors import Refused
from vestige.core.exports import ACTIVITY_FILE
from vestige.exchange.bundle import Bundle, BundleFile, Unreadable
from vestige.features.activity.rules.inputs import (
    EventStream,
    RawEvent,
    RawEvents,
    days_touched,
    source_name,
)
from vestige.features.activity.rules.secrets import without_secrets
from vestige.features.activity.rules.state import ActivityExport
from vestige.features.activity.rules.stretches import DAY
from vestige.wording import say

T = TypeVar("T")

MOST_EVENTS = 3_000_000
LONGEST_TITLE = 300
LONGEST_READ = 5000  # a longer title would take too long to search for secrets
CHECK_EVERY = 200

_STREAMS = {
    "currentwindow": EventStream.WINDOW,
    "afkstatus": EventStream.AWAY,
    "os.hid.input": EventStream.HANDS,
}
_TIMES = 365 * DAY, 220 * 365 * DAY

Count = Annotated[int, Meta(ge=0, lt=2**31)]


class MalformedActivity(Exception):
    """ActivityWatch's data isn't as expected. The caller adds which file or server it was."""

    def __init__(self, key: str, /, **slots: object) -> None:
        super().__init__(say(f"activity.errors.{key}", **slots))


class Bucket(Struct, frozen=True):
    """One watcher's events on one computer, as ActivityWatch gives them."""

    type: str
    hostname: str | None = None
    events: Raw = Raw(b"[]")

    @property
    def stream(self) -> EventStream | None:
        """The kind of event that the bucket holds, or None if Vestige has no use for it.

        No watcher of ActivityWatch's own does OCR, so that one is known by the word.
        """
        kind = self.type.strip().lower()
        return _STREAMS.get(kind) or (EventStream.INNER if "ocr" in kind else None)


class _EventData(Struct, frozen=True, gc=False):
    """The fields of an event's `data` that any stream uses."""

    app: str | None = None
    title: str | None = None
    incognito: bool | None = None  # a private browser window
    status: str = ""
    presses: Count = 0
    clicks: Count = 0


class _WatcherEvent(Struct, frozen=True, gc=False):
    """An event as ActivityWatch writes it."""

    timestamp: dt.datetime
    data: _EventData
    duration: Annotated[float, Meta(le=366 * DAY)] = 0


_decode_event = msgspec.json.Decoder(_WatcherEvent, strict=False).decode


class EventsByDay:
    """Collects events, each under the days that it touches. `check` may raise, to stop."""

    def __init__(self, check: Callable[[], None]) -> None:
        self.days: dict[int, RawEvents] = defaultdict(lambda: defaultdict(list))
        self.events, self.has_windows = 0, False
        self.faults, self.first_fault, self._bad = 0, "", set[int]()
        self._check, self._room = check, MOST_EVENTS

    @property
    def skipped(self) -> int:
        """How many events were malformed. `faults` counts one each time that a page has it."""
        return len(self._bad)

    def read(self, name: str, stream: EventStream, events: bytes | Raw) -> Iterator[RawEvent]:
        """Decode a bucket's JSON list of events, and yield them. A bad one is counted and skipped.

        One at a time takes a third of the memory, and lets a failure name its place.
        """
        unread = decode_bucket(events, list[Raw], name)[::-1]
        for number in range(1, len(unread) + 1):
            if number % CHECK_EVERY == 0:
                self._check()
            try:
                yield _to_raw_event(stream, _decode_event(raw := unread.pop()))
            except (msgspec.DecodeError, UnicodeDecodeError, MalformedActivity) as error:
                self.faults += 1
                self._bad.add(hash((name, bytes(raw))))
                self.first_fault = self.first_fault or say(
                    "activity.errors.bad_event", bucket=name, number=number, reason=error
                )

    def add(self, bucket: Bucket, stream: EventStream, events: Iterable[RawEvent]) -> None:
        """File a bucket's events under their days, and raise once there are too many."""
        name = source_name(stream, (bucket.hostname or "").strip().lower())
        for event in events:
            self.events += 1
            self.has_windows |= stream is EventStream.WINDOW
            for number in days_touched(event):
                self.days[number][name].append(event)
                self._room -= 1
            if self._room < 0:
                raise MalformedActivity("too_many", limit=MOST_EVENTS)


def read_export(path: Path, check: Callable[[], None]) -> EventsByDay | ActivityExport:
    """Read an ActivityWatch export, a folder or zip of them, or a Vestige export's activity.

    Malformed events are counted and skipped. A file that is malformed as a whole is refused, as is
    an export with no usable event. `check` is called now and then, and may raise to stop.
    """
    harvest, name = EventsByDay(check), str(path)
    with Bundle(path) as bundle:
        try:
            files = [
                file for file in bundle.files.values() if bundle.lone or file.suffix == ".json"
            ]
            for file in files:
                if file.path.name == ACTIVITY_FILE and "days" in file.fields:
                    return _decode_activity_export(file)
            for file in files:
                name = str(path) if bundle.lone else f"{file.name} in {path}"
                _read_buckets(file, harvest)
            if not harvest.events:
                raise MalformedActivity(
                    "none_usable" if harvest.skipped else "no_events", fault=harvest.first_fault
                )
        except (MalformedActivity, Unreadable, msgspec.DecodeError) as error:
            reason = str(error).rstrip(".")
            raise Refused("activity.errors.bad_export", file=name, reason=reason) from None
    return harvest


def decode_bucket(json: bytes | Raw, kind: type[T], bucket: str) -> T:
    """Decode some of a bucket's JSON, or raise `MalformedActivity` naming the bucket."""
    try:
        return msgspec.json.decode(json, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise MalformedActivity("bad_bucket", bucket=bucket, reason=error) from None


def _read_buckets(file: BundleFile, harvest: EventsByDay) -> None:
    """Add the events of every usable bucket in one exported file."""
    whole = file.json_object()
    if "buckets" in whole:
        buckets = decode_bucket(whole["buckets"], dict[str, Raw], "buckets")
    elif whole.keys() >= {"type", "events"}:  # one bucket, taken out of an export
        buckets = {file.name: Raw(msgspec.json.encode(whole))}
    else:
        raise MalformedActivity("not_export")
    for name, raw in buckets.items():
        bucket = decode_bucket(raw, Bucket, name)
        if stream := bucket.stream:
            harvest.add(bucket, stream, harvest.read(name, stream, bucket.events))
        elif name.startswith("aw-watcher-window_"):
            raise MalformedActivity("bad_type", bucket=name, type=bucket.type)


def _to_raw_event(stream: EventStream, event: _WatcherEvent) -> RawEvent:
    """Return one of ActivityWatch's events in our form, or raise `MalformedActivity`.

    A title loses its secrets and, if long, its middle; a private or enormous one is left empty.
    Times are to the millisecond, as the Python server keeps them. With no offset they are UTC.
    """
    at, data = event.timestamp, event.data
    start = round((at if at.tzinfo else at.replace(tzinfo=dt.UTC)).timestamp(), 3)
    end = round(start + max(event.duration, 0), 3)  # a clock that was set back leaves negative ones
    if not _TIMES[0] <= start <= end < _TIMES[1]:
        raise MalformedActivity("bad_time")
    if stream is EventStream.HANDS:
        return RawEvent(start, end, keys=data.presses, clicks=data.clicks)
    if stream is EventStream.AWAY:
        if (status := data.status.strip().lower()) not in ("afk", "not-afk"):
            raise MalformedActivity("bad_status")
        return RawEvent(start, end, away=status == "afk")
    if stream is EventStream.WINDOW and data.app is None and data.title is None:
        raise MalformedActivity("no_window")
    app, title = (data.app or "").strip()[:LONGEST_TITLE], (data.title or "").strip()
    if data.incognito or len(title) > LONGEST_READ:
        title = ""
    title = without_secrets(title)  # before it is cut, which could part a secret from its name
    if len(title) > LONGEST_TITLE:  # both ends of a title tell something
        title = f"{title[: LONGEST_TITLE // 2]}…{title[-LONGEST_TITLE // 2 :]}"
    return RawEvent(start, end, intern(app), intern(title))


def _decode_activity_export(file: BundleFile) -> ActivityExport:
    """Decode and return the activity file of a Vestige export.

    Raises MalformedActivity if a stretch or segment is empty or lies outside its day, or if a day's
    stretches overlap or are out of order. The order of the days themselves isn't checked.
    """
    carried = msgspec.json.decode(file.content, type=ActivityExport)
    for day in carried.days:
        for spans in (day.stretches, day.segments):
            if not all(
                day.number * DAY <= s.start < s.end <= (day.number + 1) * DAY for s in spans
            ):
                raise MalformedActivity("bad_days")
        if any(one.end > other.start for one, other in pairwise(day.stretches)):
            raise MalformedActivity("bad_days")
    return carried
