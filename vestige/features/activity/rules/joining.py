"""Joining like neighbours, so that ninety minutes on one thing shows as one stretch."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from math import sqrt

from msgspec import Struct

from vestige.features.activity.rules.stretches import PAUSE, Segment, WorkType
from vestige.features.activity.rules.ticks import Strand

ALIKE, APART = 0.62, -1.0
BRIEF = 300  # anything shorter is an interruption, if there is something for it to interrupt
ASIDE = 450  # and so is anything shorter than this, on the way back to the same thing


class SegmentRun(Struct, frozen=True):
    """Segments in a row, with the seconds spent on each strand (a work type and a project)."""

    segments: tuple[Segment, ...]
    strands: Counter[Strand]
    seconds: int

    @property
    def main(self) -> Strand:
        """The run's main work type, with the main project of that work."""
        works = Counter[WorkType]()
        for (work, _), seconds in self.strands.items():
            works[work] += seconds
        return max(self.strands, key=lambda strand: (works[strand[0]], self.strands[strand]))

    def __add__(self, after: "SegmentRun") -> "SegmentRun":
        """Return this run and the one after it as one."""
        strands = self.strands + after.strands
        return SegmentRun(self.segments + after.segments, strands, self.seconds + after.seconds)


def join_runs(segments: Iterable[SegmentRun]) -> list[SegmentRun]:
    """Join neighbouring runs that are alike, and fold brief interruptions into a neighbour."""
    runs = list(segments)
    seams = [_likeness(before, after) for before, after in pairwise(runs)]
    while (seam := _next_to_join(runs, seams)) is not None:
        runs[seam : seam + 2] = [runs[seam] + runs[seam + 1]]
        del seams[seam]
        for n in range(max(seam - 1, 0), min(seam + 1, len(seams))):
            seams[n] = _likeness(runs[n], runs[n + 1])
    return runs


def _next_to_join(runs: list[SegmentRun], seams: list[float]) -> int | None:
    """Return the index of the next run to join with the one after it, or None when done.

    The most alike neighbours go first. Then the briefest interruption joins its likest neighbour.
    """
    if (likest := max(seams, default=APART)) >= ALIKE:
        return seams.index(likest)
    brief = [
        (runs[n].seconds, -likeness, seam)
        for seam, likeness in enumerate(seams)
        for n in (seam, seam + 1)
        if likeness != APART and (runs[n].seconds < BRIEF or _is_aside(runs, seams, n))
    ]
    return min(brief)[-1] if brief else None


def _is_aside(runs: list[SegmentRun], seams: list[float], n: int) -> bool:
    """Return whether run `n` is a short detour between two runs that are alike."""
    if runs[n].seconds >= ASIDE or not 0 < n < len(seams) or APART in seams[n - 1 : n + 1]:
        return False
    return _overlap(runs[n - 1], runs[n + 1]) >= ALIKE


def _likeness(before: SegmentRun, after: SegmentRun) -> float:
    """Return how alike two neighbouring runs are, or `APART` if a long pause lies between."""
    near = after.segments[0].start - before.segments[-1].end <= PAUSE
    return _overlap(before, after) if near else APART


def _overlap(one: SegmentRun, other: SegmentRun) -> float:
    """Return how much of the same work two runs hold, from 0 to 1 (Bhattacharyya)."""
    shared = sum(sqrt(time * other.strands.get(s, 0)) for s, time in one.strands.items())
    return shared / sqrt(one.seconds * other.seconds)
