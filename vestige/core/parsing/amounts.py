"""Reads hours of sleep and milligrams from a text that `with_digits` has rewritten."""

import re

from vestige.core.parsing.clock import ClockTime, clock_times

MOST_SLEEP = 16  # hours; more is no single night

_NUMBER = r"(?<![\w.:])\d+(?:\.\d+)?"
_HOURS = re.compile(
    rf"(?:(?P<least>{_NUMBER})(?: ?- ?| or | to |, maybe ))?(?P<hours>{_NUMBER})"
    r"(?:-?ish|\+)?(?:[- ](?!at |and |for |in )[a-z]+,?){0,2}?[- ]?(?:hours?|hrs?|hs?)"
    r"(?:(?: and)? ?(?P<minutes>[1-5]\d)(?: ?m(?:ins?|inutes)?)?(?! ?mg))?\b"
)
_SLEPT = re.compile(
    r"\b(?:slept|sleep[:,]?|got|had|managed|on|full|solid)(?: (?:a|an|for|only|just|about|like"
    r"|maybe|"
    rf"barely|my|full|whole|solid|good|around))* (?P<hours>{_NUMBER})(?![:\w]| ?[ap]\.?m)"
    r"(?= ?(?:$|[^\w\s]|(?:last|of|and|but|so|which|again|even|today|straight|in total)\b))"
)
# Hours that were lost, wanted or spent awake.
_NOT_SLEEP = re.compile(
    r"\b(?:awake|up|lay|lying|took(?: me)?|every|lost|needs?|instead of|tossed|turn\w+|usual|"
    r"overslept(?: by)?|within)(?: (?:for|there|about|like|nearly|over|almost|a|good))* $"
)
_NOT_SLEEP_AFTER = re.compile(
    r" (?:to (?:fall|get|drop)|of (?:toss|l[ay]|star|scroll)\w+|awake|late|early|earlier|less"
    r"|more|ago)\b"
)
_NO_SLEEP = re.compile(
    r"\b(?:all[- ]nighter|(?:didn'?t|did not|never) sleep at all(?! well)|0 sleep|no sleep at all)"
)
_BED = re.compile(
    r"\b(?:bed|asleep|sleep|slept|lights?|went up|turn\w* in|down|dropp\w+ off|nodd\w+ off"
    r"|retired|pillow)"
)
_WAKE = re.compile(r"\b(?:up|woke\w*|wake\w*|awake|awoke|alarm|rise|rose|out|surfaced|down)\b")
_RANGE = re.compile(r"(?: in the evening| at night)? ?(?:-|to|till?|until|through) ?")
_NEVER_SLEPT = re.compile(r"\b(?:awake|toss\w+|couldn'?t sleep from|cr(?:ied|ying)|scream\w+)")

_MG = re.compile(
    r"(?<![\w.:])(?:(?P<hundreds>[1-4])[- ](?=[1-9]\d\b))?(?P<mg>\d+(?:\.\d+)?)"
    r"(?P<unit>[- ]?(?:mgs?|mill?igram\w*)\b)?(?![\w:]|\.\d)"
)
_STRENGTH_AFTER = re.compile(
    r" ?(?:$|[^\w\s]|(?:at|of|this|today|yesterday|on|as|with|and|is|was|in|taken|around|about|"
    r"\w+day|yest|went|down|before|after|like|for|so|but|i)\b)"
)


def hours_slept(words: str) -> float | None:
    """Return the hours of sleep that a text states, outright or by bed and waking times, or None.

    A range gives its middle, and an all-nighter 0. Hours awake or over `MOST_SLEEP` don't count.
    """
    for found in (*_HOURS.finditer(words), *_SLEPT.finditer(words)):
        before, parts = words[: found.start()], found.groupdict()
        if _NOT_SLEEP.search(before) or _NOT_SLEEP_AFTER.match(words, found.end()):
            continue
        hours = (float(parts.get("least") or parts["hours"]) + float(parts["hours"])) / 2
        if hours <= MOST_SLEEP:
            return round(hours + int(parts.get("minutes") or 0) / 60, 2)
    return 0.0 if _NO_SLEEP.search(words) else _hours_in_bed(words)


def _hours_in_bed(words: str) -> float | None:
    """Return the hours between going to bed and getting up, if the text gives both."""
    words = re.sub(r"\b(from 10|slept 10|half 10) to\b", r"\1 until", words)  # not ten minutes to
    times = list(clock_times(words, bare=True))
    if len(times) != 2:
        return None
    first, second = times
    before, between = words[: first.start], words[first.end : second.start]
    began_awake = _WAKE.search(before) and not _BED.search(before)
    if began_awake:
        if "back" in between or not _BED.search(between):  # a waking in the night
            return None
        first, second = second, first
    elif _NEVER_SLEPT.search(before) or not (
        _RANGE.fullmatch(between) or _WAKE.search(between + words[second.end :][:12])
    ):
        return None
    hours = (_minutes(second, 3) - _minutes(first, 19)) % (24 * 60) / 60
    return round(hours, 2) if 0 < hours <= MOST_SLEEP else None


def _minutes(time: ClockTime, earliest: int) -> int:
    """Return a time in minutes after midnight, taking a doubtful one to be from hour `earliest`.

    That is, it falls in the twelve hours from then, and may pass 24 hours. A certain one is kept.
    """
    return time.minutes if time.certain else 60 * earliest + (time.minutes - 60 * earliest) % 720


def milligrams(words: str, name: str | None) -> float | None:
    """Return a dose's strength: "30mg", "the 30", or a number beside the medicine's name."""
    times = list(clock_times(words))
    for found in sorted(_MG.finditer(words), key=lambda found: not found["unit"]):
        before, after = words[: found.start()], words[found.end() :]
        in_a_time = any(time.start <= found.start() < time.end for time in times)
        mg = 100 * int(found["hundreds"] or 0) + float(found["mg"])
        if found["unit"]:
            return float(found["mg"]) if in_a_time else mg
        if in_a_time or mg < 5:  # "took 2" counts tablets
            continue
        if name and re.match(rf" (?:of (?:the |my )?)?{re.escape(name)}", after):
            return mg
        leads = "the|my|usual|me|of" + (f"|{re.escape(name)}" if name else "")
        if re.search(rf"(?:\b(?:{leads}) |, )$", before) and _STRENGTH_AFTER.match(after):
            return mg
    return None
