"""Dates and clock times as people and their apps write them, in any language that arrow knows."""

import datetime as dt
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, lru_cache

from arrow import locales
from arrow.parser import DateTimeParser
from msgspec import Struct

from vestige.core.errors import Refused
from vestige.core.imports import DateOrder
from vestige.core.moments import Moment, parse_moment

CLOCK = (
    r"(?P<hour>\d\d?)(?:(?:[:h時时]|\.(?=\d\d(?:[.:]\d\d)?\s*[ap]\.?m\b))(?P<minute>\d\d)分?"
    r"(?:[:.m](?P<second>\d\d)(?:[.,]\d+)?)?|(?=\s?[ap]\.?m\b))(?:\s*(?P<half>[ap])\.?\s?m\b\.?)?"
)

DAY, MONTH, YEAR = DateOrder
# By the kinds of a date's three fields: Y is a whole year, M a month's name, and N a small number.
_FORMATS = {
    "YNN": {YEAR: "YYYY M D"},
    "YMN": {YEAR: "YYYY M D"},
    "NMY": {DAY: "D M YYYY"},
    "MNY": {MONTH: "M D YYYY"},
    "NNY": {DAY: "D M YYYY", MONTH: "M D YYYY"},
    "NMN": {DAY: "D M YY"},
    "MNN": {MONTH: "M D YY"},
    "NNN": {DAY: "D M YY", MONTH: "M D YY", YEAR: "YY M D"},
}
# Only the abbreviations that stand for one offset the world over, in hours.
_OFFSETS = {"UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3}
_OFFSETS |= {"EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "JST": 9}
_ZONE = re.compile(
    r"\s?(?P<name>Z\b|[A-Z]{3,5}\b)?\s?(?:(?P<hours>[+-](?:0\d|1[0-4])|(?<=[CT])[+-]\d)"
    r"[:_]?(?P<minutes>00|30|45)?(?![-./]?\d))?"
)
_FILLERS = {*"st nd rd th er e de del of at um om kl uhr t h s г 年 月 日 년 월 일 à às".split()}  # noqa: SIM905
_CLOCK = re.compile(rf"(?<!\d)(?<!\d[+]){CLOCK}(?!\d)", re.IGNORECASE)
# With no colon, digits are a time only straight after the date: 0215, 02-15, 7.30.15.
_BARE_CLOCK = re.compile(
    r"(?:[-_ T,]*| at | \w{2,9},? )"
    r"(?!(?:19|20)\d\d(?: +[^\W\d_]|[-/]\d\d[-/]))"  # a year, before words or in another date
    r"(?P<hour>[01]\d|2[0-3]|\d(?=\.))(?P<gap>[-_.]?)"
    r"(?P<minute>[0-5]\d)(?:(?P=gap)(?P<second>[0-5]\d)(?:\.\d{3,6})?)?(?P<half>)(?!\.?\d)"
)
_ISO = re.compile(r"((?:19|20)\d\d-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?))?", re.ASCII)
_TOKEN = re.compile(r"\d+|[^\W\d_]+")
_WHOLE_YEAR = re.compile(r"(?:19|20|21)\d\d")
_COMPACT = (
    re.compile(r"((?:19|20|21)\d\d)(0\d|1[012])([0-3]\d)(?:\d\d){0,3}"),
    re.compile(r"([0-3]\d)([0-3]\d)((?:19|20)\d\d)"),
)
_parse = DateTimeParser(cache_size=len(_FORMATS)).parse


class AmbiguousDate(Refused):
    """Raised for a date that reads as two days, until the user says which."""


class Stamp(Struct, frozen=True):
    """A date, and perhaps a time, that was found in a text."""

    text: str
    shape: str  # the kinds of the date's fields and what parts them, such as "Y-N-N"
    readings: dict[DateOrder, dt.date]  # by the orders in which it is a real day
    clock: str  # as written, or empty
    offset: str  # as ISO 8601 has it, or empty
    before: tuple[str, ...]  # the other words of the text, apart from weekdays
    after: tuple[str, ...]

    @property
    def alone(self) -> bool:
        """Whether the text is nothing but this."""
        return not (self.before or self.after)

    def date(self, order: DateOrder | None = None) -> dt.date:
        """Return the day, by `order` if there could be two. Refuse an unreal or ambiguous one."""
        if order in self.readings:
            return self.readings[order]
        days = {day for each, day in self.readings.items() if each is not YEAR or "-" in self.shape}
        if len(days := days or set(self.readings.values())) > 1:
            raise AmbiguousDate("imports.why.ambiguous_date")
        if not days:
            raise Refused("errors.bad_date", text=self.text[:40])
        return days.pop()

    def order_shown_by(self, name: str) -> DateOrder | None:
        """Return the one order in which this date is a day that `name` gives, or else None.

        It is None too if this date can be read in only one order.
        """
        if len(self.readings) < 2:
            return None
        days = named.readings.values() if (named := find_stamp(name)) else ()
        orders = [order for order, day in self.readings.items() if day in days]
        return orders[0] if len(orders) == 1 else None

    def isoformat(self, order: DateOrder | None = None) -> str:
        """Convert to ISO 8601, with a time and an offset only if they were stated."""
        day = self.date(order)
        return f"{day}T{parse_time(self.clock)}{self.offset}" if self.clock else f"{day}"

    def moment(self, zone: dt.tzinfo, order: DateOrder | None = None) -> Moment:
        """Convert to a moment in `zone`, or at a stated offset other than "Z" if that differs.

        An unreal or ambiguous date is refused.
        """
        return parse_moment(self.isoformat(order), zone)


def find_stamp(text: str) -> Stamp | None:
    """Find a date, and any time, in a short text such as a file's name or an entry's header.

    A year of two digits is believed only in a text that has nothing else.
    """
    if iso := _ISO.fullmatch(text):  # nearly all are, and this is ten times as fast
        with suppress(ValueError):
            day = dt.date.fromisoformat(iso[1])
            return Stamp(text, "Y-N-N", {YEAR: day}, iso[2] or "", "", (), ())
    if not re.search(r"\d", text):
        return None
    text = rest = unicodedata.normalize("NFKC", text[:200]).strip()
    if clock := _CLOCK.search(text):
        offset, rest = _cut_clock(text, clock)
    if not (found := _find_date(rest)):
        return None
    kinds, fields, gap, start, end = found
    if not clock and (clock := _BARE_CLOCK.match(text, end)):
        offset, rest = _cut_clock(text, clock)
    written = text[clock.start("hour") : clock.end()] if clock else ""
    before, after = _other_words(rest[:start]), _other_words(rest[end:])
    if "Y" not in kinds and (before or after):
        return None
    readings = _readings(kinds, " ".join(fields))
    return Stamp(text, gap.join(kinds), readings, written, offset if clock else "", before, after)


def infer_order(stamps: Iterable[Stamp | None], told: DateOrder | None = None) -> DateOrder | None:
    """Return the only order in which all the all-number dates are real, or else `told`.

    Dates that open with a whole year are ignored. Where a two-digit year could come first, that is
    settled by `told`, by which order keeps the dates far closer together, or by their separator.
    """
    doubtful = [s for s in stamps if s and s.readings and s.shape[0] == "N" and "M" not in s.shape]
    spans = {}
    for order in DateOrder:
        days = [stamp.readings[order] for stamp in doubtful if order in stamp.readings]
        if days and len(days) == len(doubtful):
            spans[order] = (max(days) - min(days)).days
    if YEAR in spans and told is YEAR:
        return YEAR
    if YEAR in spans and (others := [span for order, span in spans.items() if order is not YEAR]):
        # Taking days for years spreads a month's entries over decades.
        if 10 * spans[YEAR] < min(others):
            return YEAR
        if 10 * min(others) < spans[YEAR] or "-" not in doubtful[0].shape:
            del spans[YEAR]
    return next(iter(spans)) if len(spans) == 1 else told


def parse_time(text: str) -> dt.time:
    """Parse a time on the 12-hour or 24-hour clock, or refuse it."""
    written = text.strip()
    if match := _CLOCK.fullmatch(written) or _BARE_CLOCK.fullmatch(written):
        hour, minute, second = (int(match[part] or 0) for part in ("hour", "minute", "second"))
        if match["half"] and hour <= 12:
            hour = hour % 12 + (12 if match["half"] in "Pp" else 0)
        if hour < 24 and minute < 60 and second < 60:
            return dt.time(hour, minute, second)
    raise Refused("imports.why.bad_time", text=text[:40])


def to_iso(date: str, time: str, order: DateOrder | None = None) -> str:
    """Convert a written date, and perhaps a time, to ISO 8601 with no offset."""
    if not (stamp := find_stamp(date)):
        raise Refused("errors.bad_date", text=date[:40])
    return f"{stamp.date(order)}T{parse_time(time)}" if time.strip() else f"{stamp.date(order)}"


def from_unix_microseconds(microseconds: int, zone: dt.tzinfo) -> Moment:
    """Convert a Unix time in microseconds to a moment in `zone`. Refuse 1970, or out of range."""
    try:
        at = dt.datetime(1970, 1, 1, tzinfo=dt.UTC) + dt.timedelta(microseconds=microseconds)
    except OverflowError:
        raise Refused("errors.bad_date", text=str(microseconds)[:40]) from None
    if at.year == 1970:  # a clock that was never set, or a time in some longer unit
        raise Refused("errors.bad_date", text=str(microseconds))
    return parse_moment(at.isoformat(), zone, zone)


def month_number(name: str) -> int | None:
    """Return the month that a word names, or None if it names none, or two in two languages."""
    return _names()[0].get(name.casefold().rstrip("."))


def is_calendar_word(word: str) -> bool:
    """Whether a word is a month, a weekday, or one of the small words that join a date's parts."""
    folded = word.casefold()
    return folded in _FILLERS or any(folded in names for names in _names())


@cache
def _names() -> tuple[dict[str, int], frozenset[str]]:
    """Return the months by name, and the weekdays' names, in every language."""
    months, weekdays = defaultdict[str, set[int]](set), set[str]()
    languages = [locales.Locale]
    for language in languages:
        languages += language.__subclasses__()
        for names in (language.month_names, language.month_abbreviations):
            for number, name in enumerate(names):
                if len(word := name.casefold().strip(". ")) > 2:
                    months[word].add(number)
        for name in (*language.day_names, *language.day_abbreviations):
            weekdays.update(_TOKEN.findall(name.casefold()))
    agreed = {name: numbers.pop() for name, numbers in months.items() if len(numbers) == 1}
    return agreed, frozenset(weekdays)


def _cut_clock(text: str, clock: re.Match[str]) -> tuple[str, str]:
    """Return the offset that follows a time, and the text with both blanked out."""
    offset, start, end = "", clock.start("hour"), clock.end()
    if zone := _ZONE.match(text, end):
        if zone["hours"]:
            offset = f"{zone['hours'][0]}{zone['hours'][1:]:0>2}:{zone['minutes'] or '00'}"
        elif zone["name"] in _OFFSETS:
            offset = f"{_OFFSETS[zone['name']]:+03}:00"
        elif zone["name"] == "Z":
            offset = "Z"
        if offset or (zone["name"] or "").endswith("T"):
            end = zone.end()
    return offset, f"{text[:start]}{' ' * (end - start)}{text[end:]}"


def _find_date(text: str) -> tuple[str, Sequence[str], str, int, int] | None:
    """Return a date's kinds of field, its fields as numbers, their separator, and its span."""
    tokens = [token for token in _TOKEN.finditer(text) if token[0].casefold() not in _FILLERS]
    kinds = "".join(_kind(token[0]) for token in tokens)
    for form in _FORMATS:
        for match in re.finditer(f"(?={form})", kinds):
            first, second, third = fields = tokens[match.start() : match.start() + 3]
            gaps = {text[first.end() : second.start()], text[second.end() : third.start()]}
            gaps = {_TOKEN.sub("", gap).strip() for gap in gaps}
            if "M" in form or len(gaps) == 1:
                numbers = [f"{month_number(field[0]) or field[0]}" for field in fields]
                gap = "" if "M" in form else gaps.pop()
                return form, numbers, gap, first.start(), third.end()
    for token in tokens:
        for form, compact in zip(("YNN", "NNY"), _COMPACT, strict=True):
            if digits := compact.fullmatch(token[0]):
                return form, digits.groups(), "", token.start(), token.start() + 8
    return None


def _kind(token: str) -> str:
    """Return the letter for a token's kind of field, or "?" if it is none."""
    if token.isdecimal():
        return "N" if len(token) <= 2 else "Y" if _WHOLE_YEAR.fullmatch(token) else "?"
    return "M" if month_number(token) else "?"


@lru_cache(4096)
def _readings(kinds: str, numbers: str) -> dict[DateOrder, dt.date]:
    """Return the day that three numbers make in each order that they could have."""
    readings = {}
    for order, form in _FORMATS[kinds].items():
        with suppress(ValueError):
            readings[order] = _parse(numbers, form).date()
    return readings


def _other_words(text: str) -> tuple[str, ...]:
    """Return a text's words and numbers, apart from weekdays and a date's small words."""
    weekdays = _names()[1]
    words = (word.casefold() for word in _TOKEN.findall(text))
    return tuple(word for word in words if word not in _FILLERS and word not in weekdays)
