"""Composing the modules of wording/prompts.toml. A lens is told of no persona and no clock."""

from collections.abc import Sequence

from vestige.core.reading.readings import KnownPattern, Lens
from vestige.wording import lookup, say


def for_lens(lens: Lens) -> tuple[str, str]:
    """Return a lens's instructions in two parts: what all three share, and its own."""
    modules = (say("prompts.task"), *lookup("prompts.surfaces").values(), say("prompts.example"))
    return "\n".join(modules), f"\n{say(f'prompts.lenses.{lens}')}".rstrip()


def about_entry(text: str, known: Sequence[KnownPattern]) -> str:
    """Return the user turn of a lens's prompt: any known patterns, then the entry."""
    titles = "; ".join(f"{number}. {pattern.title}" for number, pattern in enumerate(known, 1))
    return (say("prompts.known", titles=titles) if known else "") + say("prompts.entry", text=text)


def for_hearing(ask: str | None) -> str:
    """Return the instructions for transcribing, with those for a follow-up question if given."""
    return (say("prompts.hear") + (say("prompts.ask", instructions=ask) if ask else "")).strip()
