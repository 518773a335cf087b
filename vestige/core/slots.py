"""What a reading gives the frames to work with. docs/voice.md says what each slot holds."""

import re
from collections.abc import Iterable, Iterator, Sequence

from vestige.core import excerpts
from vestige.core.excerpts import around, in_clause, phrases
from vestige.core.frames import Slots
from vestige.core.reading import Commitment, Fact, Flag, FlagKind
from vestige.wording import lookup, say

TAGS_NAMED = 3
MISSED = "no-"


def slots_of(
    text: str,
    *,
    cue: str | None,
    tags: Sequence[str],
    state_tags: Sequence[str],
    commitment: Commitment | None,
    fact: Fact | None,
    flags: Sequence[Flag],
) -> dict[str, str | None]:
    named = [_spelt(tag, text) for tag in tags if not tag.startswith(MISSED)][:TAGS_NAMED]
    missed = _mentions((tag.removeprefix(MISSED) for tag in tags if tag.startswith(MISSED)), text)
    cue = excerpts.telling(cue, text)
    opening = None if cue else excerpts.opening(text)
    slots = {
        "cue": cue,
        "opening": opening,
        "excerpt": cue or opening,
        "tags": _listed(named, "and"),
        "choice": _listed(named, "or"),
        "state": next((found[0] for found in _mentions(state_tags, text)), None),
        "fact": in_clause(fact.quote, text) if fact else None,
        "missed": next(filter(phrases("missed").search, filter(None, map(around, missed))), None),
    }
    if commitment:
        slots["commitment"] = promise = in_clause(commitment.quote, text)
        slots["topic"] = commitment.topic and _spelt(commitment.topic, text)
        slots["when"] = when[0] if (when := phrases("when").search(promise or "")) else None
    for flag in flags:
        if flag.kind is FlagKind.UNSUPPORTED_RECURRENCE:
            slots["again"] = in_clause(flag.quotes[0], text)
        elif len(flag.quotes) == 2 and "first" not in slots:
            slots["first"], slots["second"] = excerpts.pair(flag.quotes, text)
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
        for found in phrases(f"vague.{sort}").finditer(text):
            before = text[max(0, found.start() - excerpts.LONGEST) : found.start()].rstrip()
            if not (excerpts.open_quotation(before) or phrases("reported").search(before)):
                return sort, {"word": found[0], "phrase": around(found)}
    return None


def _mentions(tags: Iterable[str], text: str) -> Iterator[re.Match[str]]:
    """Where the entry has each tag, in its own spelling: "mr-baptiste" is "Mr Baptiste"."""
    for tag in tags:
        pattern = "[ -]".join(map(re.escape, tag.split("-")))
        if found := re.search(rf"(?<!\w){pattern}(?!\w)", text, re.IGNORECASE):
            yield found


def _spelt(tag: str, text: str) -> str:
    return next((found[0] for found in _mentions([tag], text)), tag)


def _listed(names: list[str], joint: str) -> str | None:
    if len(names) < 2:
        return None  # one tag alone is no summary
    return say(f"excerpts.lists.{joint}", most=", ".join(names[:-1]), last=names[-1])
