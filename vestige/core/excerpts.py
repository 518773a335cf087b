"""Cutting an entry's own words to fit a frame. Every cut is an exact quote."""

import re
from collections.abc import Iterable
from functools import cache

from vestige.core.frames import Slots
from vestige.core.reading import Commitment, Fact, Flag, FlagKind
from vestige.wording import lookup, say

LONGEST = 100
WHOLE_CLAUSE = 72  # a phrase is quoted with the rest of its clause, if that is no longer than this
TAGS_NAMED = 3
MISSED = "no-"

_BREAK = re.compile(
    r"(?<!\b[MD]r)(?<!\bMrs)(?<!\b[ap]\.m)[.,;:!?…]{1,6}[\"”)]?(?=\s|$)|\n|\s[-–]\s|—"
)
_MARGIN = " \t\r\n.,;:-–—"


def slots_of(
    text: str,
    *,
    cue: str | None,
    tags: Iterable[str],
    state_tags: Iterable[str],
    commitment: Commitment | None,
    fact: Fact | None,
    flags: Iterable[Flag],
) -> dict[str, str | None]:
    """The slots that a reading of this text fills. docs/voice.md says what each one holds."""
    tags = list(tags)
    named = [_spelt(tag, text) for tag in tags if not tag.startswith(MISSED)][:TAGS_NAMED]
    missed = (_mention(tag.removeprefix(MISSED), text) for tag in tags if tag.startswith(MISSED))
    clauses = filter(None, map(_around, missed))
    cue = in_clause(cue, text)
    opening = trim(next((clause for clause in _BREAK.split(text) if " " in clause.strip()), text))
    slots = {
        "cue": cue,
        "opening": None if cue else opening,
        "excerpt": cue or opening,
        "tags": _listed(named, "and"),
        "choice": _listed(named, "or"),
        "state": next((found[0] for tag in state_tags if (found := _mention(tag, text))), None),
        "fact": in_clause(fact.quote, text) if fact else None,
        "missed": next(filter(_phrase("missed").search, clauses), None),
    }
    if commitment:
        when = _phrase("when").search(commitment.quote)
        slots["commitment"] = trim(commitment.quote)
        slots["topic"] = commitment.topic and _spelt(commitment.topic, text)
        slots["when"] = when and when[0]
    for flag in flags:
        if flag.kind is FlagKind.UNSUPPORTED_RECURRENCE:
            slots["again"] = in_clause(flag.quotes[0], text)
        elif len(flag.quotes) == 2 and "first" not in slots:
            slots["first"], slots["second"] = map(trim, sorted(flag.quotes, key=text.find))
    return slots


def flag_pools(slots: Slots, flags: Iterable[Flag]) -> list[str]:
    """The frames for the flag whose quotes fill `first` and `second`."""
    if not (slots.get("first") and slots.get("second")):
        return []
    return [flag.kind.value for flag in flags if len(flag.quotes) == 2][:1]


def commitment_pools(slots: Slots, flags: Iterable[Flag]) -> list[str]:
    if not slots.get("commitment"):
        return []
    vague = any(flag.kind is FlagKind.VAGUE_COMMITMENT for flag in flags)
    return ["vague_commitment" if vague else "commitment"]


def vague_word(text: str) -> tuple[str, dict[str, str | None]] | None:
    """The writer's vaguest word, as its sort and its slots. Other people's words are let be."""
    for sort in lookup("excerpts.vague"):
        for found in _phrase(f"vague.{sort}").finditer(text):
            before = text[max(0, found.start() - LONGEST) : found.start()]
            if not _inside_marks(before) and not _phrase("reported").search(before.rstrip()):
                return sort, {"word": found[0], "phrase": _around(found)}
    return None


def _mention(tag: str, text: str) -> re.Match[str] | None:
    """Where the entry has a tag, in its own spelling: "mr-baptiste" is "Mr Baptiste"."""
    pattern = "[ -]".join(map(re.escape, tag.split("-")))
    return re.search(rf"(?<!\w){pattern}(?!\w)", text, re.IGNORECASE)


def _spelt(tag: str, text: str) -> str:
    return found[0] if (found := _mention(tag, text)) else tag


def _around(found: re.Match[str] | None) -> str | None:
    """The short clause that a word is in, if it says more than the word."""
    clause = found and _clause(found.string, *found.span())
    return trim(clause) if found and clause and " " in clause.replace(found[0], "") else None


def in_clause(quote: str | None, text: str) -> str | None:
    """A phrase with the rest of a short clause, so that it keeps its subject and any "not"."""
    if not quote or (start := text.find(quote)) < 0:
        return None
    return trim(_clause(text, start, start + len(quote.rstrip(_MARGIN + "?!…"))) or quote)


def trim(quote: str) -> str | None:
    """One short line of a quote, without loose punctuation or a dangling word at either end."""
    quote = max(quote.splitlines(), key=len, default="").strip(_MARGIN)
    if len(quote) > LONGEST:
        quote = quote[: LONGEST + 1]
        breaks = [found.start() for found in _BREAK.finditer(quote, LONGEST // 3)]
        quote = quote[: breaks[-1]] if breaks else quote.rsplit(maxsplit=1)[0]
    if _inside_marks(quote):
        quote = quote.strip('"“”') if not _inside_marks(quote.strip('"“”')) else quote
    quote = _phrase("dangling").sub("", quote).strip(_MARGIN)
    return quote if quote.strip("?!…") else None


def _clause(text: str, start: int, end: int) -> str | None:
    """The clause around a span, unless it is long or would cut a quotation in half."""
    before = _BREAK.finditer(text, max(0, start - LONGEST), start + 1)
    after = _BREAK.search(text, end)
    start = max((found.end() for found in before if found.end() <= start), default=0)
    clause = text[start : after.end() if after else None].strip(_MARGIN)
    return None if len(clause) > WHOLE_CLAUSE or _inside_marks(clause) else clause


def _inside_marks(text: str) -> bool:
    return sum(map(text.count, '"“”')) % 2 == 1


def _listed(names: list[str], joint: str) -> str | None:
    if len(names) < 2:
        return None  # one tag alone is no summary
    return say(f"excerpts.lists.{joint}", most=", ".join(names[:-1]), last=names[-1])


@cache
def _phrase(key: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(lookup(f'excerpts.{key}'))})\b", re.IGNORECASE)
