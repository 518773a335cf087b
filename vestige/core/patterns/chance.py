"""Exact odds. Each is the share of all shuffles of the diary that would do as well as it did."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate
from math import comb, exp, lgamma, log

from msgspec import Struct

NEGLIGIBLE = 1e-9
UNREMARKABLE = 0.15


class Urn(Struct, frozen=True):
    """All the entries or days of a comparison, and how many of them are hits."""

    size: int
    hits: int

    def at_least(self, hits: int, drawn: int) -> float:
        """The chance of so many hits among those drawn: the hypergeometric tail."""
        return min(1.0, sum(self._outcomes(drawn, hits)))

    def tails(self, drawn: int) -> list[float]:
        """Every chance that a draw can come out with, from 0 upward."""
        return list(accumulate(self._outcomes(drawn), initial=0.0))

    def _outcomes(self, drawn: int, fewest: int = 0) -> Iterator[float]:
        """The chance of each number of hits, from the most that are possible downward."""
        misses, whole = self.size - self.hits, _log_comb(self.size, drawn)
        for hits in reversed(range(max(fewest, drawn - misses), min(drawn, self.hits) + 1)):
            yield exp(_log_comb(self.hits, hits) + _log_comb(misses, drawn - hits) - whole)

    def at_least_occasions(self, hit: int, sizes: Sequence[int]) -> float:
        """The chance that so many occasions, each a group of entries, hold a hit or more.

        Worked out by inclusion and exclusion over the occasions that hold none.
        """
        if hit == 0 or max(sizes) == 1:
            return self.at_least(hit, len(sizes))
        if not NEGLIGIBLE < (bound := self._chernoff(hit, sizes)) < UNREMARKABLE:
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


class Trials:
    """Many tests that were tried together, each a number of draws from an urn.

    A Bonferroni correction charges every test in full. But a tag seen on three days can only come
    out four ways, and perhaps none of them is rare. So each test is charged its own chance of
    doing as well (Westfall and Wolfinger, 1997).
    """

    def __init__(self, tests: Iterable[tuple[Urn, int]]) -> None:
        self._tests = [(urn.tails(drawn), count) for (urn, drawn), count in Counter(tests).items()]

    def any_as_rare(self, chance: float) -> float:
        """A bound on how often one test or more would come out as rare as this."""
        limit = chance * (1 + NEGLIGIBLE)
        own = (count * tails[bisect_right(tails, limit) - 1] for tails, count in self._tests)
        return max(chance, sum(own))


def _log_comb(n: int, k: int) -> float:
    return _log_factorial(n) - _log_factorial(k) - _log_factorial(n - k)


@cache
def _log_factorial(n: int) -> float:
    return lgamma(n + 1)
