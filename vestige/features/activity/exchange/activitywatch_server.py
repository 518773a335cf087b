"""Fetching from ActivityWatch's server, on this computer and nowhere else.

`http.client` follows no redirect and reads no proxy setting, and the address is fixed.
"""

import datetime as dt
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from math import inf
from urllib.parse import quote, urlencode

from msgspec import Raw

from vestige.core.errors import Refused
from vestige.features.activity.exchange.activitywatch import (
    Bucket,
    EventsByDay,
    MalformedActivity,
    decode_bucket,
)
from vestige.features.activity.rules.inputs import EventStream, RawEvent

LOOPBACK = "127.0.0.1"
PAGE = 5000
TICK = 0.002  # the Python server rounds a range to milliseconds
PATIENCE = 30
MOST_BYTES = 200_000_000


def fetch_events(
    port: int, starts: Mapping[str, float], default: float, check: Callable[[], None]
) -> tuple[EventsByDay, dict[str, float]]:
    """Fetch each bucket's events from after its time in `starts`, or after `default`.

    Returns them, and the start of the last one in each bucket.
    """
    harvest, latest = EventsByDay(check), dict[str, float]()
    try:
        listed = decode_bucket(_get(port, ""), dict[str, Raw], "buckets")
        buckets = {name: decode_bucket(raw, Bucket, name) for name, raw in listed.items()}
        if not any(bucket.stream is EventStream.WINDOW for bucket in buckets.values()):
            raise MalformedActivity("no_windows")
        for name, bucket in buckets.items():
            if stream := bucket.stream:
                for page in _pages(port, name, stream, starts.get(name, default), harvest):
                    check()
                    harvest.add(bucket, stream, page)
                    latest.setdefault(name, page[0].start)
    except ConnectionRefusedError:
        raise Refused("activity.errors.not_running", port=port) from None
    except (MalformedActivity, OSError) as error:
        raise Refused("activity.errors.bad_answer", port=port, reason=error) from None
    return harvest, latest


def _pages(
    port: int, name: str, stream: EventStream, start: float, harvest: EventsByDay
) -> Iterator[list[RawEvent]]:
    """Yield one bucket's events after `start`, a page at a time, the newest first.

    The server has no offset, and cuts events at the range's ends. So each page ends well inside the
    one before, and an event cut at the start is left out.
    """
    end, limit, seen = inf, PAGE, set[tuple[float, str, str]]()
    while True:
        query = {"start": _iso_time(start), "limit": limit}
        query |= {"end": _iso_time(end)} if end < inf else {}
        body = _get(port, f"{quote(name, safe='')}/events?{urlencode(query)}")
        events = list(harvest.read(name, stream, body))
        uncut = (event for event in events if event.start > start + TICK)
        fresh = [event for event in uncut if (event.start, event.app, event.title) not in seen]
        if any(event.end > end - TICK for event in fresh):  # one overlaps so many that it was cut
            end, limit = inf, 2 * limit
            continue
        if fresh:
            yield fresh
        if len(events) != limit:
            return
        seen.update((event.start, event.app, event.title) for event in fresh)
        end, limit = events[-limit // 10].start, limit if fresh else 2 * limit


def _get(port: int, path: str) -> bytes:
    """Return the body of a GET under the local server's `/api/0/buckets/`."""
    with closing(HTTPConnection(LOOPBACK, port, timeout=PATIENCE)) as connection:
        try:
            connection.request("GET", f"/api/0/buckets/{path}")
            response = connection.getresponse()
            if response.status != 200:
                raise MalformedActivity("status", status=response.status)
            return response.read(MOST_BYTES)
        except HTTPException:
            raise MalformedActivity("not_http") from None


def _iso_time(instant: float) -> str:
    """Return an instant as ISO 8601 in UTC, to the millisecond."""
    return dt.datetime.fromtimestamp(instant, dt.UTC).isoformat(timespec="milliseconds")
