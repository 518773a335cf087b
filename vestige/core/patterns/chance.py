"""Exact odds. Each is the share of all shuffles of the diary that would do as well as it did."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from math import comb, exp, lgamma, log

from msgspec import Struct

NEGLIGIBLE = 1e-9


class Urn(Struct, frozen=True):
    """All the entries or days of a comparison, and how many of them are hits."""

    size: int
    hits: int

    def at_least(self, hits: int, drawn: int) -> float:
        """The chance of so many hits among those drawn: the hypergeometric tail."""
        misses, whole = self.size - self.hits, _log_comb(self.size, drawn)
        possible = range(max(hits, drawn - misses), min(drawn, self.hits) + 1)
        ways = (_log_comb(self.hits, k) + _log_comb(misses, drawn - k) for k in possible)
        return min(1.0, sum(exp(way - whole) for way in ways))

    def at_least_occasions(self, hit: int, sizes: Sequence[int]) -> float:
        """The chance that so many occasions, each a group of entries, hold a hit or more.

        Worked out by inclusion and exclusion over the occasions that hold none.
        """
        if hit == 0 or max(sizes) == 1:
            return self.at_least(hit, len(sizes))
        if (bound := self._chernoff(hit, sizes)) < NEGLIGIBLE or bound == 1:
            return bound
        subsets = Counter({(0, 0): 1})  # by their number of occasions, and of entries
        for size, count in Counter(sizes).items():
            smaller, subsets = subsets, Counter()
            for taken in range(count + 1):
                choices = comb(count, taken)
                for (occasions, entries), ways in smaller.items():
                    subsets[occasions + taken, entries + taken * size] += ways * choices
        empty = len(sizes) - hit
        weights: Counter[int] = Counter()
        for (occasions, entries), ways in subsets.items():
            if occasions > empty:
                sign = -1 if (occasions - empty) % 2 == 0 else 1
                weights[entries] += sign * comb(occasions - 1, empty) * ways
        worse = sum(w * comb(self.size - entries, self.hits) for entries, w in weights.items())
        shuffles = comb(self.size, self.hits)
        return (shuffles - worse) / shuffles

    def _chernoff(self, hit: int, sizes: Sequence[int]) -> float:
        """A bound from above. It spares the exact sum where the answer is plain either way."""
        expected = sum(1 - self._none_among(size) for size in sizes) / len(sizes)
        seen = hit / len(sizes)
        if seen <= expected + NEGLIGIBLE:
            return 1.0
        sides = ((seen, expected), (1 - seen, 1 - expected))
        return exp(-len(sizes) * sum(got * log(got / due) for got, due in sides if got))

    def _none_among(self, drawn: int) -> float:
        return Urn(self.size, self.size - self.hits).at_least(drawn, drawn)


def tries(best_cases: Iterable[tuple[float, int]], budget: float) -> int:
    """How many tests a budget of error must be shared among (Tarone, 1990).

    Each pair is the smallest chance that a test could give, and the number of such tests. One that
    couldn't pass whatever the diary held can't pass falsely, and takes no share.
    """
    shared = 0
    for best, count in sorted(best_cases):
        if best * (shared + count) > budget:
            return max(shared, int(budget / best) + 1)
        shared += count
    return max(shared, 1)


def _log_comb(n: int, k: int) -> float:
    return _log_factorial(n) - _log_factorial(k) - _log_factorial(n - k)


@cache
def _log_factorial(n: int) -> float:
    return lgamma(n + 1)
