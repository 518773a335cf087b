"""Joining like neighbours, so that ninety minutes on one thing shows as one stretch."""

from collections import Counter
from collections.abc import Iterable
from math import sqrt

from msgspec import Struct

from vestige.core.activity.stretches import PAUSE, Segment
from vestige.core.activity.ticks import Strand

ALIKE = 0.65
BRIEF = 300  # anything shorter is an interruption, if there is something for it to interrupt


class Run(Struct, frozen=True):
    """Segments in a row, and the seconds that they give to each strand."""

    segments: tuple[Segment, ...]
    strands: Counter[Strand]
    seconds: int

    def __add__(self, after: "Run") -> "Run":
        strands = self.strands + after.strands
        return Run(self.segments + after.segments, strands, self.seconds + after.seconds)


def join(segments: Iterable[Run]) -> list[Run]:
    """The likest neighbours first. Then the briefest run goes to its liker neighbour, and so on."""
    runs = list(segments)
    seams = [_likeness(*runs[n : n + 2]) for n in range(len(runs) - 1)]
    while seams:
        seam = seams.index(max(seams))
        if seams[seam] < ALIKE:
            brief = [
                (shorter, -likeness, n)
                for n, likeness in enumerate(seams)
                if likeness >= 0 and (shorter := min(runs[n].seconds, runs[n + 1].seconds)) < BRIEF
            ]
            if not brief:
                break
            *_, seam = min(brief)
        runs[seam : seam + 2] = [runs[seam] + runs[seam + 1]]
        del seams[seam]
        for n in range(max(seam - 1, 0), min(seam + 1, len(seams))):
            seams[n] = _likeness(runs[n], runs[n + 1])
    return runs


def _likeness(before: Run, after: Run) -> float:
    """The Bhattacharyya coefficient of their strands, from 0 to 1; or -1 across a long gap."""
    if after.segments[0].start - before.segments[-1].end > PAUSE:
        return -1
    shared = sum(sqrt(time * after.strands.get(s, 0)) for s, time in before.strands.items())
    return shared / sqrt(before.seconds * after.seconds)
