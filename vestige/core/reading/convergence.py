"""The vote: three lens readings in, one reading with verdicts out."""

import operator
from collections.abc import Callable, Mapping
from typing import TypeVar

from msgspec.structs import replace

from vestige.core.moments import Moment
from vestige.core.reading.care import vote_on_care
from vestige.core.reading.readings import (
    QUORUM,
    Care,
    Commitment,
    Field,
    FlagKind,
    Label,
    Lens,
    LensReading,
    Reading,
    Tag,
    Verdict,
)
from vestige.core.settings import SmallHours
from vestige.core.words import stem
from vestige.wording import say

T = TypeVar("T")
Lenses = Mapping[Lens, LensReading]

PRECEDENCE = (Lens.INFERENTIAL, Lens.SKEPTICAL, Lens.LITERAL)  # whose wording is kept
_AGAINST_LABEL = (FlagKind.CONTRADICTION, FlagKind.TIME_MISMATCH)


def is_grounded(reading: LensReading, text: str) -> bool:
    """Whether every quote in a lens's reading is really in the entry's text."""
    quotes = [quote for flag in reading.flags for quote in flag.quotes]
    quotes += [reading.commitment.quote] if reading.commitment else []
    placed = all(span.quote and text[slice(*span.span)] == span.quote for span in reading.items)
    return placed and all(quote and quote in text for quote in [*quotes, reading.cue or text])


def quotes_overlap(text: str, one: str, other: str) -> bool:
    """Whether two quotes from a text cover any of the same characters."""
    a, b = text.find(one), text.find(other)
    return a < b + len(other) and b < a + len(one)


def vote(
    values: Mapping[Lens, T | None],
    *,
    flagged: bool = False,
    agree: Callable[[T, T], bool] = operator.eq,
) -> Field[T]:
    """Combine the lenses' values for one field into a value and a verdict.

    Two that agree are a consensus, with conflict if `flagged`, and Inferential alone a candidate.
    None abstains, and if all do the consensus is None. Anything else is undecided, as it is when
    fewer than two lenses are in `values`.
    """
    if len(values) < QUORUM:
        return Field(note=say("verdicts.no_quorum"))
    given = {lens: value for lens in PRECEDENCE if (value := values.get(lens)) is not None}
    for value in given.values():
        if sum(agree(value, other) for other in given.values()) >= QUORUM:
            return Field(value, Verdict.CONSENSUS_WITH_CONFLICT if flagged else Verdict.CONSENSUS)
    if not given:
        return Field(None, Verdict.CONSENSUS)
    if list(given) == [Lens.INFERENTIAL]:
        return Field(given[Lens.INFERENTIAL], Verdict.CANDIDATE)
    return Field(note=say("verdicts.split" if len(given) > 1 else "verdicts.alone"))


def resolve(text: str, lenses: Lenses) -> Reading:
    """Vote on the lenses' label, tags, tone, commitment and care, and return them as a reading.

    It has Skeptical's flags, and no items. With fewer than two lenses, or two that can't read the
    language, only care is decided.
    """
    care = Field(vote_on_care(text, lenses), Verdict.CONSENSUS)
    if len(lenses) < QUORUM:
        return _undecided_reading(say("verdicts.no_quorum"), care)
    if sum(reading.foreign for reading in lenses.values()) >= QUORUM:
        return replace(_undecided_reading(say("verdicts.foreign"), care), foreign=True)

    def each(pick: Callable[[LensReading], T]) -> dict[Lens, T]:
        return {lens: pick(reading) for lens, reading in lenses.items()}

    def overlapping(a: Commitment, b: Commitment) -> bool:
        return quotes_overlap(text, a.quote, b.quote)

    flags = lenses[Lens.SKEPTICAL].flags if Lens.SKEPTICAL in lenses else ()
    kinds = {flag.kind for flag in flags}
    label = vote(each(lambda r: r.label), flagged=not kinds.isdisjoint(_AGAINST_LABEL))
    commitment = vote(
        each(lambda r: r.commitment), flagged=FlagKind.VAGUE_COMMITMENT in kinds, agree=overlapping
    )
    if commitment.value is None:
        flags = tuple(flag for flag in flags if flag.kind is not FlagKind.VAGUE_COMMITMENT)
    disputed = [quote for flag in flags if flag.kind in _AGAINST_LABEL for quote in flag.quotes]
    return Reading(
        label=label,
        tags=_vote_on_tags(lenses, disputed),
        tone=_vote_on_tone(each(lambda r: r.tone)),
        commitment=commitment,
        flags=flags,
        cue=_pick_cue(lenses, label.value),
        care=care,
    )


