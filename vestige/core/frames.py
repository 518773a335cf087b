"""Choosing a frame that hasn't been heard lately, and filling it."""

import zlib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from string import Formatter

from msgspec import Struct

from vestige.wording import lookup

Slots = Mapping[str, str | None]


class Frame(Struct, frozen=True):
    text: str
    slots: frozenset[str]
    signature: str  # its longest run of fixed words, by which it is known in an earlier line


@cache
def frames(key: str) -> tuple[Frame, ...]:
    return tuple(map(_parse, lookup(key)))


def framed(key: str, slots: Slots, heard: Iterable[str], seed: str) -> Iterator[str]:
    """Every line that the frames at `key` can make of these slots, the longest unheard first."""
    history = "\n".join(heard)
    filled = {name for name, value in slots.items() if value}
    salt = zlib.crc32(seed.encode())

    def staleness(frame: Frame) -> tuple[int, int]:
        last = history.find(frame.signature)
        return len(history) if last < 0 else last, zlib.crc32(frame.text.encode(), salt)

    fitting = (frame for frame in frames(key) if frame.slots <= filled)
    return (frame.text.format_map(slots) for frame in sorted(fitting, key=staleness, reverse=True))


def _parse(text: str) -> Frame:
    parts = list(Formatter().parse(text))
    slots = frozenset(name for _, name, _, _ in parts if name)
    return Frame(text, slots, max((fixed for fixed, *_ in parts), key=len))
