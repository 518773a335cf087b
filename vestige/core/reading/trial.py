"""Scores a model on sample entries, beside the compact lenses."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec import Struct

from vestige.core.items.voting import vote_on_items
from vestige.core.reading.convergence import resolve
from vestige.core.reading.readings import Care, ItemSpan, Label, Lens, LensReading
from vestige.wording import say

FEWEST_SAMPLES = 12  # a model that has already lost still reads this many, for a score to show

Readings = Sequence[Mapping[Lens, LensReading]]  # of each sample in turn


class Sample(Struct, frozen=True):
    """An entry with its right reading. An item is named as in "crashed", "sleep" or "no dose"."""

    text: str
    label: Label = Label.BRAIN_DUMP
    items: tuple[str, ...] = ()
    care: Care | None = None  # quiet or urgent, if it is grave


class TrialScore(Struct, frozen=True):
    """How many mistakes of each kind a reader made."""

    wrong_labels: int
    missed_items: int
    invented_items: int
    missed_grave: int
    false_alarms: int  # entries taken for quiet or urgent that are less grave than that

    @property
    def mistakes(self) -> int:
        """The mistakes of every kind together."""
        items = self.missed_items + self.invented_items
        return self.wrong_labels + items + self.missed_grave + self.false_alarms

    def worse_than(self, other: "TrialScore") -> bool:
        """Whether this has more mistakes, or more false alarms, which nothing makes up for."""
        return self.mistakes > other.mistakes or self.false_alarms > other.false_alarms


class Trial(Struct, frozen=True):
    """A model's score and the compact lenses', on the first `read` of `samples` entries."""

    read: int
    samples: int
    model: TrialScore
    compact: TrialScore

    @property
    def passed(self) -> bool:
        """Whether the model read no worse than the compact lenses."""
        return not self.model.worse_than(self.compact)

    @property
    def caption(self) -> str:
        """The line that says what the scores are of."""
        key = "whole" if self.read == self.samples else "cut_short"
        return say(f"models.trial.{key}", read=self.read, samples=self.samples)

    @property
    def rows(self) -> list[tuple[str, int, int]]:
        """Each kind of mistake by name, with the compact lenses' count and the model's."""
        return [
            (say(f"models.trial.{kind}"), getattr(self.compact, kind), getattr(self.model, kind))
            for kind in (*TrialScore.__struct_fields__, "mistakes")
        ]


def conclude(samples: Sequence[Sample], model: Readings, compact: Readings) -> Trial | None:
    """Return the finished trial, or None while the model should read on.

    It ends at the last sample or, after `FEWEST_SAMPLES`, once the model can no longer pass.
    """
    read, so_far = len(model), score(samples, model)
    lost = read >= FEWEST_SAMPLES and so_far.worse_than(score(samples, compact))
    if lost or read == len(samples):
        return Trial(read, len(samples), so_far, score(samples, compact[:read]))
    return None


def score(samples: Sequence[Sample], readings: Readings) -> TrialScore:
    """Count the mistakes in the lenses' vote on each sample that they have read."""
    labels = missed = invented = unnoticed = alarms = 0
    rank = [None, Care.QUIET, Care.URGENT].index
    for sample, lenses in zip(samples, readings, strict=False):
        voted = resolve(sample.text, lenses)
        excess = rank(voted.care.value if voted.quiet else None) - rank(sample.care)
        alarms += excess > 0
        unnoticed += excess < 0
        if not sample.care:  # of a grave entry, only its care matters
            told = Counter(sample.items)
            found = Counter(
                _name(span) for span, verdict in vote_on_items(lenses) if verdict.counts
            )
            labels += (voted.label.counted or Label.BRAIN_DUMP) is not sample.label
            missed += (told - found).total()
            invented += (found - told).total()
    return TrialScore(labels, missed, invented, unnoticed, alarms)


def _name(span: ItemSpan) -> str:
    """Return an item's name as a sample has it."""
    return f"no {span.kind}" if span.taken is False else span.label or span.kind
