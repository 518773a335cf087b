"""Reads an item's day, time and amounts from its words. What they don't state stays None."""

import datetime as dt
import re

from msgspec.structs import replace

from vestige.core.moments import Moment
from vestige.core.parsing.amounts import hours_slept, milligrams
from vestige.core.parsing.clock import clock_times
from vestige.core.parsing.days import (
    DAY_BEGINS,
    DayWords,
    due_day,
    is_long_ago,
    past_days,
    speaking_day,
)
from vestige.core.parsing.numerals import with_digits
from vestige.core.reading.readings import Item, ItemKind, ItemSpan, Label, Verdict
from vestige.core.words import words as words_of
from vestige.wording import lookup

LONGEST = 600  # characters of a quote that are read
CARRIED = 80  # how many characters a day word reaches along its sentence

_SENTENCE_END = re.compile(r"[.!?;](?!\d)|\n")
_CLAUSE_OPENING = re.compile(
    r"(?:^|[,:(] ?|\b(?:so|and|but|then|um|uh|also|well|oh) )(?:on |the )?$"
)
_THAT_DAY = re.compile(r"\bthat (?:same )?(?:day|morning|afternoon|evening|night)\b")
_AND_THEN = re.compile(r"^,? (?:and )?then\b|^,? when\b")
_SLEEP = re.compile(r"\b(?:sle(?:pt|ep)|hours|bed)\b")
_NEW_TIME = re.compile(r"\b(?:now|still|but|currently)\b")
_OWED_TO = re.compile(
    r"\b(?:told|promised?|assured|owe|(?:said|swore|promise|word) to) (?:(?:my|the|our) )?"
    r"([^\W\d]+)(?: (?!i\b)[^\W\d]+)??,? (?:on|today|yesterday|i|i'?d|i'?ll|that"
    r"|s?he'?[ds]?|they'?d?|we'?d?|it'?d?|an?|the|his|her)\b"
)
# What comes before the time at which an episode ended, or was noticed.
_ENDING = re.compile(
    r"\b(?:(?:until|till?|to|before)(?: \w+){0,2}|(?:it was|suddenly|abruptly)(?: \w+)?|"
    r"(?:looked up|surfaced|came out|leave)(?: at)?) $"
)
_EVENING = re.compile(r"\b(?:evening|tonight|ni(?:ght|te)|bed(?:time)?|dinner|supper)\b")
_MORNING = re.compile(r"\b(?:morning|breakfast)\b")


def parse_item(span: ItemSpan, verdict: Verdict, text: str, moment: Moment) -> Item:
    """Make an item of a span, reading its day, time and amounts from its words and those nearby.

    With no day stated it is of the entry's day. An episode or fact from long ago becomes a
    candidate, unless it is the user's.
    """
    kind, today, said = span.kind, speaking_day(moment), with_digits(span.quote[:LONGEST])
    item = Item(kind, today, verdict, span.quote or None, span.span if span.quote else None)
    if kind is ItemKind.COMMITMENT:
        due = due_day(said, today) or due_day(_words_after(span, text), today)
        return replace(item, topic=_name(span.name), to=_owed_to(span.to, said), due=due)
    # "Friday's run" dates the run, but one can dwell on "Friday's meeting" on any day.
    days = [day for day in past_days(said, today) if not (day.owns and span.label)]
    days = days or _days_around(span, text, today)
    if not days and is_long_ago(said) and verdict is not Verdict.USER:
        item = replace(item, verdict=Verdict.CANDIDATE)  # it can't be counted on any one day
    if kind is ItemKind.SLEEP:
        hours = hours_slept(said)
        date = _morning_of(days, said, moment)
        return replace(
            item, date=date, hours=hours, quality=span.quality if hours is None else None
        )
    name = _name(span.name)
    item = replace(item, date=days[0].date if days else today, label=span.label, taken=span.taken)
    if kind is ItemKind.DOSE:
        mg = milligrams(said, name and name.replace("-", " ")) if span.taken else None
        name = "-".join(w for w in (name or "").split("-") if not _is_unnamed(w)) or None
        item = replace(item, mg=mg)
    item = replace(item, name=name)
    return item if span.taken is False else replace(item, time=_time_of(item, said, moment))


