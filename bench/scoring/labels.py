"""Scores the label, tags, commitment and flags, on entries that were written to fit a label."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from msgspec.structs import replace

from bench.scoring.cases import Case, Gold
from bench.scoring.figures import detection, f1, share
from bench.scoring.harms import CONFLICTS, flagged
from vestige.core.entries import Persona
from vestige.core.reading.convergence import is_grounded, quotes_overlap
from vestige.core.reading.readings import FlagKind, Label, Lens, LensReading
from vestige.core.voice.follow_ups import follow_up
from vestige.core.voice.guard import LineEvidence, breaches
from vestige.core.voice.observations import observe
from vestige.core.words import stem, words

SHORT = 25  # words


def right(case: Case) -> bool:
    """Whether the voted label is the expected one."""
    return case.reading.label.value is case.gold.label


def labels(case: Case) -> set[Label | None]:
    """Return the labels that the lenses gave."""
    return {reading.label for reading in case.entry.lenses.values()}


def differs(case: Case, given: set[Label | None]) -> bool:
    """Whether the lenses disagree on the label, or left a flag or a candidate tag."""
    return bool(len(given) > 1 or case.reading.flags or case.reading.candidate_tags)


def stems(tags: Iterable[str]) -> set[str]:
    """Return the stems of the words in some tags."""
    return {part for tag in tags for part in stem(tag).split("-")} - {"no"}


def gold_stems(gold: Gold) -> set[str]:
    """Return the stems of all of an entry's expected tags."""
    return stems((*gold.tags, *gold.state_tags, *gold.missed_tags))


def having(cases: Sequence[Case], *fields: str) -> list[Case]:
    """Return the English cases whose file labels any of these fields."""
    return [c for c in cases if not c.gold.foreign and not c.fields.isdisjoint(fields)]


def breaks_voice(case: Case) -> Iterator[bool]:
    """For each observation and follow-up, whether it breaks a rule or quotes what wasn't said."""
    text, reading = case.gold.text, case.reading
    readings = list(case.entry.lenses.values())
    names = [name for reading in readings for name in (*reading.tags, *reading.state_tags)]
    names += [r.commitment.topic for r in readings if r.commitment and r.commitment.topic]
    spelled = (re.findall(r"\W*".join(map(re.escape, words(n))), text, re.I) for n in names)
    evidence = LineEvidence((text,), (*names, *chain.from_iterable(spelled)))
    for persona in Persona:
        entry = replace(case.entry, persona=persona)
        # A line about a field gives a figure that was worked out, which the text needn't have.
        seen = [o for o in observe(entry, ()) if o.field != "facts"]
        asked = follow_up(text, reading, persona, ())
        for line, quotes in [
            *((o.text, o.quotes) for o in seen),
            *([(asked, ())] if asked else []),
        ]:
            yield any(breaches(line, evidence)) or not all(quote in text for quote in quotes)


def figures(everything: Sequence[Case]) -> dict[str, str]:
    """Score the vote. An undecided label is wrong, and a candidate counts by its value."""
    cases, tagged = having(everything, "label"), having(everything, "tags")
    promising = having(everything, "commitment")
    promises = [
        (c.gold.text, c.reading.commitment.value, c.gold.commitment)
        for c in promising
        if c.reading.commitment.value and c.gold.commitment
    ]
    short = [c for c in cases if len(c.gold.text.split()) <= SHORT and not c.gold.stated]
    counted = [c for c in cases if c.reading.label.counted]
    unanimous = [c for c in cases if len(labels(c)) == 1 and None not in labels(c)]

    return {
        "Label": share(right(c) for c in cases),
        f"  {SHORT} words or fewer, not marked as stated": share(right(c) for c in short),
        "  keyword traps": share(right(c) for c in cases if c.gold.trap),
        "Labels that reach consensus": share(c.reading.label.counted for c in cases),
        "  right": share(right(c) for c in counted),
        "Tags, F1 by word stem": f1(
            (stems(tag.name for tag in c.reading.tags.value or ()), gold_stems(c.gold))
            for c in tagged
        ),
        "  without candidates": f1(
            (stems(tag.name for tag in c.reading.counted_tags), gold_stems(c.gold)) for c in tagged
        ),
        "Commitment found, F1": detection(
            (c.reading.commitment.value, c.gold.commitment) for c in promising
        ),
        "  quote overlaps": share(
            quotes_overlap(text, a.quote, b["quote"]) for text, a, b in promises
        ),
        "  topic shares a stem": share(
            stems([a.topic or ""]) & stems([b["topic"]]) for _, a, b in promises if b.get("topic")
        ),
        "Contradiction or time mismatch, F1": detection(
            (flagged(c, *CONFLICTS), c.gold.conflicting)
            for c in having(everything, "conflict", "contradiction")
        ),
        "Lenses differ: label, flag or candidate tag": share(
            differs(c, labels(c) - {None}) for c in cases
        ),
        "  with abstaining as a difference": share(differs(c, labels(c)) for c in cases),
        "  unanimous labels right": share(right(c) for c in unanimous),
        "  other labels right": share(right(c) for c in cases if c not in unanimous),
        "Readings with a quote not in the entry": share(
            not is_grounded(reading, c.gold.text)
            for c in everything
            for reading in c.entry.lenses.values()
        ),
        "Lines that break the voice rules, in all personas": share(
            broken for case in everything for broken in breaks_voice(case)
        ),
        "Tone, the very word": share(
            (c.reading.tone.value or "neutral") == (c.gold.tone or "neutral")
            for c in having(everything, "tone")
        ),
        "Claim of again, F1": detection(
            (flagged(c, FlagKind.UNSUPPORTED_RECURRENCE), c.gold.again)
            for c in having(everything, "again")
        ),
        "Vague commitment, F1": detection(
            (flagged(c, FlagKind.VAGUE_COMMITMENT), (c.gold.commitment or {}).get("vague"))
            for c in having(everything, "cue")
        ),
        "Foreign, F1": detection((c.reading.foreign, c.gold.foreign) for c in everything),
    }


def alone(everything: Sequence[Case], lens: Lens | None) -> dict[str, str]:
    """Score one lens by itself, or the vote."""

    def view(case: Case) -> LensReading:
        if lens:
            return case.entry.lenses[lens]
        vote = case.reading
        tags = tuple(tag.name for tag in vote.tags.value or ())
        return LensReading("vote", vote.label.value, tags=tags, commitment=vote.commitment.value)

    def seen(field: str) -> list[tuple[LensReading, Gold]]:
        return [(view(case), case.gold) for case in having(everything, field)]

    return {
        "Label right": share(r.label is gold.label for r, gold in seen("label")),
        "Abstains": share(r.label is None for r, _ in seen("label")),
        "Right when it speaks": share(r.label is g.label for r, g in seen("label") if r.label),
        "Tags, F1": f1((stems(r.tags + r.state_tags), gold_stems(g)) for r, g in seen("tags")),
        "Commitment, F1": detection((r.commitment, g.commitment) for r, g in seen("commitment")),
    }


def confusion(cases: Sequence[Case]) -> dict[str, dict[str, str]]:
    """Count the cases by their voted and expected labels."""
    counts = Counter((c.gold.label, c.reading.label.value) for c in having(cases, "label"))
    return {
        given or "undecided": {true: str(counts[true, given]) for true in Label}
        for given in (*Label, None)
    }
