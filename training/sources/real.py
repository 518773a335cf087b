"""Texts by real people. The project holds only labels for them, in real/, keyed by a hash.

The texts come from a folder of the sources' own files, which real/README.md lists.
"""

import csv
import hashlib
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from training.examples import Example, blank_answers
from training.sources.items import Told, answers, fitting_tones
from training.splits import HERE, Split, split_of
from vestige.core.reading.readings import Care
from vestige.models.compact.passage import whole

SOURCES = ("lemotif", "sad", "goemotions")


class Labels(Struct, frozen=True, omit_defaults=True):
    """A line of real/*.jsonl. `feelings` are the author's own, where the source has them."""

    hash: str
    care: Care = Care.LIGHT
    items: tuple[Told, ...] = ()
    feelings: tuple[str, ...] = ()


def digest(text: str) -> str:
    """Return the hash by which a text's labels are kept."""
    return hashlib.sha256(_tidy(text).encode()).hexdigest()[:16]


def labelled(folder: Path, source: str, split: Split) -> list[tuple[str, Labels]]:
    """The texts of one source and split, with their labels."""
    texts = _texts(folder)
    rows = [
        row
        for row in _labels(source)
        if split_of(source, row.hash, tells_of_state=any(item.label for item in row.items)) is split
    ]
    if lacking := sum(row.hash not in texts for row in rows):
        raise SystemExit(f"{folder} lacks {lacking} of {len(rows)} texts of {source}.")
    return [(texts[row.hash], row) for row in rows]


def load(folder: Path, source: str, split: Split) -> list[Example]:
    """Return the examples of one source and split."""
    return [_example(text, labels) for text, labels in labelled(folder, source, split)]


def unlabelled(folder: Path) -> list[Example]:
    """The comments of GoEmotions that are neither held out nor labelled, for the teacher."""
    known = {row.hash for source in SOURCES for row in _labels(source)}
    texts = (_tidy(row[0]) for file in sorted(folder.glob("*.tsv")) for row in _rows(file))
    free = (t for t in texts if split_of("goemotions", digest(t)) is Split.TRAINING)
    passages = (whole(text) for text in free if digest(text) not in known)
    return [Example(p.text, p.words, *blank_answers(p)) for p in passages if p.words]


def _example(text: str, labels: Labels) -> Example:
    passage, care = whole(text), frozenset([labels.care])
    tones = fitting_tones(labels.feelings)
    return Example(text, passage.words, *answers(passage, labels.items), care, tones)


def _tidy(text: str) -> str:
    """A text as its hash and its spans take it, with single spaces."""
    return " ".join(text.split())


def _labels(source: str) -> list[Labels]:
    lines = (HERE / "real" / f"{source}.jsonl").read_bytes()
    return msgspec.json.Decoder(Labels).decode_lines(lines)


@cache
def _texts(folder: Path) -> dict[str, str]:
    """Every cell of every table in a folder, by its hash."""
    files = (file for suffix in ("csv", "tsv", "jsonl") for file in folder.glob(f"*.{suffix}"))
    return {digest(cell): _tidy(cell) for file in files for row in _rows(file) for cell in row}


def _rows(file: Path) -> Iterator[list[str]]:
    with file.open(encoding="utf-8-sig", newline="") as lines:
        if file.suffix == ".csv":
            yield from csv.reader(lines)
        elif file.suffix == ".tsv":
            yield from csv.reader(lines, delimiter="\t")
        else:
            yield from ([json.loads(line)["text"]] for line in lines)
