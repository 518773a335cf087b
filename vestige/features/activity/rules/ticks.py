"""A sitting in ticks of ten seconds: what kind of work each holds, and how busy it is."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from vestige.features.activity.rules.seconds import NOTHING, Floats, Ints, Sitting
from vestige.features.activity.rules.stretches import WorkType
from vestige.features.activity.rules.titles import MESSAGING

TICK = 10
STRANDS = 24  # in one sitting; rarer ones are told apart by their work type alone
RATE_TICKS = 30  # either side of a tick, for its rates

# Keys and clicks a minute.
IDLE_KEYS, BUSY_KEYS, BUSY_CLICKS, MOST_KEYS = 12, 70, 10, 160
MOST_SWITCHES = 6

WORKS = list(WorkType)
_NUMBER = {work: number for number, work in enumerate(WorkType)}
_MESSAGES = len(WorkType)  # they have no work type, and are numbered after those
# How much each is about building, about words and about people; and then its usual keys a minute.
# Those stand in where nothing counts the keys, so that such days make no modes of their own.
_NATURES = np.array(
    [
        (1.0, 0.0, 0, 70),  # coding
        (0.6, 0.25, 0, 10),  # reviewing
        (0.0, 1.0, 0, 150),  # writing
        (0.0, 0.5, 0, 3),  # reading
        (1.0, 0.0, 0, 5),  # designing
        (0.5, 0.5, 0, 45),  # forms
        (0.0, 0.0, 1, 3),  # meeting
        (0.0, 0.0, 0, 3),  # other
        (0.0, 1.0, 1, 70),  # messages
    ]
)

Strand = tuple[WorkType, str]  # a work type and a project: what "one thing" means


class Ticks:
    """A sitting summed into ten-second ticks: the work, window switches and typing in each."""

    def __init__(self, sitting: Sitting) -> None:
        self.sitting = sitting
        self.count = -(-len(sitting.window) // TICK)
        active = np.flatnonzero(sitting.window != NOTHING)
        self._tick = active // TICK
        places, window = _renumbered(sitting.window[active])
        windows = [sitting.windows[place] for place in places]
        messaging = np.array([each.category in MESSAGING for each in windows])[window]
        keys, clicks = sitting.keys[active], sitting.clicks[active]

        titled = np.array([_NUMBER[each.work] for each in windows])[window]
        alike = np.where(messaging, _MESSAGES, titled)
        rates = self._local_mean(keys, alike), self._local_mean(clicks, alike)
        work = np.where(messaging, titled, _work_by_typing(titled, *rates))
        self.strands, strand = _strands(work, sitting.project[active], sitting.projects)
        self.shares = self._sum_by_tick_and_column(
            strand, len(self.strands)
        )  # seconds of each, in each tick

        *nature, usual = _NATURES.T.take(np.where(messaging, _MESSAGES, work), axis=1)
        self.switches = self._sum_by_tick(np.diff(window, prepend=window[0]) != 0)
        self.events = self.switches + self._sum_by_tick(np.nan_to_num(keys + clicks)) / 60 / TICK
        columns = np.ones(len(work)), np.where(np.isnan(keys), usual, keys), *nature
        totals = np.column_stack([self.switches, *map(self._sum_by_tick, columns)])
        self._totals = np.vstack([np.zeros(6), totals.cumsum(axis=0)])

    def traits(self, starts: Ints, ends: Ints) -> Floats:
        """Return a row of the five traits (typing, switching and so on) for each range of ticks.

        The scales are fixed, so a uniform day stays uniform.
        """
        switches, seconds, typed, *shares = (self._totals[ends] - self._totals[starts]).T
        seconds = np.maximum(seconds, 1)
        rates = np.abs([typed / MOST_KEYS, switches * 60 / MOST_SWITCHES]) / seconds
        columns: Floats = np.vstack([np.sqrt(rates), np.array(shares) / seconds])
        return columns.T.clip(0, 1).round(3)

    def _sum_by_tick(self, values: Floats | NDArray[np.bool_]) -> Floats:
        """Sum a value for each second into one for each tick."""
        return np.bincount(self._tick, values, self.count).astype(float)

    def _sum_by_tick_and_column(
        self, column: Ints, width: int, values: Floats | None = None
    ) -> Floats:
        """Sum the seconds, or their values, into a table with a row for each tick."""
        cells = np.bincount(self._tick * width + column, values, self.count * width)
        return cells.reshape(self.count, width).astype(float)

    def _local_mean(self, rate: Floats, group: Ints) -> Floats:
        """Return a rate's mean over the minutes around each second, in windows of its own group.

        So a pause for thought doesn't end coding, nor a typed reply turn reading into writing.
        """
        known = ~np.isnan(rate)
        if not known.any():
            return rate
        ticks = np.arange(self.count)
        first, last = (
            np.maximum(ticks - RATE_TICKS, 0),
            np.minimum(ticks + RATE_TICKS + 1, self.count),
        )
        sums = []
        for values in (np.where(known, rate, 0), known.astype(float)):
            running = np.pad(
                self._sum_by_tick_and_column(group, len(_NATURES), values), ((1, 0), (0, 0))
            ).cumsum(0)
            sums.append(running[last] - running[first])
        means: Floats = sums[0] / np.where(sums[1] > 0, sums[1], np.nan)
        return means[self._tick, group]


def _work_by_typing(titled: Ints, keys: Floats, clicks: Floats) -> Ints:
    """Return each second's work type: the title's, corrected by the rates of keys and clicks.

    Unknown rates meet no condition, and leave the title's.
    """
    idle, busy = keys < IDLE_KEYS, keys >= BUSY_KEYS
    filling = (keys >= 2 * IDLE_KEYS) & (clicks >= BUSY_CLICKS)
    changes = (
        (WorkType.CODING, idle, WorkType.REVIEWING),
        (WorkType.WRITING, idle, WorkType.READING),
        (WorkType.READING, busy, WorkType.WRITING),
        (WorkType.READING, filling, WorkType.FORMS),
        (WorkType.OTHER, busy & (clicks < BUSY_CLICKS), WorkType.WRITING),
    )
    conditions = [(titled == _NUMBER[old]) & when for old, when, _ in changes]
    return np.select(conditions, [_NUMBER[new] for _, _, new in changes], titled)


def _strands(work: Ints, project: Ints, projects: Sequence[str]) -> tuple[list[Strand], Ints]:
    """Return the distinct pairs of work type and project, and each second's index in them.

    Only the `STRANDS` commonest pairs keep their project.
    """
    codes = project * len(WorkType) + work
    seconds = np.bincount(codes)
    common = np.zeros(len(seconds), bool)
    common[np.argsort(-seconds, kind="stable")[:STRANDS]] = True
    found, strand = _renumbered(np.where(common[codes], codes, work))
    return [(WORKS[n % len(WorkType)], projects[n // len(WorkType)]) for n in found], strand


def _renumbered(values: Ints) -> tuple[list[int], Ints]:
    """Return the distinct values and each value's index among them, as `np.unique` with no sort."""
    used = np.bincount(values) > 0
    return np.flatnonzero(used).tolist(), (used.cumsum() - 1)[values]
