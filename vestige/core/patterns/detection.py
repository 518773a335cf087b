"""Counting the diary, and bringing the known patterns up to date with it."""

import datetime as dt
from collections.abc import Collection, Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from vestige.core.days.marks import DayChoices
from vestige.core.patterns.across_days.calendar import Calendar
from vestige.core.patterns.across_days.split import DaySplit
from vestige.core.patterns.across_days.tester import DayTester, split_for
from vestige.core.patterns.chance.budget import CLEAR
from vestige.core.patterns.claims import claim, left_out, spellings, title
from vestige.core.patterns.counting import ENOUGH, meets_threshold, tally
from vestige.core.patterns.identity import PatternKind, Signature
from vestige.core.patterns.lifecycle import Support, apply_due_moves
from vestige.core.patterns.links import Link, LinkTester
from vestige.core.patterns.overview import unconfirmed_labels
from vestige.core.patterns.pattern import Pattern, Standing
from vestige.core.patterns.ranking import rank_patterns
from vestige.core.patterns.window import (
    NAMED,
    RECENT_DAYS,
    CountedEntry,
    EntrySummary,
    EntryWindow,
    window_start,
)
from vestige.core.reading.readings import Reading
from vestige.core.settings import SmallHours
from vestige.core.voice.tasks import is_ordinary_task

DETECT_EVERY = 3


class DetectionInput(Struct, frozen=True):
    """What detection needs to know: the entries, the time and the user's choices."""

    traces: Sequence[EntrySummary]
    newest: Sequence[float]
    now: dt.datetime
    hours: SmallHours | None
    mode_names: dict[str, str] = {}  # by id
    choices: DayChoices = DayChoices()


def window_calendar(
    traces: Iterable[EntrySummary], choices: DayChoices, today: dt.date
) -> Calendar:
    """Index the entries and days of the window that ends with today. Older entries are dropped."""
    start = window_start(today)
    inside = [trace for trace in traces if trace.moment.date >= start]
    return Calendar(inside, EntryWindow(inside), choices, start, today)


def detect(
    diary: DetectionInput, known: Iterable[Pattern], *, discover: bool = True
) -> list[Pattern]:
    """Recount and rank the known patterns and, with `discover`, find new ones.

    A known pattern with no title or no text, as `forgetting` leaves it, is worded afresh.
    """
    patterns = {pattern.signature: pattern for pattern in known}
    count = _WindowCount(diary, patterns)
    for signature, entries in count.evidence.items() if discover else ():
        if (
            len(entries) >= ENOUGH
            and signature not in patterns
            and meets_threshold(signature, entries)
        ):
            moment = entries[0].moment
            patterns[signature] = Pattern(
                signature.id, signature, "", Standing.COUNT, moment, moment
            )
    return rank_patterns(map(count.recount, patterns.values()))


class _WindowCount:
    """The evidence for every signature in the window, and the means to test and word each."""

    def __init__(self, diary: DetectionInput, known: Iterable[Signature]) -> None:
        self._diary, self._today = diary, diary.now.date()
        calendar = window_calendar(diary.traces, diary.choices, self._today)
        window, self._days = calendar.window, DayTester(calendar)
        self._links = LinkTester(window, diary.mode_names, self._days.budget)
        self._entries, self._shown = calendar.entries, window.shown
        self._unconfirmed = unconfirmed_labels(calendar)
        self.evidence = tally(window, diary.hours, window_start(self._today, RECENT_DAYS))
        self._splits: dict[Signature, DaySplit] = {}
        for signature in {*self._days.promising, *(s for s in known if s.across_days)}:
            if split := split_for(signature.key, calendar):
                self._splits[signature] = split
                self.evidence[signature] = [m for m in window.marks if m.id in split.evidence]

    def recount(self, pattern: Pattern) -> Pattern:
        """Return a pattern with its evidence, state, test against chance and claim updated.

        Its title is normally kept. A muted pattern also keeps the claim and link that it had.
        """
        diary, signature = self._diary, pattern.signature
        evidence = self.evidence.get(signature, ())
        first, last = pattern.first_seen, pattern.last_seen
        if evidence:
            first, last = evidence[0].moment, evidence[-1].moment
        life = apply_due_moves(
            pattern.life, Support(signature, evidence, last.instant, diary.newest), diary.now
        )
        link, text = self._weigh(signature, evidence)
        standing, words = _standing(signature, link), spellings(signature, evidence)
        frozen = life.muted and pattern.text  # it stays as the user last saw it
        return replace(
            pattern,
            title=_kept_title(pattern, words)
            or title(signature, words, diary.mode_names, self._shown),
            standing=standing,
            first_seen=first,
            last_seen=last,
            text=frozen or text,
            entries=tuple([entry.id for entry in evidence]),
            life=life,
            link=pattern.link if frozen else link,
            spellings=tuple(sorted({*pattern.spellings, *words})),
            finding=self._may_be_a_finding(signature, standing, evidence),
            unclear_since=self._unclear_since(pattern, standing),
        )

    def _weigh(
        self, signature: Signature, evidence: Sequence[CountedEntry]
    ) -> tuple[Link | None, str]:
        """Return a signature's link, if it claims one, and its claim."""
        if split := self._splits.get(signature):
            return self._days.weigh(split), split.text
        link = self._links.weigh(signature) if evidence else None
        text = claim(signature, evidence, link, self._today, self._diary.hours, self._shown)
        if signature.kind is PatternKind.LABEL and signature.key.label:
            text += left_out(self._unconfirmed[signature.key.label])
        return link, text

    def _may_be_a_finding(
        self, signature: Signature, standing: Standing, evidence: Sequence[CountedEntry]
    ) -> bool:
        """Whether it is a clear link to a label other than Brain Dump, or an everyday promise."""
        if signature.kind is PatternKind.COMMITMENT:
            readings = (self._entries[entry.id].reading for entry in evidence)
            return sum(map(_has_everyday_promise, readings)) >= ENOUGH
        return standing is Standing.CLEAR and signature.key.label in NAMED

    def _unclear_since(self, pattern: Pattern, standing: Standing) -> dt.date | None:
        """Return the day on which a finding became possibly chance, or None if it isn't so now."""
        if standing is not Standing.COULD_BE_CHANCE:
            return None
        return self._today if pattern.finding else pattern.unclear_since


def _has_everyday_promise(reading: Reading) -> bool:
    """Whether an entry is light, or is not quiet and has an ordinary task as its commitment."""
    commitment = reading.commitment.value
    is_task = commitment is not None and not reading.quiet and is_ordinary_task(commitment.quote)
    return reading.light or is_task


def _kept_title(pattern: Pattern, words: Collection[str]) -> str:
    """Return the pattern's title, or "" to have it reworded.

    That is for a drift pattern whose title has its family's head word, which `words` lacks.
    """
    head = pattern.signature.key.word if pattern.signature.kind is PatternKind.DRIFT else None
    unwritten = words and head not in words and head in pattern.title.replace(",", "").split()[1:]
    return "" if unwritten else pattern.title


def _standing(signature: Signature, link: Link | None) -> Standing:
    """Classify a pattern as a plain count, a clear link, or a link that could be chance."""
    if not signature.is_link:
        return Standing.COUNT
    return Standing.CLEAR if link and link.chance <= CLEAR else Standing.COULD_BE_CHANCE