def _days_around(span: ItemSpan, text: str, today: dt.date) -> list[DayWords]:
    """Return a day that ends the span's clause, or that opened a clause earlier in its sentence.

    "Yesterday I skipped lunch and crashed" dates the crash. "Wine last night and crashed" doesn't.
    """
    after = _words_after(span, text)
    if trailing := [day for day in past_days(after, today) if day.end == len(after)]:
        return trailing
    sentence = _SENTENCE_END.split(text[max(0, span.start - CARRIED) : span.start])[-1]
    before = with_digits(sentence)
    earlier = with_digits(text[max(0, span.start - 3 * CARRIED) : span.start])
    if _THAT_DAY.search(span.quote.lower()):
        return list(past_days(earlier, today))[-1:]
    for day in list(past_days(before, today))[-1:]:
        since = f"{before[day.end :]} {span.quote[:20].lower()}"
        of_sleep = span.kind is ItemKind.SLEEP or (day.night and _SLEEP.search(before))
        opens = _CLAUSE_OPENING.search(before[: day.start]) or _AND_THEN.search(since)
        reaches = day.end >= len(before) - 3 or not (of_sleep or _NEW_TIME.search(since))
        if opens and reaches and not day.owns:
            return [day]
    return []


def _words_after(span: ItemSpan, text: str) -> str:
    """Return the last few words of the span's clause, if the span stops short of them."""
    if not span.quote[-1:].isalnum():
        return ""
    rest = re.match(r"(?: \w+){1,3}(?=[.,;!?\n]|$)", text[span.span[1] : span.span[1] + 40])
    return with_digits(rest[0]) if rest and not re.match(r" (?:and|but|so)\b", rest[0]) else ""


def _morning_of(days: list[DayWords], said: str, moment: Moment) -> dt.date:
    """Return the morning on which a night's sleep ended."""
    today = speaking_day(moment)
    if not days:
        just_woke = re.search(r"\b(?:woke\w*|awake)\b", said)
        return moment.date if just_woke else today
    day = days[-1]
    went_to_bed = re.search(r"\b(?:bed|asleep|lay down|went to sleep)\b", said)
    return min(day.date + dt.timedelta(bool(day.night or went_to_bed)), today)


def _time_of(item: Item, said: str, moment: Moment) -> dt.time | None:
    """Return the first time in an item's words, choosing am or pm by its kind and the entry's time.

    Return None if there is none, it is when an episode ended, or am or pm can't be told.
    """
    found = next(clock_times(said), None)
    if found is None or (item.label and _ENDING.search(said[: found.start])):
        return None
    if found.certain:
        return found.readings[0]
    early, late = found.readings
    if item.label is Label.GOBLIN_HOURS:
        return early if early.hour < DAY_BEGINS + 2 else late
    if moment.at and item.date == moment.date and late > moment.at.time():
        return early if early.hour >= DAY_BEGINS - 1 and early <= moment.at.time() else None
    if re.search(r"\b(?:last |to)ni(?:ght|te)\b", said) and early.hour < DAY_BEGINS:
        return early
    if early.hour < DAY_BEGINS or item.kind is ItemKind.ALCOHOL:
        return late
    morning, evening = bool(_MORNING.search(said)), bool(_EVENING.search(said))
    if item.kind is ItemKind.EPISODE:
        if early.hour < 7 and not morning:
            return late
        if early.hour >= 10 and not re.search(r"\b(?:last |to)ni(?:ght|te)|this evening", said):
            return early
    if morning != evening:
        return early if morning else late
    if item.kind in (ItemKind.DOSE, ItemKind.CAFFEINE):
        return late if item.name in lookup("items.bedtime_medicines") else early
    return late if item.label is Label.CRASHED else early if early.hour >= 10 else None


def _owed_to(found: str | None, said: str) -> str | None:
    """Return whom a commitment is owed to: the lenses' person, or else whoever was told."""
    told = _OWED_TO.search(said)
    names = (_name(found), _name(told[1]) if told else None)
    return next((name for name in names if name and name not in lookup("items.nobody")), None)


def _name(found: str | None) -> str | None:
    """Return a name as hyphenated words, without a leading "my" or "the", or None if empty."""
    parts = words_of(found or "")
    return "-".join(parts[parts[:1] in (["my"], ["the"], ["our"], ["a"], ["an"]) :]) or None


def _is_unnamed(word: str) -> bool:
    """Return whether a word is a number or a general word for medicine, not a name."""
    return word[:1].isdigit() or word in lookup("items.any_medicine")
