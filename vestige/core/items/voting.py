"""The vote on items: spans of the same kind that overlap agree."""

from collections.abc import Mapping

from msgspec.structs import replace

from vestige.core.reading.convergence import PRECEDENCE, vote
from vestige.core.reading.readings import ItemSpan, Lens, LensReading, Span, Verdict


def overlap(one: Span | None, other: Span | None) -> bool:
    """Whether two spans of a text share a character."""
    return bool(one and other and one[0] < other[1] and other[0] < one[1])


def vote_on_items(lenses: Mapping[Lens, LensReading]) -> list[tuple[ItemSpan, Verdict]]:
    """Return the spans that two lenses agree on, and Inferential's own as candidates, in order.

    Of overlapping spans of one kind only one is kept, and a majority's beats a candidate.
    """
    kept: list[tuple[ItemSpan, Verdict]] = []
    offered = (span for lens in PRECEDENCE if lens in lenses for span in lenses[lens].items)
    for span in offered:
        alike = {
            lens: next((other for other in reading.items if _agree(span, other)), None)
            for lens, reading in lenses.items()
        }
        result = vote(alike, agree=lambda a, b: True)
        rivals = [each for each in kept if _same_place(span, each[0])]
        # Of two readings of the same words, a majority beats Inferential alone.
        if result.value and all(result.verdict.counts > verdict.counts for _, verdict in rivals):
            kept = [each for each in kept if each not in rivals]
            kept.append((_merged(span, [s for s in alike.values() if s]), result.verdict))
    return sorted(kept, key=lambda each: each[0].start)


def _same_place(one: ItemSpan, other: ItemSpan) -> bool:
    """Return whether two spans are of one kind and overlap in the text."""
    return one.kind is other.kind and overlap(one.span, other.span)


def _agree(one: ItemSpan, other: ItemSpan) -> bool:
    """Whether two spans tell of the same thing. A dose taken and a dose missed don't."""
    return _same_place(one, other) and (one.label, one.taken) == (other.label, other.taken)


def _merged(span: ItemSpan, alike: list[ItemSpan]) -> ItemSpan:
    """Give a span the name, person and quality that most of the agreeing lenses gave."""
    fields = {}
    for name in ("name", "to", "quality"):
        given = [value for each in (span, *alike) if (value := getattr(each, name))]
        fields[name] = max(given, key=[getattr(each, name) for each in alike].count, default=None)
    return replace(span, **fields)
