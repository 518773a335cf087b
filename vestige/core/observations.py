"""The one or two lines that Vestige says about an entry once it has been read."""

import zlib
from collections.abc import Sequence

from vestige.core.entries import Entry, Observation, ObservationKind, Persona
from vestige.core.frames import Slots, Speaker
from vestige.core.reading import Label, Reading, Verdict
from vestige.core.slots import commitment_pools, flag_pools, slots_of, vague_word
from vestige.core.voice import Evidence, guard, quotes_in

MOST = 2
REST = 3

_NAMES = ("label", "time", "tags", "topic")  # the slots that stand unquoted


def observe(entry: Entry, earlier: Sequence[Entry]) -> tuple[Observation, ...]:
    """`earlier`, newest first, only decides which kinds rest and which frames were heard lately."""
    if entry.reading.quiet:
        return ()
    heard = "\n".join(seen.text for other in earlier for seen in other.observations)
    speaker = Speaker("observations", entry.persona, zlib.crc32(entry.text.encode()), heard)
    pools, slots = _material(entry)
    evidence = Evidence((entry.text,), tuple(filter(None, map(slots.get, _NAMES))))
    made: list[Observation] = []
    for kind in _due(list(pools), earlier):
        last_resort = [] if made else ["kept"]
        if line := guard(speaker.lines(pools[kind] + last_resort, slots), evidence):
            quotes = quotes_in(line, evidence)
            made.append(Observation(kind, line, quotes, None if quotes else _field(line, slots)))
            slots = _unspent(slots, quotes)
    return tuple(made)


def observe_again(before: Entry, entry: Entry, earlier: Sequence[Entry]) -> tuple[Observation, ...]:
    """After a correction. A line stays as it was seen, unless what it rests on has changed."""
    standing = {
        seen.kind: seen
        for seen in before.observations
        if _grounds(before, seen.kind) == _grounds(entry, seen.kind)
    }
    fresh = observe(entry, earlier)
    lines = tuple(standing.get(seen.kind, seen) for seen in fresh)
    quotes = [quote for seen in lines for quote in set(seen.quotes)]
    return lines if len(set(quotes)) == len(quotes) else fresh


def _grounds(entry: Entry, kind: ObservationKind) -> object:
    reading = entry.reading
    return {
        ObservationKind.CONTRADICTION: reading.flags,
        ObservationKind.COMMITMENT: (reading.commitment, reading.flags),
        ObservationKind.FACT: reading.fact or reading.tags,
        ObservationKind.THEME: (reading.label, reading.cue, reading.tags, entry.moment),
    }[kind]


def _due(kinds: list[ObservationKind], earlier: Sequence[Entry]) -> list[ObservationKind]:
    """The kinds that aren't resting; if all are, the one that has rested longest."""
    fired = [{seen.kind for seen in other.observations} for other in earlier[:REST]]

    def rested(kind: ObservationKind) -> int:
        return next((ago for ago, then in enumerate(fired) if kind in then), REST)

    return [kind for kind in kinds if rested(kind) == REST][:MOST] or [max(kinds, key=rested)]


def _material(entry: Entry) -> tuple[dict[ObservationKind, list[str]], Slots]:
    """The pools of frames for each kind that the entry has, most telling first, and the slots."""
    reading, label = entry.reading, entry.reading.label.value
    if reading.foreign:
        return {ObservationKind.THEME: ["foreign"]}, {}
    slots = slots_of(
        entry.text,
        cue=reading.cue,
        tags=[tag.name for tag in reading.counted_tags if not tag.state],
        state_tags=[tag.name for tag in reading.counted_tags if tag.state and tag.name != label],
        commitment=reading.commitment.value,
        fact=reading.fact,
        flags=reading.flags,
    )
    slots["label"] = label and label.shown
    slots["time"] = f"{entry.moment.at:%H:%M}" if entry.moment.at else None
    theme = _theme_pools(reading)
    if entry.persona is Persona.EDITOR and entry.lenses and (vague := vague_word(entry.text)):
        sort, words = vague
        slots |= words
        theme.insert(0, f"vague.{sort}")
    sure = reading.commitment.verdict.counts
    commitment = commitment_pools(slots, reading.flags)
    facts = [reading.fact.kind.value] if reading.fact and slots["fact"] else []
    pools = {
        ObservationKind.CONTRADICTION: flag_pools(slots, reading.flags),
        ObservationKind.COMMITMENT: commitment if sure else commitment and ["possible_commitment"],
        ObservationKind.FACT: facts or (["missed"] if slots["missed"] else []),
        ObservationKind.THEME: theme,
    }
    return {kind: its_pools for kind, its_pools in pools.items() if its_pools}, slots


def _theme_pools(reading: Reading) -> list[str]:
    label, verdict = reading.label.value, reading.label.verdict
    if label and verdict is Verdict.USER:
        return ["own_label"]
    if label is Label.BRAIN_DUMP or label is None:
        return ["plain"]
    if verdict is Verdict.CLOCK:
        return ["clock"]
    return [f"{label} labelled" if verdict.counts else "candidate", "plain"]


def _field(line: str, slots: Slots) -> str:
    """What a line without a quote rests on."""
    named = (field for field in ("label", "tags") if (value := slots.get(field)) and value in line)
    return next(named, "text")


def _unspent(slots: Slots, quotes: Sequence[str]) -> Slots:
    """The slots that a second line can use without quoting the same words again."""
    return {
        name: value
        for name, value in slots.items()
        if name in _NAMES or not (value and any(value in q or q in value for q in quotes))
    }
