"""Every place at which the diary's own commands show a feature."""

from collections.abc import Iterator
from typing import Any

from rich.console import RenderableType

from vestige.cli.terminal import print_hint
from vestige.core.entries import Entry
from vestige.engine import Engine
from vestige.features.activity.api import GetStretchBefore
from vestige.features.activity.cli import views
from vestige.features.activity.rules.context import StretchView
from vestige.features.learning.api import AfterCorrection
from vestige.wording import say


async def fetch_context(engine: Engine, entry: Entry) -> StretchView | None:
    """Return the stretch of computer activity that came before an entry, if one is known."""
    return await engine.ask(GetStretchBefore(entry.id))


def context_json(context: StretchView | None) -> dict[str, Any]:
    """Return the keys that an entry's context adds to its JSON."""
    return {"stretch": context and views.stretch_json(context)}


def context_view(context: StretchView | None) -> Iterator[RenderableType]:
    """Yield the lines that show an entry's context in the terminal, if it has any."""
    return views.stretch_before(context)


async def after_correction(engine: Engine) -> None:
    """Print an offer to learn from corrections, or news of a proposal, if either is due."""
    if prompt := await engine.ask(AfterCorrection()):
        print_hint(say(f"learning.cli.{prompt}"))
