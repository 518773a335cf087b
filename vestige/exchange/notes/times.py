"""Splitting a daily note at the headings, bullets and lines that open with a time of day."""

import datetime as dt
import re
import textwrap
from collections.abc import Sequence

from msgspec import Struct

from vestige.core.errors import Refused
from vestige.exchange.dates import CLOCK, parse_time

EARLIEST_PLAIN_HOUR = 5  # "3:15" with no other sign is as likely the afternoon

_TIMED = re.compile(
    rf"(?P<indent>[ \t]*+)(?P<bullet>[-*+] ++)?(?P<level>#{{1,6}})? *[*_\[(=`]*"
    rf"(?:(?P<date>\d{{4}}-\d\d-\d\d)[ T])?(?P<clock>{CLOCK})"
    r"(?:(?<=\d)h\b)?(?::?[*_\])=`]+)?(?:\s*[-–—:|,](?=\s|$))?(?:\s+|$)"
    # A range is a plan, and "5:30 hours" is a length.
    r"(?!(?:[-–—] *|to |until )?\d\d?[:.]\d\d|(?:hours?|hrs?|h|min(?:ute)?s?|of|pace)\b)",
    re.IGNORECASE,
)
_HEADING = re.compile(r"[ \t]*(?:- )?(#{1,6}) ")


class TimedPassage(Struct):
    """The lines of a note that belong to one time."""

    time: dt.time
    stamp: str  # the time as written
    lines: list[str]

    @property
    def text(self) -> str:
        """Its lines, without the indent that they had under its bullet."""
        first, *others = self.lines
        return f"{first}\n{textwrap.dedent(chr(10).join(others))}".strip()


def split_by_time(text: str, day: dt.date) -> tuple[str, list[TimedPassage]]:
    """Return the part of a note that has no time, and a passage for each time that it gives."""
    lines = text.split("\n")
    openings = _openings(lines, day)
    rest, passages = list[str](), list[TimedPassage]()
    current: re.Match[str] | None = None
    for number, line in enumerate(lines):
        if number in openings:
            current, time = openings[number]
            passages.append(TimedPassage(time, current["clock"], [line[current.end() :]]))
        elif current and _continues(current, line, passages[-1].lines):
            passages[-1].lines.append(line)
        else:
            current = None
            rest.append(line)
    return "\n".join(rest).strip(), passages


def _openings(lines: Sequence[str], day: dt.date) -> dict[int, tuple[re.Match[str], dt.time]]:
    """Return the lines that open with a time, by number, except in code or dated another day.

    A time such as "3:15" is left out unless the note shows that it keeps a 24-hour clock.
    """
    found, fenced = dict[int, tuple[re.Match[str], dt.time]](), False
    for number, line in enumerate(lines):
        fenced ^= line.lstrip(" \t-").startswith("```")
        if not fenced and (match := _TIMED.match(line)) and match["date"] in (None, f"{day}"):
            # "5pm is too late" is a sentence, unless it is set apart.
            apart = match["bullet"] or match["level"] or match["minute"]
            try:
                found |= {number: (match, parse_time(match["clock"]))} if apart else {}
            except Refused:
                continue
    if any(time.hour > 12 and not match["half"] for match, time in found.values()):
        return found
    latest = max((n for n, (match, _) in found.items() if len(match["hour"]) == 2), default=-1)
    return {
        number: (match, time)
        for number, (match, time) in found.items()
        if match["half"]
        or len(match["hour"]) == 2
        or (time.hour >= EARLIEST_PLAIN_HOUR and number < latest)
    }


def _continues(opening: re.Match[str], line: str, so_far: Sequence[str]) -> bool:
    """Whether a line belongs under the heading, bullet or plain line that gave a time."""
    if opening["bullet"]:
        indent = len(line) - len(line.lstrip())
        wrapped = bool(so_far[-1].strip()) and line[:1].isalnum()
        return not line.strip() or wrapped or indent > len(opening["indent"])
    heading = _HEADING.match(line)
    return not heading or (bool(opening["level"]) and len(heading[1]) > len(opening["level"]))
