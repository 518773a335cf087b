"""The demo: a sample month through the real engine, in a folder that is thrown away."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click
from msgspec.structs import replace
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.rule import Rule
from rich.text import Text

from vestige import demo as sample
from vestige.api.entries import History
from vestige.api.patterns import ListPatterns, QuotedPattern
from vestige.api.waiting import AwaitReading, AwaitTranscript
from vestige.cli import entry_views, pattern_views, takes
from vestige.cli.json_output import entry_json, pattern_json
from vestige.cli.progress import ProgressLine
from vestige.cli.session import Session, fetch_models, session_command
from vestige.cli.terminal import print_hint
from vestige.core.entries import Entry
from vestige.engine import Engine, open_engine
from vestige.wording import amount, say

READINGS_SHOWN = 4


@click.command()
@session_command
async def demo(session: Session) -> None:
    """Read a sample month, and show what Vestige finds in it."""
    with TemporaryDirectory(prefix="vestige-demo-") as folder:
        async with open_engine(replace(session.host, home=Path(folder))) as engine:
            await fetch_models(engine, speech=True)
            await _add_sample_month(session, engine)
            entries, patterns = await engine.ask(History()), await engine.ask(ListPatterns())
    session.print_result(
        lambda: {
            "entries": [entry_json(entry) for entry in entries],
            "patterns": [pattern_json(found.pattern, found.quotes) for found in patterns],
        },
        lambda: _tour(session, entries, patterns),
    )
    print_hint(say("cli.demo.end"))


async def _add_sample_month(session: Session, engine: Engine) -> None:
    """Add and read the sample month's typed entries and its audio clip, with a progress bar."""
    typed = sample.month(session.today)
    with ProgressLine() as bar:
        for done, call in enumerate(typed):
            bar.update(say("cli.progress.reading"), done, len(typed), f"{done}/{len(typed)}")
            await engine.ask(AwaitReading((await engine.ask(call)).id))
        bar.update(say("cli.progress.transcribing"), len(typed), len(typed))
        recording = await engine.ask(sample.spoken(session.today))
        spoken = takes.require_speech(await engine.ask(AwaitTranscript(recording)))
        await engine.ask(AwaitReading(spoken.id))


def _tour(session: Session, entries: list[Entry], patterns: list[QuotedPattern]) -> RenderableType:
    """Return the demo's output: the month's history, the latest readings and the patterns."""

    def heading(key: str, **slots: object) -> RenderableType:
        title = Text(say(f"cli.demo.{key}", **slots), "bold")
        return Padding(Rule(title, style="faint", align="left"), (1, 0))

    latest = [entry_views.reading(entry, session.today) for entry in entries[:READINGS_SHOWN]]
    return Group(
        heading("month", entries=amount(len(entries), "entry")),
        entry_views.history(entries, session.today),
        heading("readings"),
        *(Padding(view, (0, 0, 1, 0)) for view in reversed(latest)),
        heading("patterns"),
        pattern_views.listing(patterns, session.today),
        Text(),
    )


COMMANDS = [demo]
