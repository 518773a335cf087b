"""How wrong a batch of scores is."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from training.examples import TONES, Example
from training.networks import padded
from vestige.core.reading.readings import FactKind, Label
from vestige.models.compact.heads import Mark, Quote, Scores, Sign
from vestige.models.compact.passage import Span, clauses

UNKNOWN = -100  # torch's mark for a target to leave out


def loss(scores: Scores, batch: list[Example], weights: Tensor) -> Tensor:
    """The mean over a batch. `weights` say how much each example's label matters."""
    entries = [example.entry for example in batch]
    english = torch.tensor([not entry.foreign for entry in entries])
    labels = torch.tensor([list(Label).index(entry.label) for entry in entries])
    tones = torch.tensor([TONES.index(e.tone) if e.tone else UNKNOWN for e in entries])
    facts = torch.tensor(
        [list(FactKind).index(e.fact.kind) if e.fact else UNKNOWN for e in entries]
    )
    each = (
        2.5 * weights * cross_entropy(scores.label, labels, reduction="none", label_smoothing=0.05)
        + 0.3 * cross_entropy(scores.tone, tones, reduction="none", label_smoothing=0.1)
        + 0.3 * cross_entropy(scores.fact, facts, reduction="none")
        + _words(scores, batch)
        + _focus(scores, batch)
    )
    return (english * each + _signs(scores, batch)).mean()


def _signs(scores: Scores, batch: list[Example]) -> Tensor:
    answers = [example.signs() for example in batch]
    truth = torch.tensor([[float(signs.get(sign, 0)) for sign in Sign] for signs in answers])
    known = torch.tensor([[sign in signs for sign in Sign] for signs in answers])
    wrong = binary_cross_entropy_with_logits(
        scores.signs, truth, reduction="none", pos_weight=torch.tensor(2.0)
    )
    return 0.5 * (wrong * known).sum(1)


def _words(scores: Scores, batch: list[Example]) -> Tensor:
    real = padded([torch.ones(len(example.words), 1) for example in batch])
    marks = padded([[[float(m in w.marks) for m in Mark] for w in e.words] for e in batch])
    insides = padded([[[float(q in w.quotes) for q in Quote] for w in e.words] for e in batch])
    spans = [[example.span(quote) for quote in Quote] for example in batch]
    starts = torch.tensor([[span[0] if span else UNKNOWN for span in row] for row in spans])
    ends = torch.tensor([[span[1] - 1 if span else UNKNOWN for span in row] for row in spans])

    def summed(logits: Tensor, truth: Tensor) -> Tensor:
        wrong = binary_cross_entropy_with_logits(logits, truth, reduction="none")
        return (wrong * real).sum((1, 2))

    edges = cross_entropy(scores.starts, starts, reduction="none")
    edges = edges + cross_entropy(scores.ends, ends, reduction="none")
    return (
        0.12 * summed(scores.marks, marks)
        + 0.025 * summed(scores.insides, insides)
        + 0.1 * edges.sum(1)
    )


def _focus(scores: Scores, batch: list[Example]) -> Tensor:
    """Teach a lens to look at the cue, and Skeptical which two clauses conflict."""
    wrong = []
    for row, example in enumerate(batch):
        by_word = [(at, at + 1) for at in range(len(example.words))]
        units = by_word if scores.pairs is None else clauses(example.texts)
        total = torch.zeros(())
        if cue := _under(units, example.span(Quote.CUE)):
            total = total + 0.2 * _missed(scores.focus[row], scores.focus[row, cue])
        claim, counter = (_under(units, example.span(q)) for q in (Quote.CLAIM, Quote.COUNTERCLAIM))
        if scores.pairs is not None and claim and counter and claim[0] <= counter[-1]:
            total = total + 0.5 * _missed(scores.pairs[row], scores.pairs[row, claim][:, counter])
        wrong.append(total)
    return torch.stack(wrong)


def _under(units: list[Span], span: Span | None) -> list[int]:
    return [
        at for at, (start, end) in enumerate(units) if span and start < span[1] and span[0] < end
    ]


def _missed(every: Tensor, right: Tensor) -> Tensor:
    """Minus the log of the probability that falls on any right choice."""
    return every.flatten().logsumexp(0) - right.flatten().logsumexp(0)
