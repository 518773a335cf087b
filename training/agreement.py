"""How far a blind second labelling agrees with the data: python -m training.agreement."""

import json
from collections import Counter
from collections.abc import Iterable, Set
from pathlib import Path
from typing import Any

from vestige.core.words import stem

HERE = Path(__file__).parent
Row = dict[str, Any]


def read(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def flatten(entry: Row) -> Row:
    """An entry of the data, in the shape of relabelled.jsonl."""
    kinds = ("tags", "state_tags", "missed_tags")
    tags = [tag for kind in kinds for tag in entry.get(kind, ())]
    conflict = entry.get("contradiction") or entry.get("time_mismatch")
    return entry | {"tags": tags, "conflict": conflict}


def stems(rows: Iterable[Row]) -> set[tuple[str, str]]:
    """The stem of each word of each tag, with the text that it tags."""
    tags = ((row["text"], stem(tag)) for row in rows for tag in row["tags"])
    return {(text, word) for text, tag in tags for word in tag.split("-")}


def f1(first: Set[object], second: Set[object]) -> str:
    both = len(first & second)
    score = 2 * both / (len(first) + len(second) or 1)
    return f"F1 {score:.3f} (first {len(first)}, second {len(second)}, both {both})"


def main() -> None:
    data = {row["text"]: row for path in sorted(HERE.glob("data/*.jsonl")) for row in read(path)}
    sample = read(HERE / "relabelled.jsonl")
    second = [row for row in sample if row["text"] in data]
    first = [flatten(data[row["text"]]) for row in second]
    print(f"entries     {len(second)} of {len(sample)} found in the data")

    same = sum(a["label"] == b["label"] for a, b in zip(first, second, strict=True)) / len(first)
    ours, theirs = (Counter(row["label"] for row in rows) for rows in (first, second))
    chance = sum(ours[label] * theirs[label] for label in ours) / len(first) ** 2
    print(f"label       {same:.1%}, kappa {(same - chance) / (1 - chance):.3f}")
    print(f"tags        {f1(stems(first), stems(second))}")
    for flag in ("commitment", "conflict", "quiet"):
        flagged = ({row["text"] for row in rows if row.get(flag)} for rows in (first, second))
        print(f"{flag:<12}{f1(*flagged)}")


if __name__ == "__main__":
    main()
