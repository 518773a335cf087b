"""Trains and calibrates the three lenses: `python -m training.train REAL WORK`."""

import argparse
from pathlib import Path

import msgspec
import numpy as np
import torch

from training.batches import Source
from training.calibrate import calibrate
from training.fit import Recipe, build, fit, restored, save, scored
from training.sources import care, days, real, single
from training.splits import Split
from vestige.core.reading.readings import Lens
from vestige.models.compact.passage import MOST_WORDS
from vestige.models.compact.reader import ENCODERS, THRESHOLDS
from vestige.models.files.catalogue import WEIGHTS

PINS = {lens: (model.repo, model.revision) for lens, model in ENCODERS.items()}
ROBERTA = ("FacebookAI/roberta-large", "722cf37b1afa9454edce342e7895e588b6ff1d59")
TEACHER = Recipe(steps=1600, rate=6e-4, encoder=ROBERTA, rank=12, compares_clauses=True)
RECIPES = {
    Lens.LITERAL: Recipe(steps=4000, rate=1e-2, head_rate=2e-3, workers=4),
    Lens.INFERENTIAL: Recipe(steps=3320, rate=1.4e-3, encoder=PINS[Lens.INFERENTIAL], rank=56),
    Lens.SKEPTICAL: Recipe(
        steps=3960, rate=1.4e-3, encoder=PINS[Lens.SKEPTICAL], rank=88, compares_clauses=True
    ),
}
STAGES = ["teacher", *Lens, "thresholds"]


def training_sources(folder: Path, *, taught: bool) -> list[Source]:
    """Each source's training examples, with its share of the draws."""
    split = Split.TRAINING
    sources = [
        (single.load(split), 0.37),
        (days.load(split), 0.23),
        (days.load(split, "casual"), 0.04),
        (care.load(split), 0.16),
        (real.load(folder, "lemotif", split), 0.06),
        (real.load(folder, "sad", split), 0.08),
        (real.load(folder, "goemotions", split), 0.03),
    ]
    return [*sources, (real.unlabelled(folder), 0.13)] if taught else sources


def train(recipe: Recipe, folder: Path, file: Path, teacher_file: Path | None = None) -> None:
    """Train one network, from a teacher if one is given, and save it."""
    teacher = teacher_file and restored(TEACHER, teacher_file)
    network = build(recipe)
    for line in fit(network, recipe, training_sources(folder, taught=bool(teacher)), teacher):
        print(file.stem, line, flush=True)
    save(network, file)


def set_thresholds(folder: Path, weights: Path) -> None:
    """Calibrates the weights as they were saved, in half precision."""
    split = Split.VALIDATION
    written = [*single.load(split), *days.load(split), *care.load(split)]
    by_people = [example for name in real.SOURCES for example in real.load(folder, name, split)]
    written, by_people = (
        [e for e in es if len(e.words) <= MOST_WORDS] for es in (written, by_people)
    )
    examples = written + by_people
    scores = {
        lens: scored(restored(recipe, weights / f"{lens}.npz"), examples)
        for lens, recipe in RECIPES.items()
    }
    least = calibrate(scores, examples, np.arange(len(examples)) >= len(written))
    (weights / THRESHOLDS.name).write_bytes(msgspec.json.format(msgspec.json.encode(least)) + b"\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=Path, help="the folder of real texts")
    parser.add_argument("work", type=Path, help="a folder for the teacher, which isn't shipped")
    parser.add_argument("--stage", action="append", choices=STAGES, help="default: all, in order")
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="default: the shipped weights")
    arguments = parser.parse_args()
    torch.set_float32_matmul_precision("high")
    torch.backends.cuda.enable_cudnn_sdp(False)  # it plans anew for every length of batch
    teacher = arguments.work / "teacher.npz"
    for folder in (arguments.work, arguments.out):
        folder.mkdir(parents=True, exist_ok=True)
    for stage in arguments.stage or STAGES:
        if stage == "teacher":
            train(TEACHER, arguments.real, teacher)
        elif stage == "thresholds":
            set_thresholds(arguments.real, arguments.out)
        else:
            train(RECIPES[Lens(stage)], arguments.real, arguments.out / f"{stage}.npz", teacher)


if __name__ == "__main__":
    main()
