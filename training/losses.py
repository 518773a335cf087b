"""How wrong a batch of scores is, against its labels and against a teacher's scores."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from training.batches import Batch
from vestige.models.compact.heads import KINDS, NEVER, Mark, Quote, Scores, Sign

TRUST = 0.4  # the teacher's share of an answer that is also labelled; it has all of any other
_MARK_WEIGHTS = [0.04 if mark in KINDS else 0.12 for mark in Mark]
_MARK_WEIGHTS[Mark.NOT_TAKEN] = _MARK_WEIGHTS[Mark.POOR] = _MARK_WEIGHTS[Mark.GOOD] = 0.04
_SIGN_WEIGHTS = [1.5 if Sign.SERIOUS <= sign <= Sign.URGENT else 0.7 for sign in Sign]


def loss(scores: Scores, batch: Batch, teacher: Scores | None) -> Tensor:
    """The mean over a batch."""

    def binary(field: str, truth: Tensor) -> Tensor:
        truth = _blend(truth, teacher and getattr(teacher, field).sigmoid())
        wrong = binary_cross_entropy_with_logits(
            getattr(scores, field), truth.nan_to_num(), reduction="none"
        )
        return wrong * ~truth.isnan()

    real = batch.real[..., None]
    labels = _blend(0.97 * batch.labels + 0.005, teacher and teacher.label.softmax(-1))
    each = (
        1.5 * cross_entropy(scores.label, labels.nan_to_num(), reduction="none")
        + 0.4 * _tone(scores, batch, teacher)
        + 0.7 * binary("kinds", batch.kinds).sum(1)
        + binary("signs", batch.signs) @ real.new_tensor(_SIGN_WEIGHTS)
        + (binary("marks", batch.marks) * real).sum(1) @ real.new_tensor(_MARK_WEIGHTS)
        + 0.025 * (binary("insides", batch.quotes) * real).sum((1, 2))
        + 0.1 * _edges(scores, batch)
        + 0.5 * _pairs(scores, batch)
    )
    return each.mean()


def _blend(truth: Tensor, taught: Tensor | None) -> Tensor:
    return (
        truth if taught is None else torch.where(truth.isnan(), taught, truth.lerp(taught, TRUST))
    )


def _tone(scores: Scores, batch: Batch, teacher: Scores | None) -> Tensor:
    wrong = _missed(scores.tone, batch.tones)
    if teacher is None:
        return wrong
    taught = cross_entropy(scores.tone, teacher.tone.softmax(-1), reduction="none")
    return (1 - TRUST) * wrong + taught


def _edges(scores: Scores, batch: Batch) -> Tensor:
    """Teaches where each quote starts and ends."""
    inside = (batch.quotes == 1).mT
    starts, ends = inside & ~inside.roll(1, -1), inside & ~inside.roll(-1, -1)
    starts[..., 0], ends[..., -1] = inside[..., 0], inside[..., -1]
    return (_missed(scores.starts.mT, starts) + _missed(scores.ends.mT, ends)).sum(1)


def _pairs(scores: Scores, batch: Batch) -> Tensor | float:
    """Teaches which two clauses conflict."""
    if scores.pairs is None:
        return 0
    under = batch.by_clause @ (batch.quotes == 1).float() > 0
    right = (under[:, :, None, Quote.CLAIM] & under[:, None, :, Quote.COUNTERCLAIM]).triu()
    return _missed(scores.pairs.flatten(1), right.flatten(1))


def _missed(logits: Tensor, right: Tensor) -> Tensor:
    """Minus the log of the probability that falls on any right choice, or 0 if none is known."""
    return (logits.logsumexp(-1) - logits.masked_fill(~right, NEVER).logsumexp(-1)) * right.any(-1)
