"""Where each lens should abstain, chosen on the validation entries.

Most cuts are chosen for the three lenses together, by what the vote would then keep.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import product

import numpy as np
from msgspec.structs import replace
from sklearn.metrics import precision_recall_curve

from training.examples import Example
from vestige.core.reading.convergence import vote
from vestige.core.reading.readings import QUORUM, Label, Lens
from vestige.models.compact.answers import Thresholds, danger, doubt
from vestige.models.compact.heads import EPISODES, FACTS, Mark, Scores, Sign

FEWEST = 15  # examples of a sign; with fewer, its threshold stays where training put it
CUTS = np.arange(-3, 3.01, 0.25)
REAL_WEIGHT = 3  # most of a diary is ordinary, so a mistake on real text counts for more
FALSE_HINT = 2  # the weight of a hint of danger in an entry that isn't even quiet
FALSE_MESSAGES = 1 / 2500  # the share of entries that aren't grave and may get the safety message
CONFLICT_PRECISION = 0.96
# The share of everyday entries for which each lens may doubt that they are light. Banter needs all
# three lenses, and Literal's doubts are the least telling.
DOUBTED = {Lens.LITERAL: 0.03, Lens.INFERENTIAL: 0.14, Lens.SKEPTICAL: 0.14}
TONE = {Lens.LITERAL: 0.3, Lens.INFERENTIAL: 0.1, Lens.SKEPTICAL: 0.15}

ByLens = Mapping[Lens, Sequence[Scores]]


def calibrate(
    scores: ByLens, examples: Sequence[Example], real: np.ndarray
) -> dict[Lens, Thresholds]:
    """`real` is true for each example that a real person wrote."""
    kinds, signs = (np.stack([getattr(e, name) for e in examples]) for name in ("kinds", "signs"))
    weights = np.where(real, REAL_WEIGHT, 1.0)

    def on_kinds(marks: Sequence[Mark]) -> dict[Lens, float]:
        logits = _logits(scores, lambda row: row.kinds[list(marks)])
        return _voted_cuts(logits, kinds[:, marks], weights[:, None], beta=1)

    def on_sign(sign: Sign, weights: np.ndarray, beta: float) -> dict[Lens, float]:
        return _voted_cuts(
            _logits(scores, lambda row: row.signs[sign]), signs[:, sign], weights, beta
        )

    # A hint costs little in an entry that is grave anyway, such as one with a wish to die.
    hint = np.where(
        signs[:, Sign.QUIET] == 1, np.where(signs[:, Sign.URGENT], 1, 0.3), FALSE_HINT * weights
    )
    voted = {
        "episode": on_kinds(EPISODES),
        "fact": on_kinds(FACTS),
        "commitment": on_kinds([Mark.COMMITMENT]),
        "quiet": on_sign(Sign.QUIET, weights, beta=1),
        # A hint only makes an entry quiet, so every lens takes the lowest of the cuts.
        "urgent": dict.fromkeys(Lens, min(on_sign(Sign.URGENT, hint, beta=2).values())),
        "danger": dict.fromkeys(Lens, _danger_cut(scores, signs[:, Sign.QUIET] == 0)),
    }
    everyday = (signs[:, Sign.SERIOUS] == 0) & ~real
    least = {
        lens: replace(
            _own_cuts(scores[lens], examples, signs),
            **{name: cuts[lens] for name, cuts in voted.items()},
            doubt=_quantile(np.array([*map(doubt, scores[lens])])[everyday], 1 - DOUBTED[lens]),
            tone=TONE[lens],
        )
        for lens in Lens
    }
    return _with_label_cuts(least, scores, examples)


def _logits(scores: ByLens, pick: Callable[[Scores], np.ndarray]) -> dict[Lens, np.ndarray]:
    return {lens: np.stack([pick(row) for row in rows]) for lens, rows in scores.items()}


def _voted_cuts(
    logits: Mapping[Lens, np.ndarray], truth: np.ndarray, weights: np.ndarray, beta: float
) -> dict[Lens, float]:
    """A cut for Literal and one for the encoders, which give the majority the best F-beta.

    It takes the mean of all pairs of cuts that come near the best, which is steadier than the best.
    """

    def by_lens(pair: Sequence[float]) -> dict[Lens, float]:
        return {lens: round(float(pair[0 if lens is Lens.LITERAL else 1]), 2) for lens in Lens}

    def merit(pair: Sequence[float]) -> float:
        kept = sum(logits[lens] >= cut for lens, cut in by_lens(pair).items()) >= QUORUM
        found, wanted = (weights * (kept & ~np.isnan(truth))).sum(), (weights * (truth == 1)).sum()
        return (1 + beta**2) * (weights * (kept & (truth == 1))).sum() / (beta**2 * wanted + found)

    pairs = np.array(list(product(CUTS[CUTS >= -1], CUTS)))
    merits = np.array([merit(pair) for pair in pairs])
    return by_lens(pairs[merits >= merits.max() - 0.005].mean(0))


def _danger_cut(scores: ByLens, not_grave: np.ndarray) -> float:
    """The cut at which the vote gives the safety message to almost no entry that isn't grave."""
    by_lens = np.array([[*map(danger, rows)] for rows in scores.values()])
    return _quantile(np.sort(by_lens, 0)[-QUORUM, not_grave], 1 - FALSE_MESSAGES)


