"""The one budget of error that every kind of link shares."""

from collections.abc import Callable, Collection
from enum import StrEnum

CLEAR = 0.05  # at most about this share of diaries with no real link may show one
SAYABLE = 0.015  # a callout is one of many looks at a growing diary, so it asks for more


class LinkTest(StrEnum):
    """The families of statistical test. Each has its own share of the error."""

    LIKELY_FACT = "likely_fact"
    OTHER_FACT = "other_fact"
    DAY_TAG = "day_tag"
    DAY_LABEL = "day_label"
    CHANGE = "change"
    TIMING = "timing"
    TAG = "tag"
    TAGS = "tags"
    SLOT = "slot"
    RECORDED = "recorded"
    AFTER = "after"
    ACTIVITY = "activity"


# The error is spent where links are plausible, so that a few hundred tags can't drown sleep.
SHARES = {
    LinkTest.LIKELY_FACT: 0.28,
    LinkTest.OTHER_FACT: 0.04,
    LinkTest.DAY_TAG: 0.10,
    LinkTest.DAY_LABEL: 0.03,
    LinkTest.CHANGE: 0.10,
    LinkTest.TIMING: 0.02,
    LinkTest.TAG: 0.08,
    LinkTest.TAGS: 0.005,
    LinkTest.SLOT: 0.10,
    LinkTest.RECORDED: 0.005,
    LinkTest.AFTER: 0.09,
    LinkTest.ACTIVITY: 0.15,
}


class ErrorBudget:
    """Shares out the error among the families of test that a diary gives something to try.

    Activity's share is always held back, so that switching it on moves no other link's standing.
    """

    def __init__(self, idle: Collection[LinkTest]) -> None:
        rest = 1 - SHARES[LinkTest.ACTIVITY]
        scale = rest / (rest - sum(SHARES[test] for test in idle))
        self._shares = {test: share * scale for test, share in SHARES.items()}
        self._shares[LinkTest.ACTIVITY] = SHARES[LinkTest.ACTIVITY]

    def corrected(
        self,
        test: LinkTest,
        chance: float,
        any_as_rare: Callable[[float], float],
        among_like_days: Callable[[], float],
    ) -> float:
        """Return a p-value corrected for all tests tried, or 1 if it is plainly above `CLEAR`.

        `any_as_rare` allows for the family's other tests, and its result is divided by the family's
        share. `among_like_days` gives a second p-value, and the larger of the two is used. It takes
        longer, and is asked for only if it could matter.
        """
        share = self._shares[test]
        if chance > CLEAR * share or any_as_rare(chance) > CLEAR * share:
            return 1.0
        corrected = min(1.0, any_as_rare(max(chance, among_like_days())) / share)
        # Rounded, so that every platform's logarithms give the same standing and the same order.
        return float(f"{corrected:.3g}")
