"""The one question that a spoken entry may get, as soon as it is transcribed."""

import zlib
from collections.abc import Sequence

from vestige.core.entries import Entry, Persona
from vestige.core.reading.readings import Care, FactKind, Label, LensReading
from vestige.core.voice.briefs import follow_up_brief
from vestige.core.voice.excerpts import phrase_regex
from vestige.core.voice.frames import Speaker
from vestige.core.voice.guard import LineEvidence, guard
from vestige.core.voice.slots import slots_of, undated_pools


def follow_up(
    text: str,
    glance: LensReading,
    persona: Persona,
    earlier: Sequence[Entry],
    draft: str | None = None,
) -> str | None:
    """Return a question about what a light entry left out, or None if nothing is missing.

    `glance` is one lens's reading, before any vote, so no question names its label. `draft` is a
    model's question, which is used if it passes the guard.
    """
    if glance.care is not Care.LIGHT or glance.foreign:
        return None
    slots = slots_of(text, glance.commitment, glance.fact)
    if not (pools := _missing(text, glance, slots)):
        return None
    if draft and (question := follow_up_brief(text, persona).accept(draft)):
        return question
    heard = "\n".join(other.follow_up for other in earlier if other.follow_up)
    speaker = Speaker("follow_ups", persona, zlib.crc32(text.encode()), heard)
    return guard(speaker.lines(pools, slots), LineEvidence((text,)))


def _missing(text: str, glance: LensReading, slots: dict[str, str]) -> list[str]:
    """Return the pools of templates that ask for the first thing that the entry lacks."""
    if "task" in slots and (pools := undated_pools(slots["task"], text)):
        return pools
    has_length = phrase_regex("length").search(text)
    if glance.fact and glance.fact.kind is FactKind.SLEEP and not has_length:
        return ["sleep"]
    if has_length or phrase_regex("clock").search(text):
        return []
    if glance.label is Label.DEEP_SPACE:
        return ["length"]
    return ["start"] if glance.label in (Label.CRASHED, Label.NONSTOP_SPIRAL) else []
