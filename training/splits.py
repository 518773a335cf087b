"""Which entries train, which choose settings and thresholds, and which only the benchmark reads."""

import json
from collections.abc import Iterator
from enum import Enum, auto
from itertools import cycle
from pathlib import Path

HERE = Path(__file__).parent
DATA = HERE / "data"


class Split(Enum):
    """What an entry is used for."""

    TRAINING = auto()
    VALIDATION = auto()
    TEST = auto()


# Whole writers are held out, since one writer's entries are too alike to test each other.
_HELD_OUT = {
    **dict.fromkeys(["allusive", "home"], Split.VALIDATION),
    **dict.fromkeys(["diary", "errands", "understated"], Split.TEST),
    **dict.fromkeys(["w00", "w02", "w16", "w19"], Split.VALIDATION),
    **dict.fromkeys(["w11", "w23", "w25", "w30", "w37"], Split.TEST),
    **dict.fromkeys(["c01", "c04"], Split.VALIDATION),
}
# Foreign entries come from these writers alone, so their lines are dealt out in turn.
_SHARED = ("care", "grave")
_DEAL = (Split.VALIDATION, Split.TEST, *[Split.TRAINING] * 6)
# Real texts have no writer's name. Of each source, these shares are for the test and validation.
_REAL_SHARES = {"lemotif": (0.22, 0.14), "sad": (0.27, 0.13), "goemotions": (0.4, 0.2)}
_STATE_SHARES = (0.75, 0.25)  # so few real texts tell of a state that none is spared for training


def files(folder: str, split: Split) -> list[Path]:
    """The files of a folder whose writers belong to a split."""
    every = sorted((HERE / folder).glob("*.jsonl"))
    return [file for file in every if _HELD_OUT.get(file.stem, Split.TRAINING) is split]


def split_of(source: str, digest: str, *, tells_of_state: bool = False) -> Split:
    """The split of a real text, by its hash."""
    test, validation = _STATE_SHARES if tells_of_state else _REAL_SHARES[source]
    draw = int(digest, 16) / 16 ** len(digest)
    if draw < test:
        return Split.TEST
    return Split.VALIDATION if draw < test + validation else Split.TRAINING


def lines(split: Split) -> dict[str, list[bytes]]:
    """The lines of data/ in a split, by writer. A text written twice is never held out."""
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
