"""The one or two lines that Vestige says about an entry once it has been read."""

from collections.abc import Sequence

from vestige.core.entries import Entry, Observation, ObservationKind
from vestige.core.frames import framed
from vestige.core.voice import Evidence, guard, quotes_in


def observe(entry: Entry, earlier: Sequence[Entry]) -> tuple[Observation, ...]:
    reading = entry.reading
    if reading.quiet:
        return ()
    evidence = Evidence((entry.text,))
    heard = [seen.text for other in earlier for seen in other.observations]
    slots = {"cue": reading.cue or entry.text[:80]}
    lines = framed(f"observations.plain.{entry.persona}", slots, heard, entry.text)
    line = guard(lines, evidence)
    return (Observation(ObservationKind.THEME, line, quotes_in(line, evidence)),) if line else ()
