"""Keeping the list short: the findings first, and restatements folded away."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from vestige.core.days.factors import FACT_KINDS
from vestige.core.patterns.activity_tags import vagueness
from vestige.core.patterns.families import family_of
from vestige.core.patterns.identity import Direction, PatternKind, TimedFrom
from vestige.core.patterns.lifecycle import PatternState
from vestige.core.patterns.pattern import Pattern, Standing
from vestige.core.reading.readings import Label

LISTED = 12
FINDINGS = 5
NEARLY_THE_SAME = 0.7  # of the entries of either, the share that both have
NEARLY_WITHIN = 0.75

_STANDINGS = {standing: place for place, standing in enumerate(Standing)}
# Of two patterns on the same entries, the one that says more in fewer words comes first.
_KINDS = (
    *(PatternKind.DAY_LINK, PatternKind.CHANGE, PatternKind.TIMING),
    *(PatternKind.CONTEXT, PatternKind.FOLLOWS),
    *(PatternKind.LABEL, PatternKind.SMALL_HOURS, PatternKind.COMMITMENT),
    *(PatternKind.DRIFT, PatternKind.WORD, PatternKind.TEMPORAL, PatternKind.TAG_PAIR),
)


def rank_patterns(patterns: Iterable[Pattern]) -> list[Pattern]:
    """Return all the patterns in list order: findings, others that stand, then the remainder.

    Restatements get `folded_under`, and those past the list's length `crowded_out`. Of those that
    come with `finding` set, only the strongest `FINDINGS` that stand keep it.
    """
    folded = list(_fold(sorted(patterns, key=_strength)))
    findings = [pattern for pattern in folded if pattern.stands and pattern.finding][:FINDINGS]
    leading = {pattern.id for pattern in findings}
    rest = [replace(p, finding=False) if p.finding else p for p in folded if p.id not in leading]
    standing = findings + _interleave_kinds([pattern for pattern in rest if pattern.stands])
    # However many links there are, they leave room for the plain label counts.
    others = [p for p in standing if p.signature.kind is not PatternKind.LABEL]
    out = {pattern.id for pattern in others[LISTED - (len(standing) - len(others)) :]}
    marked = [replace(pattern, crowded_out=pattern.id in out) for pattern in standing]
    return marked + [pattern for pattern in rest if not pattern.stands]


def _fold(by_strength: Sequence[Pattern]) -> Iterator[Pattern]:
    """Yield every pattern in order, with `folded_under` set afresh and `crowded_out` cleared.

    The parent is a stronger unfolded pattern that it restates, even a muted one. A same-day link of
    more of a label with a tag first folds under a muted context link of that label and tag. Label
    counts, and patterns that are closed, under threshold, empty or could be chance, get no parent.
    """
    unfolded: list[tuple[Pattern, frozenset[str]]] = []
    muted = {
        (p.signature.key.label, p.signature.tags): p.id
        for p in by_strength
        if p.life.muted and p.signature.kind is PatternKind.CONTEXT
    }
    for pattern in by_strength:
        parent, key = None, pattern.signature.key
        alive = pattern.life.state is PatternState.ACTIVE or pattern.life.muted
        if alive and pattern.entries and pattern.standing is not Standing.COULD_BE_CHANCE:
            entries = frozenset(pattern.entries)
            if (key.lag, key.direction) == (0, Direction.MORE):
                parent = muted.get((key.label, pattern.signature.tags))
            if not (parent := parent or _restated_pattern(pattern, entries, unfolded)):
                unfolded.append((pattern, entries))
        yield replace(pattern, folded_under=parent, crowded_out=False)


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
    """A sort key for the list: clear links, then labels, other counts, and what could be chance.

    Clear links go by `_news`, then mostly by how sure they are. One to Brain Dump follows the
    counts.
    """
    signature, link = pattern.signature, pattern.link
    dull = _links_to_brain_dump(pattern)
    place = _STANDINGS[Standing.COUNT if dull else pattern.standing]
    # However sure, a pair is wordier than its one tag, and a bare weekday says less than a label.
    lesser = link is not None and (
        signature.kind is PatternKind.TAG_PAIR or not signature.key.label
    )
    chance = link.chance if link else 1.0
    not_label, vague = signature.kind is not PatternKind.LABEL, vagueness(signature.activity)
    if link and signature.kind is PatternKind.TIMING and pattern.standing is Standing.CLEAR:
        chance = 1 - link.inside.hits / link.inside.of  # the clock has more times, so is surer
        vague = signature.key.timed_from is TimedFrom.CLOCK
    return place, dull, not_label, _news(pattern), lesser, chance, vague, match_order(pattern)


def _news(pattern: Pattern) -> int:
    """Return a sort rank, lowest for what the person is least likely to know already.

    It is 0 for a change or a link to a fact, 1 for any other across days, and 2 for the rest.
    """
    signature = pattern.signature
    if signature.key.factor in FACT_KINDS or signature.kind is PatternKind.CHANGE:
        return 0
    return 1 if signature.across_days else 2


def _links_to_brain_dump(pattern: Pattern) -> bool:
    """Whether a pattern is a clear link to Brain Dump, which is a link to nothing in particular."""
    return pattern.signature.key.label is Label.BRAIN_DUMP and pattern.standing is Standing.CLEAR


def _restated_pattern(
    pattern: Pattern, entries: frozenset[str], unfolded: Sequence[tuple[Pattern, frozenset[str]]]
) -> str | None:
    """Return the id of the first pattern in `unfolded` that this one restates, or None.

    They must have nearly the same entries, or this one lie mostly within a link to its label or its
    word's family. Like changes or timings need share no entries. A label count restates nothing.
    """
    if pattern.signature.kind is PatternKind.LABEL:  # the plainest statement, and never folded
        return None
    key = pattern.signature.key
    for parent, theirs in unfolded:
        if not _may_restate(pattern, parent):
            continue
        if key.since or key.timed_from:  # one fall, seen from two dates; one hour, told two ways
            return parent.id
        shared = len(entries & theirs)
        if shared >= NEARLY_THE_SAME * (len(entries) + len(theirs) - shared):
            return parent.id
        # A link within a stronger one to its label, or a word within its family, adds nothing.
        same_label = key.label and key.label is parent.signature.key.label
        narrower = (same_label and parent.link and pattern.link) or (
            key.word
            and parent.signature.kind is PatternKind.DRIFT
            and _shares_words(pattern, parent)
        )
        if narrower and shared >= NEARLY_WITHIN * len(entries):
            return parent.id
    return None


def _may_restate(pattern: Pattern, parent: Pattern) -> bool:
    """Whether a pattern is of a sort that could fold under `parent`. Entries aren't compared.

    One across days needs a parent of its kind, label and direction. Any other may fold under any
    pattern within entries or, unless it is a promise or has another label, under a day link to more
    of a label.
    """
    ours, theirs = pattern.signature, parent.signature
    if ours.across_days:
        alike = (ours.kind, ours.key.label, ours.key.direction)
        return alike == (theirs.kind, theirs.key.label, theirs.key.direction)
    if theirs.across_days:
        is_link = theirs.kind is PatternKind.DAY_LINK and theirs.key.direction is Direction.MORE
        return is_link and not ours.key.topic and ours.key.label in (None, theirs.key.label)
    return True


def _shares_words(pattern: Pattern, parent: Pattern) -> bool:
    """Whether a word pattern's words belong to a drift pattern's family."""
    return any(family_of(word) == parent.signature.key.word for word in pattern.spellings)
