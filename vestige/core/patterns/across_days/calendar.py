"""The days of a period, indexed by label and by factor."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from vestige.core.days.day import DayItem, merge_days
from vestige.core.days.factors import LABEL_PREFIX, TAG_PREFIX, FactFactor, facts_for, stated_sleep
from vestige.core.days.marks import DayChoices
from vestige.core.days.medicine import DoseChange, dose_changes, find_medicines
from vestige.core.patterns.families import is_state_word, restates
from vestige.core.patterns.window import NAMED, EntrySummary, EntryWindow
from vestige.core.reading.readings import Label

Tellers = dict[dt.date, list[str]]  # for each day that has something, the entries that tell of it


class Calendar:
    """The days of a period. Those with an entry of their own are the ones compared."""

    def __init__(
        self,
        traces: Sequence[EntrySummary],
        window: EntryWindow,
        choices: DayChoices,
        since: dt.date,
        until: dt.date,
    ) -> None:
        self.window, self.marks, self.since, self.until = window, choices.marks, since, until
        self.entries = {trace.id: trace for trace in traces}
        self.medicine = find_medicines(traces, choices.medicine).main
        merged = merge_days(traces, self.medicine)
        self.days = {day.date: day for day in merged if day.date <= until}
        self.dates = [date for date, day in self.days.items() if day.has_entry and date >= since]
        self.labels: dict[Label, Tellers] = {label: {} for label in NAMED}
        self.factors: dict[str, Tellers] = defaultdict(dict)
        self.sleeps: Tellers = {}  # short or not
        for date, day in self.days.items():
            for episode in day.episodes:
                if (label := episode.item.label) and label in self.labels:
                    _note(self.labels[label], date, [episode])
            for factor in FactFactor if day.facts else ():
                if facts := facts_for(factor, day):
                    _note(self.factors[factor.value], date, facts)
            if sleep := stated_sleep(day):
                _note(self.sleeps, date, sleep)
        for label, tellers in self.labels.items():
            self.factors[LABEL_PREFIX + label] = tellers
        for tag, marks in window.by_tag.items():
            tellers = self.factors[TAG_PREFIX + tag]
            for mark in marks:
                tellers.setdefault(mark.began, []).append(mark.id)
        self.factors = dict(self.factors)

    @cached_property
    def dose_changes(self) -> list[DoseChange]:
        """The lasting changes in the medicine's dose, oldest first."""
        return dose_changes(self.days.values())

    def said(self, date: dt.date, besides: Label) -> int:
        """Count the kinds of fact, the labels and the subject tags of a day, less one label."""
        return self._said.get(date, 0) - (date in self.labels[besides])

    @cached_property
    def _said(self) -> dict[dt.date, int]:
        """For each day, how many kinds of fact, labels and tags it has.

        State words, and tags that only restate a label, aren't counted.
        """
        said = {date: len({f.item.kind for f in day.facts}) for date, day in self.days.items()}
        subjects = (
            self.factors[TAG_PREFIX + tag]
            for tag in self.window.by_tag
            if not (tag in self.window.states or is_state_word(tag))
            if not any(restates(tag, label) for label in NAMED)
        )
        for tellers in (*self.labels.values(), *subjects):
            for date in tellers.keys() & said.keys():
                said[date] += 1
        return said


def _note(tellers: Tellers, date: dt.date, items: Iterable[DayItem]) -> None:
    """Add the entries that tell of these items to `tellers`, under a date."""
    tellers.setdefault(date, []).extend(entry for each in items for entry in each.entries)
