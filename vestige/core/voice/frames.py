"""Line templates (frames): choosing one that hasn't been said lately, and filling it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from string import Formatter

from msgspec import Struct

from vestige.core.entries import Persona
from vestige.wording import lookup, say

Slots = Mapping[str, str | None]

# The guard bans talk of medicine, so a frame has the chip's word for it as a slot and as evidence.
DOSE = say("items.kinds.dose").lower()

_STOPS = "?!…"


class LineTemplate(Struct, frozen=True):
    """A template for a line: fixed words, with slots for the entry's own."""

    parts: tuple[tuple[str, str | None], ...]  # fixed words, and the slot that follows them
    slots: frozenset[str]
    signature: str  # its longest run of fixed words, by which it is known in an earlier line

    @classmethod
    def parse(cls, text: str) -> "LineTemplate":
        """Parse a template whose slots are written as `{name}`."""
        parts = tuple((fixed, slot) for fixed, slot, _, _ in Formatter().parse(text))
        signature = max((fixed.lstrip("”.") for fixed, _ in parts), key=len)
        return cls(parts, frozenset(slot for _, slot in parts if slot), signature)

    def could_make(self, line: str) -> bool:
        """Whether a line has all of this template's fixed words."""
        return all(fixed.lstrip("”.") in line for fixed, _ in self.parts)

    def fill(self, slots: Slots) -> str:
        """Fill the slots, and return the line.

        A quote that ends in its own mark takes no full stop, and yields to a question mark.
        """
        line = ""
        for fixed, slot in self.parts:
            if fixed.startswith("”?"):
                line = line.rstrip(_STOPS)
            elif fixed.startswith("”.") and line[-1] in _STOPS:
                fixed = fixed.replace(".", "", 1)
            line += fixed + (f"{slots[slot]}" if slot else "")
        return line


class Speaker(Struct, frozen=True):
    """Makes lines in one persona's voice, from one wording file's templates."""

    page: str
    persona: Persona
    turn: int  # any number: it picks among frames that are equally fresh
    heard: str = ""  # what was said lately, newest first

    def lines(self, pools: Sequence[str], slots: Slots) -> Iterator[str]:
        """Yield every line that these pools of templates can make from the slots.

        Pools are tried in order, and within one the frame unheard for longest comes first.
        """
        filled = {name for name, value in slots.items() if value}
        for pool in pools:
            fitting = [f for f in _load_pool(self.page, pool, self.persona) if f.slots <= filled]
            start = self.turn % (len(fitting) or 1)
            for frame in sorted(fitting[start:] + fitting[:start], key=self._freshness):
                yield frame.fill(slots)

    def _freshness(self, frame: LineTemplate) -> tuple[bool, int]:
        """A sort key that puts unused templates first, then those used longest ago."""
        last = self.heard.find(frame.signature)
        return last >= 0, -last


def is_from_pool(line: str, page: str, pool: str) -> bool:
    """Whether a line was made from one of a pool's templates, in any persona."""
    frames = (frame for persona in Persona for frame in _load_pool(page, pool, persona))
    return any(frame.could_make(line) for frame in frames)


@cache
def _load_pool(page: str, pool: str, persona: Persona) -> tuple[LineTemplate, ...]:
    """Parse a persona's line templates from one pool of a wording file."""
    return tuple(map(LineTemplate.parse, lookup(f"{page}.{pool}").get(persona, ())))
