"""The trigger: it cuts a sitting into segments where its information changes."""

from collections.abc import Callable
from functools import cache

import numpy as np

from vestige.features.activity.rules.config import CutParameters
from vestige.features.activity.rules.seconds import Floats
from vestige.features.activity.rules.ticks import TICK, WORKS, Ticks

MARKED = 0.25  # a rate of events that differs from the usual by this share scores in full
QUIET = 0.1  # events in a tick, under which a difference means little
NEW_WORK, NEW_PROJECT, NEW_WINDOW = 1.0, 0.9, 0.3  # how important each event is

CutFinder = Callable[[Ticks, Callable[[int], CutParameters]], list[int]]


def find_cuts(ticks: Ticks, parameters_at: Callable[[int], CutParameters]) -> list[int]:
    """Return the tick at which each of a sitting's segments begins, and then the sitting's end."""

    @cache
    def scores(p: CutParameters) -> tuple[Floats, float]:
        whole = p.density + p.importance + p.context + p.pressure or 1
        weights = np.array([p.density, p.importance, p.context]) / whole
        return (change_signals(ticks, p.fast, p.slow) * weights).sum(axis=1), p.pressure / whole

    found = [0]
    while (start := found[-1]) < ticks.count:
        parameters = parameters_at(start)
        change, pressure = scores(parameters)
        found.append(start + _segment_length(change[start:], pressure, parameters))
    return found


def change_signals(ticks: Ticks, fast: float, slow: float) -> Floats:
    """Return three signs of a change of task at each tick, each from 0 to 1.

    They are density, importance and change of context. The stream is all there, so the fast average
    looks ahead as well as behind. A change of context then peaks where it happened, and an
    interruption that ends again scores little.
    """
    coming, usual = _ahead(ticks.events, fast), _behind(ticks.events, slow)
    density = np.abs(coming - usual) / (np.minimum(coming, usual) + QUIET) / MARKED

    strand = ticks.shares.argmax(axis=1)
    work = np.array([WORKS.index(work) for work, _ in ticks.strands])[strand]
    events = np.diff(work, prepend=work[0]), np.diff(strand, prepend=strand[0]), ticks.switches
    importance = np.select([each != 0 for each in events], [NEW_WORK, NEW_PROJECT, NEW_WINDOW])

    differs = np.abs(_ahead(ticks.shares, fast) - _behind(ticks.shares, fast)).sum(axis=1) / 2
    return np.column_stack([density, importance, differs / TICK]).clip(0, 1)


def moving_average(values: Floats, alpha: float) -> Floats:
    """Return the exponential moving average along the first axis, unbiased at the start."""
    sums, step = values.astype(float), 1
    while step < len(values) and (kept := (1 - alpha) ** step) > 1e-6:
        sums[step:] += kept * sums[:-step]
        step *= 2
    weights = (1 - (1 - alpha) ** np.arange(1, len(values) + 1)) / alpha
    means: Floats = sums.T / weights
    return means.T


def _ahead(values: Floats, alpha: float) -> Floats:
    """Return the moving average of each value and those after it."""
    return moving_average(values[::-1], alpha)[::-1]


def _behind(values: Floats, alpha: float) -> Floats:
    """Return the moving average of the values before each one."""
    return moving_average(np.concatenate([values[:1], values[:-1]]), alpha)


def _segment_length(change: Floats, pressure: float, p: CutParameters) -> int:
    """Return the length in ticks of the segment that starts at the first of these scores.

    A surge begins when the score reaches `high` and lasts until it falls to `low`. It makes one
    cut, at its peak. With no surge, a full buffer is cut where the score was highest.
    """
    shortest = -(-p.shortest // TICK)
    longest = max(shortest, p.longest // TICK)
    # Looks a little past the longest, lest this cut leave the next change too near to be cut at.
    lengths = np.arange(shortest, min(longest + shortest, len(change) - shortest) + 1)
    score = change[lengths] + pressure * np.minimum(lengths / longest, 1)
    if len(rising := np.flatnonzero(score >= p.high)):
        surge = np.logical_and.accumulate(score[rising[0] :] >= min(p.low, p.high))
        within = lengths[rising[0] :][: np.count_nonzero(surge)]
        best = int(within[change[within].argmax()])
    elif len(change) <= longest or not len(lengths):
        return len(change)
    else:
        best = int(lengths[score.argmax()])
    return best if best <= longest else max(best - shortest, shortest)
