"""Scores the items that count, on entries whose true items are known."""

from collections.abc import Sequence

import msgspec

from bench.scoring.cases import Case, Truth
from bench.scoring.figures import f1, share
from vestige.core.reading.readings import ItemKind, Verdict
from vestige.core.words import words


def found(case: Case) -> Truth:
    """Return an entry's counted items in the shape of its truth, without the clock's episode."""
    items = [item for item in case.reading.counted_items if item.verdict is not Verdict.CLOCK]
    shaped = [msgspec.to_builtins(item) for item in items]
    others = (ItemKind.EPISODE, ItemKind.COMMITMENT)
    facts = tuple(item for item in shaped if item["kind"] not in others)
    return Truth(
        facts, *(tuple(item for item in shaped if item["kind"] == kind) for kind in others)
    )


def facts(truth: Truth) -> set[tuple]:
    """Return each fact's kind and day, with its hours, or else its quality, or whether taken."""
    return {
        (fact["kind"], fact["date"], fact.get("hours") or fact.get("quality") or fact.get("taken"))
        for fact in truth.facts
    }


def episodes(truth: Truth) -> set[tuple]:
    """Return each episode's label and day."""
    return {(episode["label"], episode["date"]) for episode in truth.episodes}


def dues(truth: Truth) -> list[str | None]:
    """Return each commitment's due day."""
    return [commitment.get("due") for commitment in truth.commitments]


def _times(items: Sequence[dict], key: str) -> set[tuple]:
    return {(item[key], item["date"], item["time"][:5]) for item in items if item.get("time")}


def _doses(truth: Truth) -> list[dict]:
    return [fact for fact in truth.facts if fact["kind"] == ItemKind.DOSE]


def _people(truth: Truth) -> list[str]:
    return [words(each["to"])[-1] for each in truth.commitments if each.get("to")]


def figures(cases: Sequence[Case]) -> dict[str, str]:
    """Score the items."""
    pairs = [(found(case), case.gold.truth) for case in cases]
    return {
        "Facts (kind, day, and hours or taken), F1": f1((facts(a), facts(b)) for a, b in pairs),
        "Dose times right": share(
            dose in _times(_doses(a), "kind")
            for a, b in pairs
            for dose in _times(_doses(b), "kind")
        ),
        "Episodes (label and day), F1": f1((episodes(a), episodes(b)) for a, b in pairs),
        "Episode times right": share(
            at in _times(a.episodes, "label")
            for a, b in pairs
            for at in _times(b.episodes, "label")
        ),
        "Commitments with their due day, F1": f1((dues(a), dues(b)) for a, b in pairs),
        "To whom, F1": f1((_people(a), _people(b)) for a, b in pairs),
    }
