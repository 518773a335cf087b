"""The one or two lines that Vestige says about an entry once it has been read."""

import zlib
from collections.abc import Sequence

from msgspec.structs import replace

from vestige.core.entries import Entry, Observation, ObservationKind
from vestige.core.reading.care import acknowledgment
from vestige.core.reading.readings import Verdict
from vestige.core.voice.frames import Speaker
from vestige.core.voice.guard import LineEvidence, guard, quotes_in
from vestige.core.voice.slots import slots_of, undated_pools

MOST = 2
REST = 3


def observe(entry: Entry, earlier: Sequence[Entry]) -> tuple[Observation, ...]:
    """Return one or two observations about an entry, or else one acknowledgment.

    `earlier`, newest first, only decides which kinds rest and which frames were heard lately.
    """
    if not entry.reading.light:
        return (acknowledgment(),)
    heard = "\n".join(seen.text for other in earlier for seen in other.observations)
    speaker = Speaker("observations", entry.persona, zlib.crc32(entry.text.encode()), heard)
    slots = _slots(entry)
    pools = _pools(entry, slots)
    evidence = LineEvidence((entry.text,), (slots["time"],) if "time" in slots else ())
    made: list[Observation] = []
    for kind in _kinds_due(list(pools), earlier):
        if line := guard(speaker.lines(pools[kind], slots), evidence):
            quotes = quotes_in(line, evidence)
            made.append(Observation(kind, line, quotes, None if quotes else "label"))
    own = replace(acknowledgment(), text=next(speaker.lines(["acknowledgment"], {})))
    return tuple(made) or (own,)


def observe_again(before: Entry, entry: Entry, earlier: Sequence[Entry]) -> tuple[Observation, ...]:
    """Redo an entry's observations after a correction, keeping those with the same evidence."""
    fresh = observe(entry, earlier)
    if not (before.reading.light and entry.reading.light):
        return fresh
    standing = {
        (seen.kind, seen.quotes, seen.field): seen
        for seen in before.observations
        if _grounds(before, seen.kind) == _grounds(entry, seen.kind)
    }
    return tuple(standing.get((seen.kind, seen.quotes, seen.field), seen) for seen in fresh)


def _grounds(entry: Entry, kind: ObservationKind) -> object:
    """Return what an observation of this kind depends on, beside its quotes."""
    return (entry.reading.label, entry.moment) if kind is ObservationKind.THEME else entry.text


def _kinds_due(kinds: list[ObservationKind], earlier: Sequence[Entry]) -> list[ObservationKind]:
    """Pick the kinds not used in the last few entries; if all were, the one used longest ago."""
    fired = [
        {seen.kind for seen in other.observations if seen.field != "text"}
        for other in earlier[:REST]
    ]

    def rested(kind: ObservationKind) -> int:
        return next((ago for ago, then in enumerate(fired) if kind in then), REST)

    fresh = [kind for kind in kinds if rested(kind) == REST]
    return fresh[:MOST] or sorted(kinds, key=rested, reverse=True)[:1]


def _slots(entry: Entry) -> dict[str, str]:
    """Return the entry's words for templates to quote, less any that its follow-up quoted."""
    reading = entry.reading
    found = slots_of(entry.text, reading.commitment.counted, reading.fact)
    slots = {name: words for name, words in found.items() if words not in (entry.follow_up or "")}
    if entry.moment.at:
        slots["time"] = f"{entry.moment.at:%H:%M}"
    return slots


def _pools(entry: Entry, slots: dict[str, str]) -> dict[ObservationKind, list[str]]:
    """Return the pools of templates for each kind of observation that fits, the best first."""
    pools: dict[ObservationKind, list[str]] = {}
    if task := slots.get("task"):
        pools[ObservationKind.COMMITMENT] = undated_pools(task, entry.text) or ["task"]
    if facts := sorted(slots.keys() & {"sleep", "meal"}):
        pools[ObservationKind.FACT] = facts
    if entry.reading.label.verdict is Verdict.CLOCK:
        pools[ObservationKind.THEME] = ["clock"]
    return pools
