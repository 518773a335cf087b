"""The engine's counters, as `vestige doctor` shows them."""

from collections.abc import Sequence

from rich.table import Table

from vestige.cli.terminal import grid, text
from vestige.core.counters import Counters
from vestige.wording import lookup, say


def counters_view(stages: Sequence[Counters]) -> Table:
    """Return a table of each stage's queue, timings and retries."""
    heads = tuple(text(name, "faint") for name in lookup("counters.columns"))
    table = grid(heads, *(tuple(map(text, _cells(counters))) for counters in stages))
    for column in table.columns[1:]:
        column.justify = "right"
    return table


def _cells(of: Counters) -> list[str]:
    """Return one stage's row of the table, as strings."""
    times = map(_format_duration, (of.seconds / of.runs, of.slowest)) if of.runs else "––"
    count = "{:,}".format
    queue, mishaps = (of.waiting, of.deepest, of.runs), (of.retries, of.interruptions)
    return [of.stage, *map(count, queue), *times, *map(count, mishaps)]


def _format_duration(seconds: float) -> str:
    """Word a duration in milliseconds, or in seconds from one second up."""
    if seconds < 1:
        return say("counters.milliseconds", span=1000 * seconds)
    return say("counters.seconds", span=seconds)
