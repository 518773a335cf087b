"""The one question that a spoken entry gets, as soon as it is transcribed."""

from collections.abc import Sequence

from vestige.core.entries import Entry, Persona
from vestige.core.frames import framed
from vestige.core.reading import Care, LensReading
from vestige.core.voice import Evidence, guard


def follow_up(
    text: str, glance: LensReading, persona: Persona, earlier: Sequence[Entry]
) -> str | None:
    if glance.care is not Care.ORDINARY:
        return None
    heard = [other.follow_up for other in earlier if other.follow_up]
    lines = framed(f"follow_ups.plain.{persona}", {"cue": glance.cue or text[:80]}, heard, text)
    return guard(lines, Evidence((text,)))
