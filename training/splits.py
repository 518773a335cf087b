"""Which entries train, which choose settings and thresholds, and which only the benchmark reads."""

import json
from collections.abc import Iterator
from enum import Enum, auto
from itertools import cycle
from pathlib import Path

DATA = Path(__file__).parent / "data"


class Split(Enum):
    TRAINING = auto()
    VALIDATION = auto()
    TEST = auto()


# Whole writers are held out, since one writer's entries are too alike to test each other.
_HELD_OUT = {
    "allusive": Split.VALIDATION,
    "home": Split.VALIDATION,
    "diary": Split.TEST,
    "errands": Split.TEST,
    "understated": Split.TEST,
}
# Urgent and foreign entries come from these writers alone, so their lines are dealt out in turn.
_SHARED = ("care", "grave")
_DEAL = (Split.VALIDATION, Split.TEST, *[Split.TRAINING] * 6)


def lines(split: Split) -> dict[str, list[bytes]]:
    """The JSON lines of a split, by writer. A text that two writers hit on is never held out."""
    trained = (
        set() if split is Split.TRAINING else {_text(line) for _, line in _dealt(Split.TRAINING)}
    )
    found: dict[str, list[bytes]] = {}
    for writer, line in _dealt(split):
        if _text(line) not in trained:
            found.setdefault(writer, []).append(line)
    return found


def _dealt(split: Split) -> Iterator[tuple[str, bytes]]:
    for file in sorted(DATA.glob("*.jsonl")):
        deal = _DEAL if file.stem in _SHARED else (_HELD_OUT.get(file.stem, Split.TRAINING),)
        for turn, line in zip(cycle(deal), file.read_bytes().splitlines()):
            if turn is split:
                yield file.stem, line


def _text(line: bytes) -> str:
    return json.loads(line)["text"].lower()
