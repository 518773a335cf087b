"""One network's recipe, and the loop that follows it."""

import time
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from msgspec import Struct
from torch.utils.data import DataLoader
from transformers import get_linear_schedule_with_warmup

from training.batches import Source, Stream, collate, on_device
from training.examples import TONES, VALENCES, Example
from training.losses import loss
from training.networks import Network, Ngrams, Tuned
from vestige.models.compact.heads import Scores

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
SPLICED = 0.2  # of what a network reads when it has a teacher
REPORT_EVERY = 200  # steps


class Recipe(Struct, frozen=True):
    """How one network is built and trained."""

    steps: int
    rate: float  # of the encoder's deltas, or of the n-grams' vectors
    head_rate: float = 1e-3
    batch: int = 128
    encoder: tuple[str, str] | None = None  # repository and revision
    rank: int = 0
    compares_clauses: bool = False
    workers: int = 2  # processes that prepare batches
    seed: int = 0


def build(recipe: Recipe) -> Network:
    """Return an untrained network."""
    torch.manual_seed(recipe.seed)
    body = Tuned(*recipe.encoder, recipe.rank) if recipe.encoder else Ngrams()
    return Network(body, compares_clauses=recipe.compares_clauses).to(DEVICE).eval()


def fit(
    network: Network,
    recipe: Recipe,
    sources: Sequence[Source],
    teacher: Network | None,
) -> Iterator[str]:
    """Trains a network, with a line of progress now and then."""
    spellings = [each.body.spelling for each in (network, teacher) if each]
    spliced = SPLICED if teacher else 0
    stream = Stream(sources, spellings, size=recipe.batch, spliced=spliced, seed=recipe.seed)
    loader = DataLoader(stream, batch_size=None, num_workers=recipe.workers, collate_fn=_unchanged)
    batches = (on_device(collated, DEVICE) for collated in loader)
    if isinstance(network.body, Tuned):
        batch, spelled = next(batches)
        network.body.standardise(batch, spelled[0])

    tuned = network.body.tuned()
    others = [p for p in network.parameters() if p.requires_grad and all(p is not t for t in tuned)]
    groups = [{"params": tuned, "lr": recipe.rate}, {"params": others, "lr": recipe.head_rate}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    schedule = get_linear_schedule_with_warmup(optimiser, recipe.steps // 20, recipe.steps)
    network.train()
    began, losses = time.monotonic(), []
    for step, (batch, spelled) in enumerate(islice(batches, recipe.steps), 1):
        with torch.no_grad():
            taught = teacher(batch, spelled[1]) if teacher else None
        wrong = loss(network(batch, spelled[0]), batch, taught)
        wrong.backward()
        torch.nn.utils.clip_grad_norm_([*tuned, *others], 2.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        losses.append(wrong.detach())
        if step % REPORT_EVERY == 0 or step == recipe.steps:
            mean = torch.stack(losses[-REPORT_EVERY:]).mean()
            yield f"step {step}: loss {mean:.3f}, {time.monotonic() - began:.0f} s"
    network.eval()


def _unchanged(batch: object) -> object:
    """Keeps a batch as numpy arrays, which leave a worker without shared memory."""
    return batch


@torch.no_grad()
def scored(network: Network, examples: Sequence[Example]) -> list[Scores]:
    """Each example's scores, in numpy."""
    rows = []
    for at in range(0, len(examples), 64):
        some = examples[at : at + 64]
        batch, (spelled,) = on_device(collate(some, [network.body.spelling]), DEVICE)
        scores = Scores._make(s if s is None else s.cpu().numpy() for s in network(batch, spelled))
        rows += [scores.row(index, len(example.words)) for index, example in enumerate(some)]
    return rows


def save(network: Network, file: Path) -> None:
    """Write what training changed, in half precision."""
    arrays = {name: array.detach().half().cpu().numpy() for name, array in network.arrays().items()}
    notes = {"head.tones": TONES, "head.valences": list(VALENCES.values())}
    np.savez_compressed(file, **arrays, **notes)


@torch.no_grad()
def restored(recipe: Recipe, file: Path) -> Network:
    """Return a saved network, ready to be read."""
    network = build(recipe)
    with np.load(file) as saved:
        for name, array in network.arrays().items():
            array.copy_(torch.from_numpy(saved[name]))
    if isinstance(network.body, Tuned):
        network.body.merge()
    return network
