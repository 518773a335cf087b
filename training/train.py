"""Train and calibrate the three lenses: `python -m training.train [LENS ...]`."""

import argparse
import shutil
from pathlib import Path

import msgspec
import torch

from training import examples
from training.calibrate import calibrate, scored
from training.fit import Recipe, build, fit, restore, save
from training.splits import Split
from vestige.core.reading.readings import Lens
from vestige.models.compact.passage import MOST_WORDS
from vestige.models.compact.reader import ENCODERS, THRESHOLDS
from vestige.models.files.catalogue import WEIGHTS

SEED = 0
PINS = {lens: (model.repo, model.revision) for lens, model in ENCODERS.items()}
RECIPES = {
    Lens.LITERAL: Recipe(epochs=12, rate=1e-2, head_rate=3e-3, unstated_weight=0.7),
    Lens.INFERENTIAL: Recipe(
        epochs=4,
        rate=1e-3,
        head_rate=1e-3,
        encoder=PINS[Lens.INFERENTIAL],
        rank=24,
        frozen_layers=3,
    ),
    Lens.SKEPTICAL: Recipe(
        epochs=8,
        rate=1.2e-3,
        head_rate=1e-3,
        encoder=PINS[Lens.SKEPTICAL],
        rank=48,
        trap_weight=1.5,
    ),
}


def train(lens: Lens, folder: Path) -> None:
    torch.manual_seed(SEED)
    network = build(lens, RECIPES[lens])
    for line in fit(network, RECIPES[lens], examples.load(Split.TRAINING), SEED):
        print(lens, line, flush=True)
    save(network, folder / f"{lens}.npz", tones=examples.TONES)


def set_thresholds(folder: Path) -> None:
    """From the weights as they were saved, in half precision."""
    held_out = [e for e in examples.load(Split.VALIDATION) if len(e.words) <= MOST_WORDS]
    held_out.sort(key=lambda example: len(example.words))
    scores = {}
    for lens, recipe in RECIPES.items():
        network = build(lens, recipe)
        restore(network, folder / f"{lens}.npz")
        scores[lens] = scored(network, held_out)
    thresholds = msgspec.json.encode(calibrate(scores, held_out))
    (folder / THRESHOLDS.name).write_bytes(msgspec.json.format(thresholds) + b"\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lenses", nargs="*", type=Lens, default=list(Lens), help="default: all")
    parser.add_argument("--calibrate-only", action="store_true", help="keep the saved weights")
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="default: the shipped weights")
    arguments = parser.parse_args()
    if not arguments.out.exists():  # thresholds are set for all three lenses together
        shutil.copytree(WEIGHTS, arguments.out)
    torch.set_num_threads(1)  # sums keep one order, whatever the machine's count of cores
    for lens in () if arguments.calibrate_only else arguments.lenses:
        train(lens, arguments.out)
    set_thresholds(arguments.out)


if __name__ == "__main__":
    main()
