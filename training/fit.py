"""One lens's recipe, and the loop that follows it."""

import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
import torch
from msgspec import Struct
from transformers import get_linear_schedule_with_warmup

from training.augment import Augmenter
from training.examples import Example
from training.losses import loss
from training.networks import Network, Ngrams, Tuned
from vestige.core.reading.readings import Lens

BATCH = 24
GIBBERISH = 0.01  # of each epoch


class Recipe(Struct, frozen=True):
    epochs: int
    rate: float
    head_rate: float
    encoder: tuple[str, str] | None = None  # repository and revision
    rank: int = 0
    frozen_layers: int = 0
    trap_weight: float = 1
    unstated_weight: float = 1


def build(lens: Lens, recipe: Recipe) -> Network:
    body = Tuned(*recipe.encoder, recipe.rank, recipe.frozen_layers) if recipe.encoder else Ngrams()
    return Network(body, by_clause=lens is Lens.SKEPTICAL)


def fit(network: Network, recipe: Recipe, examples: list[Example], seed: int) -> Iterator[str]:
    """Train, with a line of progress after each epoch."""
    random = Random(seed)
    augment = Augmenter(examples, random)
    noise = int(GIBBERISH * len(examples))
    if isinstance(network.body, Tuned):
        network.body.standardise([augment(e).texts for e in random.sample(examples, 100)])
    steps = recipe.epochs * -(-(len(examples) + noise) // BATCH)
    groups = [
        {"params": list(network.body.arrays().values()), "lr": recipe.rate},
        {"params": list(network.layers.parameters()), "lr": recipe.head_rate},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    schedule = get_linear_schedule_with_warmup(optimiser, steps // 20, steps)
    for epoch in range(1, recipe.epochs + 1):
        network.train()
        began, losses = time.monotonic(), []
        turned = [*map(augment, examples), *(augment.gibberish() for _ in range(noise))]
        for batch in _batches(turned, random):
            weights = torch.tensor([_weight(example, recipe) for example in batch])
            wrong = loss(network([example.texts for example in batch]), batch, weights)
            wrong.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            losses.append(wrong.item())
        yield f"epoch {epoch}: loss {np.mean(losses):.3f}, {time.monotonic() - began:.0f} s"


def save(network: Network, file: Path, **notes: list[str]) -> None:
    arrays = {name: array.detach().half().numpy() for name, array in network.arrays().items()}
    np.savez_compressed(file, **arrays, **{f"head.{name}": note for name, note in notes.items()})


@torch.no_grad()
def restore(network: Network, file: Path) -> None:
    with np.load(file) as saved:
        for name, array in network.arrays().items():
            array.copy_(torch.from_numpy(saved[name]))


def _weight(example: Example, recipe: Recipe) -> float:
    entry = example.entry
    return (recipe.trap_weight if entry.trap else 1.0) * (
        1.0 if entry.stated else recipe.unstated_weight
    )


def _batches(examples: list[Example], random: Random) -> list[list[Example]]:
    """Entries of nearly one length go together, so that little of a batch is padding."""
    ordered = sorted(
        examples, key=lambda e: len("".join(e.texts)) / 8 + len(e.words) + random.random() * 3
    )
    batches = [ordered[at : at + BATCH] for at in range(0, len(ordered), BATCH)]
    random.shuffle(batches)
    return batches
