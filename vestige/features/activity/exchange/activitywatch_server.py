"""Fetching from ActivityWatch's server, on this computer and nowhere else.

`http.client` follows no redirect and reads no proxy setting, and the address is fixed.
"""

import datetime as dt
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from functools import partial
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from math import inf
from urllib.parse import quote, urlencode

from msgspec import Raw

from vestige.core.errors import Refused
from vestige.exchange.bundle import mended_json
from vestige.features.activity.exchange.activitywatch import (
    Bucket,
    EventsByDay,
    MalformedActivity,
    decode_bucket,
)
from vestige.features.activity.rules.inputs import EventStream, RawEvent
from vestige.wording import say

LOOPBACK = "127.0.0.1"
PAGE = 5000
TICK = 0.002  # the Python server rounds a range to milliseconds
PATIENCE = 30
MOST_BYTES = 200_000_000


class ServerDown(Refused):
    """Raised when ActivityWatch can't answer just now, as when it is restarting."""


def fetch_events(
    port: int,
    key: str | None,
    starts: Mapping[str, float],
    default: float,
    now: float,
    check: Callable[[], None],
) -> tuple[EventsByDay, dict[str, float]]:
    """Fetch each usable bucket's events from after its time in `starts`, or after `default`.

    Returns them, and the start of the last one in each bucket that isn't dated after `now`. Raises
    `ServerDown` if the server can't answer, and refuses a bad answer or one with no window bucket.
    """
    harvest, latest = EventsByDay(check), dict[str, float]()
    get = partial(_get, port, (key or "").strip())
    try:
        listed = decode_bucket(get(""), dict[str, Raw], "buckets")
        buckets = {name: decode_bucket(raw, Bucket, name) for name, raw in listed.items()}
        if not any(bucket.stream is EventStream.WINDOW for bucket in buckets.values()):
            raise MalformedActivity("no_windows")
        for name, bucket in buckets.items():
            if stream := bucket.stream:
                for page in _pages(get, name, stream, starts.get(name, default), harvest):
                    check()
                    harvest.add(bucket, stream, page)
                    if past := [event.start for event in page if event.start <= now]:
                        latest.setdefault(name, past[0])
    except ConnectionRefusedError:
        raise ServerDown("activity.errors.not_running", port=port) from None
    except OSError as error:
        raise ServerDown("activity.errors.bad_answer", port=port, reason=error) from None
    except MalformedActivity as error:
        raise Refused("activity.errors.bad_answer", port=port, reason=error) from None
    return harvest, latest


def _pages(
    get: Callable[[str], bytes], name: str, stream: EventStream, start: float, harvest: EventsByDay
) -> Iterator[list[RawEvent]]:
    """Yield one bucket's events after `start`, a page at a time, the newest first.

    The server has no offset, and cuts events at the range's ends. So each page ends well inside the
    one before, and an event cut at the start is left out.
    """
    end, limit, seen = inf, PAGE, set[tuple[float, str, str]]()
    while True:
        query = {"start": _iso_time(start), "limit": limit}
        query |= {"end": _iso_time(end)} if end < inf else {}
        body = get(f"{quote(name, safe='')}/events?{urlencode(query)}")
        faults = harvest.faults
        events = list(harvest.read(name, stream, body))
        uncut = (event for event in events if event.start > start + TICK)
        fresh = [event for event in uncut if (event.start, event.app, event.title) not in seen]
        if any(event.end > end - TICK for event in fresh):  # one overlaps so many that it was cut
            end, limit = inf, 2 * limit
            continue
        if fresh:
            yield fresh
        if len(events) + harvest.faults - faults != limit:
            return
        seen.update((event.start, event.app, event.title) for event in fresh)
        end = events[-limit // 10 :][0].start if events else end
        limit = limit if fresh else 2 * limit


def _get(port: int, key: str, path: str) -> bytes:
    """Return the body of a GET under the local server's `/api/0/buckets/`, as mended JSON.

    A wrong or missing key is refused. A server error raises `ConnectionError`, and any other status
    but 200 raises `MalformedActivity`.
    """
    if not (key.isascii() and key.isprintable()):
        raise Refused("activity.errors.wrong_key", port=port)
    with closing(HTTPConnection(LOOPBACK, port, timeout=PATIENCE)) as connection:
        try:
            headers = {"Authorization": f"Bearer {key}"} if key else {}
            connection.request("GET", f"/api/0/buckets/{path}", headers=headers)
            response = connection.getresponse()
            if (status := response.status) == HTTPStatus.OK:
                return mended_json(response.read(MOST_BYTES))
        except HTTPException:
            raise ConnectionError(say("activity.errors.not_http")) from None
    if status == HTTPStatus.UNAUTHORIZED:
        raise Refused(f"activity.errors.{'wrong_key' if key else 'needs_key'}", port=port)
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        raise ConnectionError(say("activity.errors.server_error", status=status))
    raise MalformedActivity("status", status=status)


def _iso_time(instant: float) -> str:
    """Return an instant as ISO 8601 in UTC, to the millisecond."""
    return dt.datetime.fromtimestamp(instant, dt.UTC).isoformat(timespec="milliseconds")
