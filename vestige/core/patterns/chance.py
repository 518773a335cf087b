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
    """A population to draw from: all the entries or days compared, and how many are hits."""

    size: int
    hits: int

    def at_least(self, hits: int, drawn: int) -> float:
        """Return the chance of this many hits or more in a random draw: the hypergeometric tail."""
        return min(1.0, sum(self._outcomes(drawn, hits)))

    def tails(self, drawn: int) -> list[float]:
        """Return every p-value that a draw of this size can have, from 0 upward."""
        return list(accumulate(self._outcomes(drawn), initial=0.0))

    def _outcomes(self, drawn: int, fewest: int = 0) -> Iterator[float]:
        """The chance of each number of hits, from the most that are possible downward."""
        misses, whole = self.size - self.hits, _log_comb(self.size, drawn)
        for hits in reversed(range(max(fewest, drawn - misses), min(drawn, self.hits) + 1)):
            yield exp(_log_comb(self.hits, hits) + _log_comb(misses, drawn - hits) - whole)

    def at_least_occasions(self, hit: int, sizes: Sequence[int]) -> float:
        """Return the chance that `hit` or more groups of entries, of these sizes, each hold a hit.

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
        """Return an upper bound on `at_least_occasions`, to spare the exact sum in plain cases."""
        expected = sum(1 - self._none_among(size) for size in sizes) / len(sizes)
        seen = hit / len(sizes)
        if seen <= expected + NEGLIGIBLE:
            return 1.0
        sides = ((seen, expected), (1 - seen, 1 - expected))
        return exp(-len(sizes) * sum(got * log(got / due) for got, due in sides if got))

    def _none_among(self, drawn: int) -> float:
        """Return the chance that a draw has no hit."""
        return Urn(self.size, self.size - self.hits).at_least(drawn, drawn)


class Trials:
    """Corrects a p-value for all the tests that were tried, each a number of draws from an urn.

    A Bonferroni correction charges every test in full. But a tag seen on three days can only come
    out four ways, and perhaps none of them is rare. So each test is charged its own chance of doing
    as well (Westfall and Wolfinger, 1997).
    """

    def __init__(self, tests: Iterable[tuple[Urn, int]]) -> None:
        self._tests = [(urn.tails(drawn), count) for (urn, drawn), count in Counter(tests).items()]

    def any_as_rare(self, chance: float) -> float:
        """Return an upper bound on the chance that any of the tests gives a p-value this small."""
        limit = chance * (1 + NEGLIGIBLE)
        own = (count * tails[bisect_right(tails, limit) - 1] for tails, count in self._tests)
        return max(chance, sum(own))


def _log_comb(n: int, k: int) -> float:
    return _log_factorial(n) - _log_factorial(k) - _log_factorial(n - k)


@cache
def _log_factorial(n: int) -> float:
    return lgamma(n + 1)
