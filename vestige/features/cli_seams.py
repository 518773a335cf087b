"""Every place at which the diary's own commands show a feature."""

from collections.abc import Iterator
from typing import Any

from rich.console import RenderableType

from vestige.api.activity import GetStretchBefore
from vestige.api.learning import AfterCorrection
from vestige.cli import activity_views
from vestige.cli.terminal import hint
from vestige.core.activity.context import Shown
from vestige.core.entries import Entry
from vestige.engine import Engine
from vestige.wording import say


async def fetch_context(engine: Engine, entry: Entry) -> Shown | None:
    """Return the stretch of computer activity that came before an entry, if one is known."""
    return await engine.ask(GetStretchBefore(entry.id))


def context_json(context: Shown | None) -> dict[str, Any]:
    """Return the keys that an entry's context adds to its JSON."""
    return {"stretch": context and activity_views.stretch_json(context)}


def context_view(context: Shown | None) -> Iterator[RenderableType]:
    """Yield the lines that show an entry's context in the terminal, if it has any."""
    return activity_views.before(context)


async def after_correction(engine: Engine) -> None:
    """Print an offer to learn from corrections, or news of a proposal, if either is due."""
    if prompt := await engine.ask(AfterCorrection()):
        hint(say(f"learning.cli.{prompt}"))