def apply_goblin_hours(
    label: Field[Label], moment: Moment, hours: SmallHours | None
) -> Field[Label]:
    """Label an entry from the small hours Goblin Hours, unless it has a more specific label.

    It never overrides the user. With the small hours off, Goblin Hours becomes Brain Dump.
    """
    if label.verdict is Verdict.USER:
        return label
    if hours is None:
        switched_off = label.value is Label.GOBLIN_HOURS
        return replace(label, value=Label.BRAIN_DUMP) if switched_off else label
    weak = label.value in (None, Label.BRAIN_DUMP)
    unproven = label.value is Label.GOBLIN_HOURS and not label.verdict.counts
    if (weak or unproven) and moment in hours:
        return Field(Label.GOBLIN_HOURS, Verdict.CLOCK)
    return label


def _undecided_reading(note: str, care: Field[Care]) -> Reading:
    """Return a reading with every field but care undecided, and a note that says why."""
    return Reading(
        Field(note=note), Field(note=note), Field(note=note), Field(note=note), care=care
    )


def _vote_on_tone(tones: Mapping[Lens, str | None]) -> Field[str]:
    """Pick the tone: the inferential lens's if it gave one, or else by vote."""
    tone = tones.get(Lens.INFERENTIAL)
    if tone is None:
        return vote(tones)
    shared = list(tones.values()).count(tone) >= QUORUM
    return Field(tone, Verdict.CONSENSUS if shared else Verdict.CANDIDATE)


def _pick_cue(lenses: Lenses, label: Label | None) -> str | None:
    """Return the first cue of a lens that gave this label, or of any lens if there is no label."""
    readings = (lenses[lens] for lens in PRECEDENCE if lens in lenses)
    return next((r.cue for r in readings if r.cue and label in (None, r.label)), None)


def _vote_on_tags(lenses: Lenses, disputed: list[str]) -> Field[tuple[Tag, ...]]:
    """Vote on each tag by its stem, keeping those that two lenses gave, or Inferential alone.

    An agreed state tag within a `disputed` quote is marked as in conflict. The field is a consensus
    unless it has only candidates, or every tag was dropped.
    """
    offered = {
        lens: {
            stem(name).replace("-", ""): Tag(name, Verdict.CANDIDATE, name in reading.state_tags)
            for name in (*reading.tags, *reading.state_tags)
        }
        for lens, reading in lenses.items()
    }
    keys = dict.fromkeys(key for lens in PRECEDENCE for key in offered.get(lens, ()))
    kept = []
    for key in keys:
        spellings = {lens: tags.get(key) for lens, tags in offered.items()}
        result = vote(spellings, agree=lambda a, b: True)  # they have one stem
        if tag := result.value:
            doubted = tag.state and any(stem(tag.name) in stem(quote) for quote in disputed)
            conflict = doubted and result.verdict.counts
            kept.append(
                replace(
                    tag, verdict=Verdict.CONSENSUS_WITH_CONFLICT if conflict else result.verdict
                )
            )
    if keys and not kept:
        return Field(note=say("verdicts.alone"))
    only_candidates = kept and not any(tag.verdict.counts for tag in kept)
    return Field(tuple(kept), Verdict.CANDIDATE if only_candidates else Verdict.CONSENSUS)
