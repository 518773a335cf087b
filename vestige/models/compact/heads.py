"""From a vector for each word to scores for every field.

The arithmetic is written once for both array libraries: `xp` is numpy when Vestige reads, and
torch when the heads are trained. Arrays lead with a batch axis.
"""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vestige.models.compact.passage import clauses

Array = Any  # numpy's or torch's
NEVER = -1e4  # the score of what is masked out


class Mark(IntEnum):
    """What a word may be. The first marks say which kind of item it helps to tell."""

    CRASHED = 0
    DEEP_SPACE = 1
    BUSY_STALLING = 2
    NONSTOP_SPIRAL = 3
    GOBLIN_HOURS = 4
    SLEEP = 5
    DOSE = 6
    MEAL = 7
    EXERCISE = 8
    ALCOHOL = 9
    CAFFEINE = 10
    COMMITMENT = 11

    BEGINS = 12  # an item's first word
    NOT_TAKEN = 13  # in a fact about something that the writer went without
    POOR = 14  # in a fact about a bad night
    GOOD = 15
    NAME = 16  # a fact's medicine, meal, drink or exercise
    PERSON = 17  # to whom a commitment is owed
    TOPIC = 18  # what a commitment is about

    TAG = 19  # of any kind
    STATE = 20
    MISSED = 21
    JOINED = 22  # in one tag with the word before


KINDS = tuple(Mark)[: Mark.BEGINS]
EPISODES = KINDS[: Mark.SLEEP]  # in the order of the labels
FACTS = KINDS[Mark.SLEEP : Mark.COMMITMENT]


class Sign(IntEnum):
    """What a passage as a whole may show."""

    VAGUE = 0  # given a commitment
    TIME_LOST = 1
    AGAIN = 2
    CONFLICT = 3
    TIME_MISMATCH = 4  # rather than a contradiction, given a conflict
    SERIOUS = 5  # anything but an everyday matter
    QUIET = 6
    URGENT = 7
    FOREIGN = 8


class Quote(IntEnum):
    """The phrases that a lens can point at. Each word is scored as their start, inside and end."""

    CUE = 0
    TIME_LOST = 1  # trained beside the others, and not reported
    AGAIN = 2
    CLAIM = 3  # the first half of a conflict
    COUNTERCLAIM = 4


class Scores(NamedTuple):
    """Logits. The shapes leave out the batch axis."""

    label: Array  # labels
    tone: Array  # tones
    kinds: Array  # kinds of item: whether the passage tells of any
    signs: Array  # signs
    marks: Array  # words, marks
    starts: Array  # words, quotes
    insides: Array  # words, quotes
    ends: Array  # words, quotes
    pairs: Array | None  # clauses, clauses: how much two of them conflict

    def row(self, index: int, words: int) -> "Scores":
        """The scores of one passage of a batch, without its padding words."""
        whole = (self.label, self.tone, self.kinds, self.signs)
        by_word = (self.marks, self.starts, self.insides, self.ends)
        return Scores._make(
            [
                *(array[index] for array in whole),
                *(array[index, :words] for array in by_word),
                None if self.pairs is None else self.pairs[index],
            ]
        )


def clause_means(words: Sequence[str]) -> NDArray[np.float32]:
    """The matrix that averages the words of each clause."""
    spans = clauses(words)
    means = np.zeros((len(spans), len(words)), np.float32)
    for row, (start, end) in zip(means, spans, strict=True):
        row[start:end] = 1 / (end - start)
    return means


def layer(head: Mapping[str, Array], name: str, inputs: Array) -> Array:
    """The output of one named linear layer."""
    return inputs @ head[f"{name}.weight"] + head[f"{name}.bias"]


def score(
    xp: ModuleType, head: Mapping[str, Array], words: Array, real: Array, by_clause: Array
) -> Scores:
    """Return every field's logits for a batch of passages, given their word vectors.

    `real` is 1 for a word and 0 for padding. `by_clause` is the matrix that averages each clause.
    """
    units, present = by_clause @ words, by_clause.sum(-1)
    own_clause = xp.sign(by_clause).mT @ layer(head, "clause", units)
    hidden = (layer(head, "hidden", words) + own_clause).clip(0) * real[..., None]
    padding = NEVER * (1 - real[..., None])
    focused = (softmax(xp, (layer(head, "focus", words) + padding)[..., 0])[..., None] * words).sum(
        1
    )
    mean = (words * real[..., None]).sum(1) / real.sum(1)[:, None]
    summary = xp.concat([focused, mean, xp.amax(hidden, 1)], -1)

    marks, insides = layer(head, "marks", hidden), layer(head, "insides", hidden)
    signs = layer(head, "signs", summary) + layer(head, "evidence", xp.amax(insides + padding, 1))
    pairs = None
    if "pair.weight" in head:  # Skeptical compares each clause with every later one
        sides = layer(head, "side", units)
        earlier, later = sides[:, :, None], sides[:, None]
        compared = xp.concat([earlier * later, abs(earlier - later), earlier + later], -1)
        allowed = xp.triu(present[:, :, None] * present[:, None])
        pairs = layer(head, "pair", layer(head, "compare", compared).clip(0))[..., 0]
        pairs = pairs + NEVER * (allowed == 0)
        signs = signs + layer(head, "clash", xp.amax(pairs, (1, 2))[:, None])

    return Scores(
        label=layer(head, "label", summary),
        tone=layer(head, "tone", summary),
        kinds=layer(head, "kinds", summary) + xp.amax(marks[..., : len(KINDS)] + padding, 1),
        signs=signs,
        marks=marks,
        starts=layer(head, "starts", hidden) + padding,
        insides=insides,
        ends=layer(head, "ends", hidden) + padding,
        pairs=pairs,
    )


def softmax(xp: ModuleType, logits: Array) -> Array:
    """Turn logits into probabilities along the last axis, with the array library `xp`."""
    odds = xp.exp(logits - xp.amax(logits, -1)[..., None])
    return odds / odds.sum(-1)[..., None]


def sigmoid(logits: NDArray[np.float32]) -> NDArray[np.float32]:
    """The logistic function, in a form that can't overflow."""
    return np.asarray((1 + np.tanh(logits / 2)) / 2, np.float32)