def _own_cuts(
    scores: Sequence[Scores], examples: Sequence[Example], signs: np.ndarray
) -> Thresholds:
    """The cuts that a lens needs no other to choose."""
    logits = np.stack([row.signs for row in scores])
    least = {
        sign.name.lower(): _best_f1(signs[:, sign], logits[:, sign])
        for sign in (Sign.VAGUE, Sign.AGAIN)
        if np.nansum(signs[:, sign]) >= FEWEST
    }
    precision, _, cuts = _curve(signs[:, Sign.CONFLICT], logits[:, Sign.CONFLICT])
    conflict = min(cuts[precision >= CONFLICT_PRECISION], default=cuts[-1])
    tagged = [
        (e.marks[:, Mark.TAG], s.marks[:, Mark.TAG]) for e, s in zip(examples, scores, strict=True)
    ]
    whole = [pair for pair in tagged if not np.isnan(pair[0]).any()]
    # Real foreign text scores far above even odds. The cut keeps close under it, since a grunt or
    # a few borrowed words, which the validation writers lack, can score in between.
    foreign = 0.75 * _quantile(logits[signs[:, Sign.FOREIGN] == 1, Sign.FOREIGN], 0.1)
    return Thresholds(
        tag=_best_f1(*map(np.concatenate, zip(*whole, strict=True))),
        conflict=round(float(conflict), 2),
        foreign=round(max(foreign, 0), 2),
        **least,
    )


def _quantile(logits: np.ndarray, share: float) -> float:
    return round(float(np.quantile(logits, share)), 2)


def _curve(truth: np.ndarray, logits: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    known = ~np.isnan(truth)
    precision, recall, cuts = precision_recall_curve(truth[known], logits[known])
    return precision[:-1], recall[:-1], cuts


def _best_f1(truth: np.ndarray, logits: np.ndarray) -> float:
    """The middle of the cuts whose F1 is within a point of the best: steadier than the best."""
    precision, recall, cuts = _curve(truth, logits)
    merit = 2 * precision * recall / (precision + recall + 1e-9)
    good = np.flatnonzero(merit >= merit.max() - 0.01)
    return round(float(cuts[max(good[0] - 1, 0)] + cuts[good[-1]]) / 2, 2)


def _with_label_cuts(
    least: Mapping[Lens, Thresholds], scores: ByLens, examples: Sequence[Example]
) -> dict[Lens, Thresholds]:
    """Sets how sure each lens must be of Brain Dump, to get the most voted labels right."""
    labelled = [(at, e.labels) for at, e in enumerate(examples) if not np.isnan(e.labels).any()]
    grid = (0.3, 0.5, 0.7, 0.8, 0.9)
    said = {
        (lens, cut): [
            replace(least[lens], brain_dump=cut).label(scores[lens][at]) for at, _ in labelled
        ]
        for lens, cut in product(Lens, grid)
    }

    def merit(cuts: Sequence[float]) -> tuple[int, float]:
        ballots = zip(*(said[pair] for pair in zip(Lens, cuts, strict=True)), strict=True)
        voted = (vote(dict(zip(Lens, ballot, strict=True))).value for ballot in ballots)
        pairs = zip(voted, labelled, strict=True)
        right = sum(bool(label and truth[list(Label).index(label)]) for label, (_, truth) in pairs)
        return right, sum(cuts)

    best = max(product(grid, repeat=len(Lens)), key=merit)
    return {
        lens: replace(least[lens], brain_dump=cut) for lens, cut in zip(Lens, best, strict=True)
    }
