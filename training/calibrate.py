"""Where each lens should abstain, chosen on the validation writers."""

from collections.abc import Mapping
from itertools import product

import numpy as np
import torch
from msgspec.structs import replace
from sklearn.metrics import precision_recall_curve

from training.examples import Example
from training.networks import Network
from vestige.core.reading.convergence import vote
from vestige.core.reading.readings import Label, Lens
from vestige.models.compact.answers import Thresholds
from vestige.models.compact.heads import Mark, Scores, Sign, softmax

FEWEST = 15  # examples of a sign; with fewer, its threshold stays where training put it
GRAVE = (Sign.QUIET, Sign.URGENT)  # a miss is worse here: F2, and no cut above even odds
LITERAL_PRECISION = 0.9
CONSENSUS = 0.88  # the share of labels that must count for patterns
TONE = {Lens.LITERAL: 0.3, Lens.INFERENTIAL: 0.05, Lens.SKEPTICAL: 0.12}


@torch.no_grad()
def scored(network: Network, examples: list[Example]) -> list[Scores]:
    network.eval()
    rows = []
    for at in range(0, len(examples), 16):
        batch = [example.texts for example in examples[at : at + 16]]
        scores = Scores._make(s if s is None else s.numpy() for s in network(batch))
        rows += [scores.row(index, len(words)) for index, words in enumerate(batch)]
    return rows


def calibrate(
    scores: Mapping[Lens, list[Scores]], examples: list[Example]
) -> dict[Lens, Thresholds]:
    labels = _labels(scores, examples)
    return {
        lens: replace(_fields(scores[lens], examples), label=labels[lens], tone=TONE[lens])
        for lens in Lens
    }


def _fields(scores: list[Scores], examples: list[Example]) -> Thresholds:
    least = {}
    for sign in set(Sign) - {Sign.TIME_MISMATCH, Sign.FOREIGN}:
        known = [
            (signs[sign], row.signs[sign])
            for example, row in zip(examples, scores, strict=True)
            if sign in (signs := example.signs())
        ]
        if sum(truth for truth, _ in known) >= FEWEST:
            cut = _cut(*zip(*known, strict=True), beta=2 if sign in GRAVE else 1)
            least[sign.name.lower()] = min(cut, 0.0) if sign in GRAVE else cut
    tagged = [Mark.TAG in word.marks for example in examples for word in example.words]
    tag = _cut(tagged, np.concatenate([row.marks[:, Mark.TAG] for row in scores]), 1)
    pairs = zip(examples, scores, strict=True)
    foreign = [row.signs[Sign.FOREIGN] for example, row in pairs if example.entry.foreign]
    # Real foreign text scores far above even odds. The cut keeps close under it, since a grunt or
    # a few borrowed words, which the validation writers lack, can score in between.
    least["foreign"] = round(max(0.75 * float(np.quantile(foreign, 0.1)), 0.0), 2)
    return Thresholds(tag=tag, **least)


def _cut(truth, logits, beta: float) -> float:
    """The middle of the cuts whose F-beta is within a point of the best: steadier than the best."""
    precision, recall, cuts = precision_recall_curve(truth, logits)
    merit = ((1 + beta**2) * precision * recall / (beta**2 * precision + recall + 1e-9))[:-1]
    good = np.flatnonzero(merit >= merit.max() - 0.01)
    return round(float(cuts[max(good[0] - 1, 0)] + cuts[good[-1]]) / 2, 2)


def _labels(scores: Mapping[Lens, list[Scores]], examples: list[Example]) -> dict[Lens, float]:
    """Literal speaks where wording alone is reliable. The others' cuts serve the real vote."""
    english = [at for at, example in enumerate(examples) if not example.entry.foreign]
    truth = [examples[at].entry.label for at in english]
    odds = {
        lens: softmax(np, np.stack([scores[lens][at].label for at in english])) for lens in Lens
    }

    def said(lens: Lens, least: float) -> list[Label | None]:
        return [list(Label)[row.argmax()] if row.max() >= least else None for row in odds[lens]]

    def precise(least: float) -> bool:
        pairs = zip(said(Lens.LITERAL, least), truth, strict=True)
        return np.mean([label is right for label, right in pairs if label]) >= LITERAL_PRECISION

    def merit(least: dict[Lens, float]) -> tuple[float, float]:
        ballots = zip(*(said(lens, least[lens]) for lens in Lens), strict=True)
        fields = [vote(dict(zip(Lens, ballot, strict=True))) for ballot in ballots]
        right = np.mean([field.value is label for field, label in zip(fields, truth, strict=True)])
        counted = np.mean([field.counted is not None for field in fields])
        return round(right - max(CONSENSUS - counted, 0), 3), sum(least.values())

    grid = [round(step / 20, 2) for step in range(6, 19)]
    literal = next(filter(precise, grid), grid[-1])
    options = product([cut for cut in grid if cut >= literal], grid[:2], grid[:10])
    return max((dict(zip(Lens, option, strict=True)) for option in options), key=merit)
