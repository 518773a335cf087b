"""Counting the diary, and bringing the known patterns up to date with it."""

import datetime as dt
from collections.abc import Collection, Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from vestige.core.patterns.claims import claim, spellings, title
from vestige.core.patterns.counting import meets_threshold, tally
from vestige.core.patterns.identity import PatternKind, Signature
from vestige.core.patterns.lifecycle import Support, apply_due_moves
from vestige.core.patterns.links import CLEAR, Link, LinkTester
from vestige.core.patterns.pattern import Pattern, Standing
from vestige.core.patterns.ranking import rank_patterns
from vestige.core.patterns.window import (
    RECENT_DAYS,
    CountedEntry,
    EntrySummary,
    EntryWindow,
    window_start,
)
from vestige.core.settings import SmallHours

DETECT_EVERY = 3


class DetectionInput(Struct, frozen=True):
    """What detection needs to know: the entries, the time and the user's small hours."""

    traces: Sequence[EntrySummary]
    newest: Sequence[float]
    now: dt.datetime
    hours: SmallHours | None
    mode_names: dict[str, str] = {}  # by id


def detect(
    diary: DetectionInput, known: Iterable[Pattern], *, discover: bool = True
) -> list[Pattern]:
    """Recount and rank the known patterns and, with `discover`, find new ones.

    A known pattern with no title or no text, as `forgetting` leaves it, is worded afresh.
    """
    today = diary.now.date()
    start = window_start(today)
    window = EntryWindow(trace for trace in diary.traces if trace.moment.date >= start)
    evidence = tally(window, diary.hours, window_start(today, RECENT_DAYS))
    patterns = {pattern.signature: pattern for pattern in known}
    for signature, marks in evidence.items() if discover else ():
        if meets_threshold(signature, marks) and signature not in patterns:
            moment = marks[0].moment
            patterns[signature] = Pattern(
                signature.id, signature, "", Standing.COUNT, moment, moment
            )
    tester = LinkTester(window, diary.mode_names)
    return rank_patterns(
        _recount(p, evidence.get(s, ()), tester, diary) for s, p in patterns.items()
    )


def _recount(
    pattern: Pattern, evidence: Sequence[CountedEntry], tester: LinkTester, diary: DetectionInput
) -> Pattern:
    """Update one pattern's evidence, state, test against chance and wording."""
    signature = pattern.signature
    first, last = pattern.first_seen, pattern.last_seen
    if evidence:
        first, last = evidence[0].moment, evidence[-1].moment
    life = apply_due_moves(
        pattern.life, Support(signature, evidence, last.instant, diary.newest), diary.now
    )
    link = tester.weigh(signature) if evidence else None
    words = spellings(signature, evidence)
    frozen = life.muted and pattern.text  # it stays as the user last saw it
    return replace(
        pattern,
        title=_kept_title(pattern, words) or title(signature, words, diary.mode_names),
        standing=_standing(signature, link),
        first_seen=first,
        last_seen=last,
        text=frozen or claim(signature, evidence, link, diary.now.date(), diary.hours),
        entries=tuple(mark.id for mark in evidence),
        life=life,
        link=pattern.link if frozen else link,
        spellings=tuple(sorted({*pattern.spellings, *words})),
    )


def _kept_title(pattern: Pattern, words: Collection[str]) -> str:
    """Return the pattern's title, or "" if it uses a family's head word that wasn't written."""
    head = pattern.signature.key.word if pattern.signature.kind is PatternKind.DRIFT else None
    unwritten = words and head not in words and head in pattern.title.replace(",", "").split()[1:]
    return "" if unwritten else pattern.title


def _standing(signature: Signature, link: Link | None) -> Standing:
    """Classify a pattern as a plain count, a clear link, or a link that could be chance."""
    if not signature.is_link:
        return Standing.COUNT
    return Standing.CLEAR if link and link.chance <= CLEAR else Standing.COULD_BE_CHANCE
