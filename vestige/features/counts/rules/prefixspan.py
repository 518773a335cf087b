"""PrefixSpan (Pei and others, 2001): the subsequences that many sequences share.

Six labels make 55,986 orders, and a repetitive diary has every one of them on every day. So all the
sequences lie end to end in one integer, a bit for each item and a stop bit after each sequence. A
projected database is the bits that follow a prefix, and one subtraction projects all of it.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T", bound=str)

Frequent = tuple[tuple[T, ...], int, int]  # a subsequence, its support, and its last sequence


def frequent_subsequences(
    sequences: Sequence[Sequence[T]], support: int, longest: int
) -> list[Frequent[T]]:
    """Return the subsequences, of up to `longest` items, that at least `support` sequences have.

    Each comes with how many have it, and the index of the last that does. Its items needn't be
    adjacent. Those of one length come in the order of their items.
    """
    places: dict[T, list[int]] = defaultdict(list)
    stopping: dict[int, int] = {}
    size = 0
    for number, sequence in enumerate(sequences):
        for at, item in enumerate(sequence, size):
            places[item].append(at)
        size += len(sequence) + 1
        stopping[size - 1] = number
    stops = _mask(list(stopping), size)
    found: list[Frequent[T]] = []

    def grow(prefix: tuple[T, ...], projected: int, items: list[tuple[T, int]]) -> None:
        children = []
        for item, mask in items:
            hits = projected & mask
            # A sequence borrows its stop if it has a hit, and the borrow starts at its first.
            borrowed = stops - hits
            lent = stops ^ (borrowed & stops)
            if (count := lent.bit_count()) >= support:
                found.append(((*prefix, item), count, stopping[lent.bit_length() - 1]))
                children.append((item, mask, borrowed, hits))
        if len(prefix) + 1 < longest:
            still_frequent = [(item, mask) for item, mask, _, _ in children]
            for item, _, borrowed, hits in children:
                grow((*prefix, item), borrowed ^ hits, still_frequent)

    grow((), (1 << size) - 1, [(item, _mask(at, size)) for item, at in sorted(places.items())])
    return found


def _mask(places: list[int], size: int) -> int:
    """Return an integer with a bit set at each of these places."""
    octets = bytearray(size // 8 + 1)
    for at in places:
        octets[at // 8] |= 1 << at % 8
    return int.from_bytes(octets, "little")
