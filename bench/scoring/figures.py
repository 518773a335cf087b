"""Formats shares and F1 scores, each with its counts."""

from collections import Counter
from collections.abc import Hashable, Iterable


def share(hits: Iterable[object]) -> str:
    """Format the share of true values."""
    marks = [bool(hit) for hit in hits]
    return f"{sum(marks) / len(marks):.1%} ({sum(marks)}/{len(marks)})" if marks else ""


def f1(pairs: Iterable[tuple[Iterable[Hashable], Iterable[Hashable]]]) -> str:
    """Format the F1 score, micro-averaged over pairs of what was found and what is true."""
    both = found = true = 0
    for given, gold in ((Counter(given), Counter(gold)) for given, gold in pairs):
        both, found, true = (
            both + (given & gold).total(),
            found + given.total(),
            true + gold.total(),
        )
    if not true:
        return f"{found} false, none to find" if found else ""
    return f"{2 * both / (found + true):.2f} (P {both}/{found}, R {both}/{true})"


def detection(pairs: Iterable[tuple[object, object]]) -> str:
    """Format the F1 score for noticing that something is there, whatever its value."""
    return f1((["yes"] * bool(given), ["yes"] * bool(gold)) for given, gold in pairs)
