"""Finds times of day: "about 3", "half 7", "8ish", "quarter past 6", "15:00"."""

import datetime as dt
import re
from collections.abc import Iterator

from msgspec import Struct

_HOUR = r"(?P<hour>[01]?\d|2[0-4]|noon|midday|midnight)"
_TIME = re.compile(
    r"(?<![\w:.£$€#/])(?:(?P<half>half(?:[- ]past|[- ]after)?)[- ]"
    r"|(?P<offset>quarter|(?:5|10|20|25)(?: min(?:ute)?s?)?)[- ]"
    r"(?P<side>past|after|to|till?|before|of)[- ])?"
    rf"{_HOUR}(?:(?P<gap>[:.h]|[- ](?:oh? )?|)(?P<minute>[0-5]\d|(?<=oh )\d)(?! ?(?:mg|mill?i)))?"
    r"(?P<mark> ?o'? ?clock|-? ?ish| sharp| hours(?<=\d{4} hours))?"
    r"(?: ?(?P<meridiem>[ap])(?:\.? ?m\b\.?|(?<=\d[ap])))?(?![\w%/]|[:.]\d)"
)
_LEADS = re.compile(
    r"(?:\b(?:at|about|around|round|abt|from|since|by|till?|until|after|before|come|near|"
    r"towards?|approx|approximately|roughly|gone|past|up|woke|\w+day|weds?)|[@~])"
    r"(?: (?:like|um|uh|maybe|exactly|just|nearly|almost))*,? ?$"
)
_UNIT = re.compile(
    r"[- ]?(?:h|hrs?|hours?|mins?|minutes?|mgs?|mill?igram\w*|k|km|miles?|percent|times|days?|"
    r"weeks?|months?|years?|of|point|different|more|other|separate)\b"
)
# After a bare number, these show that it doesn't count things, as it does in "about 3 emails".
_NO_NOUN = re.compile(
    r"\s*(?:$|[^\w\s]|(?:i|im|ive|n|got|it|its|my|me|the|an?|and|but|so|then|when|was|is|as|this"
    r"|that|"
    r"today|yesterday|tonight|last|on|onwards?|in|at|to|till?|until|with|like|for|or|up|we|"
    r"\w+day|sharp|everything|just|all|after|before|because|um|uh|from|there)\b)"
)
_PLURAL_AHEAD = re.compile(r"(?: \w+)? \w+[^\Wsui']s\b(?<!was)(?<!has)(?<!meds)")
_PART_OF_DAY = re.compile(
    r",? (?:\w+day |in the |this |that |last |at )?(?:(?P<a>morning)|afternoon|evening|ni(?:ght"
    r"|te))"
)
_NAMED = {"noon": 12, "midday": 12, "midnight": 0}


class ClockTime(Struct, frozen=True):
    """A time as it was said. Unless it is `certain`, it may also be twelve hours later."""

    minutes: int  # after midnight
    certain: bool
    start: int
    end: int

    @property
    def readings(self) -> list[dt.time]:
        """The times of day that it may be, earliest first."""
        shifts = (0,) if self.certain else (0, 12 * 60)
        return [dt.time(*divmod(self.minutes + shift, 60)) for shift in shifts]


def clock_times(words: str, *, bare: bool = False) -> Iterator[ClockTime]:
    """Yield each time of day in a text from `with_digits`.

    A number alone is a time only after a word such as "at", or anywhere with `bare`.
    """
    for found in _TIME.finditer(words):
        if _is_a_time(found, words, bare):
            yield _clock_time(found, words)


def _is_a_time(found: re.Match[str], words: str, bare: bool) -> bool:
    """Return whether a matched number is a time of day, and not a dose or a count."""
    after = words[found.end() :]
    if found["meridiem"] or found["hour"] in _NAMED or after.startswith(" in the morning"):
        return True
    if found["hour"] == "0" and not found["minute"]:
        return False
    if _UNIT.match(after):
        return False
    if found["gap"] == ":":
        return (found["hour"], found["minute"]) != ("1", "01")
    if found["mark"] or found["half"] or found["offset"] == "quarter" or found["side"] == "past":
        return True
    before = words[: found.start()]
    # No dose has a strength such as 7.15 or 830, and "4, when" can only be a time.
    like_a_clock = found["minute"] not in (None, "00", "25", "50") and int(found["hour"]) > 4
    opens = not before and re.match(r",? when", after)
    if not (bare or like_a_clock or opens or _LEADS.search(before)):
        return False
    counts_things = (found["hour"] == "1" and not found["minute"]) or _PLURAL_AHEAD.match(after)
    return bool(_NO_NOUN.match(after)) or not counts_things


def _clock_time(found: re.Match[str], words: str) -> ClockTime:
    """Convert a match to a time, noting whether its half of the day is certain."""
    said = found["hour"]
    hour = _NAMED[said] if said in _NAMED else int(said)
    certain = said in _NAMED or said.startswith("0") or hour > 12
    meridiem = found["meridiem"]
    if not meridiem and (part := _PART_OF_DAY.match(words, found.end())):
        small = "ni" in part[0].split()[-1][:2] and hour % 12 < 5
        meridiem = "a" if part["a"] or small else "p"
    if meridiem and not certain:
        hour, certain = hour % 12 + 12 * (meridiem == "p"), True
    minutes = 60 * hour + int(found["minute"] or 0) + 30 * bool(found["half"])
    if offset := found["offset"]:
        length = 15 if offset == "quarter" else int(offset.split()[0])
        minutes += length if found["side"] in ("past", "after") else -length
    return ClockTime(minutes % (60 * (24 if certain else 12)), certain, *found.span())
