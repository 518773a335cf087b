"""What the list says beside its findings: the label counts, and what has been recorded so far."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from vestige.core.patterns.across_days.calendar import Calendar
from vestige.core.patterns.identity import PatternKey, PatternKind, Signature
from vestige.core.patterns.pattern import Pattern
from vestige.core.patterns.window import NAMED
from vestige.core.reading.readings import ItemKind, Label
from vestige.wording import amount, say


class LabelCount(Struct, frozen=True):
    """How many of the window's days have a label."""

    label: Label
    days: int
    unconfirmed: int  # entries that one lens alone gave it to, which are left out
    pattern: str | None  # the id of its count, once that is a pattern


class RecordedSoFar(Struct, frozen=True):
    """How much the window has to go on."""

    entries: int
    days: int  # with an entry
    facts: dict[ItemKind, int]  # the days that tell of each kind; one with none is left out
    unconfirmed: int  # entries with a label, episode or fact that is left out until confirmed


def unconfirmed_labels(calendar: Calendar) -> Counter[Label | None]:
    """Count the entries whose label doesn't count until confirmed, by label, less quiet ones."""
    labels = (entry.reading.label for entry in calendar.entries.values() if not entry.reading.quiet)
    return Counter(label.value for label in labels if not label.verdict.counts)


def label_counts(calendar: Calendar, patterns: Iterable[Pattern]) -> list[LabelCount]:
    """Count each label's days and unconfirmed entries, the most days first.

    Brain Dump is left out, as is a label with neither, or whose count was skipped or dropped.
    """
    known, waiting, counts = {p.id: p for p in patterns}, unconfirmed_labels(calendar), []
    for label in NAMED:
        pattern = known.get(Signature(PatternKind.LABEL, PatternKey(label)).id)
        days = sum(date >= calendar.since for date in calendar.labels[label])
        if (days or waiting[label]) and not (pattern and pattern.life.muted):
            counts.append(LabelCount(label, days, waiting[label], pattern.id if pattern else None))
    return sorted(counts, key=lambda count: -count.days)


def recorded_so_far(calendar: Calendar) -> RecordedSoFar:
    """Count the window's entries, days and facts."""
    days = (day for day in calendar.days.values() if day.date >= calendar.since)
    told = Counter(kind for day in days for kind in {fact.item.kind for fact in day.facts})
    facts = {kind: told[kind] for kind in ItemKind if told[kind]}
    readings = [entry.reading for entry in calendar.entries.values()]
    waiting = sum(reading.unconfirmed for reading in readings)
    return RecordedSoFar(len(readings), len(calendar.dates), facts, waiting)


def count_words(count: LabelCount) -> str:
    """Word one label's place in the row of counts: "Crashed 12 days"."""
    return say("patterns.list.count", label=count.label.shown, days=amount(count.days, "day"))


def recorded_words(recorded: RecordedSoFar) -> str:
    """Say that there is no finding yet, and what has been recorded so far."""
    facts = (
        say(f"patterns.recorded.{kind}", days=amount(days, "day"))
        for kind, days in recorded.facts.items()
    )
    return say(
        f"patterns.recorded.{'with_facts' if recorded.facts else 'without_facts'}",
        entries=amount(recorded.entries, "entry"),
        days=amount(recorded.days, "day"),
        facts=", ".join(facts),
    )
