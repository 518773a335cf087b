"""The one question that a spoken entry gets, as soon as it is transcribed."""

import zlib
from collections.abc import Sequence

from vestige.core.briefs import follow_up_brief
from vestige.core.entries import Entry, Persona
from vestige.core.frames import Slots, Speaker
from vestige.core.reading import Care, Label, LensReading
from vestige.core.slots import commitment_pools, flag_pools, slots_of, vague_word
from vestige.core.voice import Evidence, guard


def follow_up(
    text: str,
    glance: LensReading,
    persona: Persona,
    earlier: Sequence[Entry],
    draft: str | None = None,
) -> str | None:
    """`glance` is one lens's reading, before any vote, so no question names its label.

    `draft` is a model's question, which is used if it passes the guard.
    """
    if glance.care is not Care.LIGHT:
        return None
    if draft and (question := follow_up_brief(text, persona).accept(draft)):
        return question
    heard = "\n".join(other.follow_up for other in earlier if other.follow_up)
    speaker = Speaker("follow_ups", persona, zlib.crc32(text.encode()), heard)
    pools, slots = _material(text, glance, persona)
    evidence = Evidence((text,), tuple(filter(None, [slots.get("tags"), slots.get("choice")])))
    return guard(speaker.lines([*pools, "unread"], slots), evidence)


def _material(text: str, glance: LensReading, persona: Persona) -> tuple[list[str], Slots]:
    """The pools of frames that fit, the most pointed first, and their slots."""
    if glance.foreign:
        return [], {}
    slots = slots_of(
        text,
        cue=glance.cue,
        tags=[tag for tag in glance.tags if tag not in glance.state_tags],
        state_tags=glance.state_tags,
        commitment=glance.commitment,
        fact=glance.fact,
        flags=glance.flags,
    )
    pools = flag_pools(slots, glance.flags)
    commitment = commitment_pools(slots, glance.flags)
    if persona is Persona.EDITOR and (vague := vague_word(text)):
        sort, words = vague
        slots |= words
        # In "I'll get to it somehow" the whole promise is at fault, not one word of it.
        pools += commitment if commitment == ["vague_commitment"] else [f"vague.{sort}"]
    pools += commitment
    label = None if glance.label is Label.BRAIN_DUMP else glance.label
    situations = ("again", glance.fact.kind if glance.fact else None, label and f"{label} episode")
    return [*pools, " ".join(filter(None, situations)), "plain"], slots
