"""Choosing the Roast's material, and putting it in a persona's words."""

from msgspec import Struct

from vestige.core.entries import Persona


class Line(Struct, frozen=True):
    text: str
    entries: tuple[str, ...]  # all that it counts or quotes, oldest first


class Roast(Struct, frozen=True):
    persona: Persona
    lines: tuple[Line, ...] = ()
    note: str | None = None  # why there are no lines
