"""Keeping the list short: the most telling first, and restatements folded away."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from vestige.core.patterns.activity_tags import vagueness
from vestige.core.patterns.families import family_of
from vestige.core.patterns.identity import PatternKind
from vestige.core.patterns.lifecycle import PatternState
from vestige.core.patterns.pattern import Pattern, Standing
from vestige.core.reading.readings import Label

LISTED = 12
NEARLY_THE_SAME = 0.7  # of the entries of either, the share that both have
NEARLY_WITHIN = 0.75

_STANDINGS = {standing: place for place, standing in enumerate(Standing)}
# Of two patterns on the same entries, the one that says more in fewer words comes first.
_KINDS = (
    *(
        PatternKind.CONTEXT,
        PatternKind.FOLLOWS,
        PatternKind.LABEL,
        PatternKind.SMALL_HOURS,
        PatternKind.COMMITMENT,
    ),
    *(PatternKind.DRIFT, PatternKind.WORD, PatternKind.TEMPORAL, PatternKind.TAG_PAIR),
)


def rank_patterns(patterns: Iterable[Pattern]) -> list[Pattern]:
    """Rank patterns, marking those that restate a stronger one or don't fit in the list."""
    folded = list(_fold(sorted(patterns, key=_strength)))
    standing = _interleave_kinds([pattern for pattern in folded if pattern.stands])
    # However many links there are, they leave room for the plain label counts.
    others = [p for p in standing if p.signature.kind is not PatternKind.LABEL]
    out = {pattern.id for pattern in others[LISTED - (len(standing) - len(others)) :]}
    marked = [replace(pattern, crowded_out=pattern.id in out) for pattern in standing]
    return marked + [pattern for pattern in folded if not pattern.stands]


def _fold(by_strength: Iterable[Pattern]) -> Iterator[Pattern]:
    """Mark each pattern that restates a stronger one as folded under it.

    A skipped or dropped pattern keeps its restatements, which would else take its place.
    """
    hosts: list[tuple[Pattern, frozenset[str]]] = []
    for pattern in by_strength:
        host = None
        alive = pattern.life.state is PatternState.ACTIVE or pattern.life.muted
        if alive and pattern.entries and pattern.standing is not Standing.COULD_BE_CHANCE:
            entries = frozenset(pattern.entries)
            if not (host := _restated_pattern(pattern, entries, hosts)):
                hosts.append((pattern, entries))
        yield replace(pattern, folded_under=host, crowded_out=False)


def _interleave_kinds(by_strength: Sequence[Pattern]) -> list[Pattern]:
    """Reorder patterns so that, after the links and labels, the kinds take turns."""
    seen: Counter[PatternKind] = Counter()
    rounds = {}
    for pattern in by_strength:
        kind = pattern.signature.kind
        seen[kind] += kind is not PatternKind.LABEL and (
            pattern.link is None or _links_to_brain_dump(pattern)
        )
        rounds[pattern.id] = seen[kind]
    return sorted(by_strength, key=lambda pattern: rounds[pattern.id])


def match_order(pattern: Pattern) -> tuple[int, int, float, int, str]:
    """A sort key for an entry's matches: clear links, then most evidence, then most recent."""
    kind, latest = _KINDS.index(pattern.signature.kind), pattern.last_seen.instant
    return _STANDINGS[pattern.standing], -len(pattern.entries), -latest, kind, pattern.id


def _strength(pattern: Pattern) -> tuple[object, ...]:
    """A sort key for the list: clear links, the surest first; then labels; then other counts."""
    signature, link = pattern.signature, pattern.link
    dull = _links_to_brain_dump(pattern)
    place = _STANDINGS[Standing.COUNT if dull else pattern.standing]
    # However sure, a pair is wordier than its one tag, and a bare weekday says less than a label.
    lesser = link is not None and (
        signature.kind is PatternKind.TAG_PAIR or not signature.key.label
    )
    chance = link.chance if link else 1.0
    not_label, vague = signature.kind is not PatternKind.LABEL, vagueness(signature.activity)
    return place, dull, not_label, lesser, chance, vague, match_order(pattern)


def _links_to_brain_dump(pattern: Pattern) -> bool:
    """Whether a pattern is a clear link to Brain Dump, which is a link to nothing in particular."""
    return pattern.signature.key.label is Label.BRAIN_DUMP and pattern.standing is Standing.CLEAR


def _restated_pattern(
    pattern: Pattern, entries: frozenset[str], hosts: Sequence[tuple[Pattern, frozenset[str]]]
) -> str | None:
    """Return the id of a stronger pattern on nearly the same entries, or None."""
    if pattern.signature.kind is PatternKind.LABEL:  # the plainest statement, and never folded
        return None
    key = pattern.signature.key
    for host, theirs in hosts:
        shared = len(entries & theirs)
        if shared >= NEARLY_THE_SAME * (len(entries) + len(theirs) - shared):
            return host.id
        # A link within a stronger one to its label, or a word within its family, adds nothing.
        narrower = (
            key.label and key.label is host.signature.key.label and host.link and pattern.link
        ) or (
            key.word and host.signature.kind is PatternKind.DRIFT and _shares_words(pattern, host)
        )
        if narrower and shared >= NEARLY_WITHIN * len(entries):
            return host.id
    return None


def _shares_words(pattern: Pattern, host: Pattern) -> bool:
    """Whether a word pattern's words belong to a drift pattern's family."""
    return any(family_of(word) == host.signature.key.word for word in pattern.spellings)
