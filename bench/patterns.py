"""How often links are made up or found in simulated diaries, and how long counting takes.

    python -m bench.patterns [chance | looks | speed] [--diaries N] [--seed N]

The reference is a hypergeometric test on entries, with a Bonferroni correction for every link that
meets its threshold. Vestige's settings were chosen on seeds under 10,000.
"""

import datetime as dt
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean, median

import click
from msgspec.structs import replace
from rich.console import Console
from rich.table import Table

from bench.diaries import PLANTS, START, WRITERS, Plant, Simulation, Writer, plant_diluted_sequel
from vestige.core.patterns.chance import Urn
from vestige.core.patterns.detection import DETECT_EVERY, Diary, detect
from vestige.core.patterns.identity import Signature
from vestige.core.patterns.lifecycle import ENTRIES_TO_CLOSE
from vestige.core.patterns.pattern import Pattern, Standing
from vestige.core.patterns.window import Trace, Window
from vestige.core.settings import SmallHours

RUNS = 7


def count(traces: Sequence[Trace], known: Sequence[Pattern] = ()) -> list[Pattern]:
    newest = [trace.moment.instant for trace in traces[-ENTRIES_TO_CLOSE:]]
    return detect(Diary(traces, newest, traces[-1].moment.at, SmallHours()), known)


def clear(patterns: Sequence[Pattern]) -> set[Signature]:
    return {pattern.signature for pattern in patterns if pattern.standing is Standing.CLEAR}


def reference(traces: Sequence[Trace], patterns: Sequence[Pattern]) -> set[Signature]:
    window = Window(traces)
    links = [pattern for pattern in patterns if pattern.link]

    def chance(pattern: Pattern) -> float:
        key, inside, outside = pattern.signature.key, pattern.link.inside, pattern.link.outside
        drawn, urn = inside.of, Urn(inside.of + outside.of, inside.hits + outside.hits)
        if not key.after:
            return urn.at_least(inside.hits, drawn)
        urn = Urn(len(window.marks), sum(mark.label is key.label for mark in window.marks))
        drawn = sum(window.comes_after(mark, key.after) for mark in window.marks)
        return urn.at_least(len(pattern.entries), drawn)

    return {pattern.signature for pattern in links if chance(pattern) * len(links) <= 0.05}


def looks(traces: Sequence[Trace]) -> Iterator[tuple[int, list[Pattern]]]:
    """The day and the patterns after every third entry."""
    patterns: list[Pattern] = []
    for end in range(DETECT_EVERY, len(traces) + 1, DETECT_EVERY):
        patterns = count(traces[:end], patterns)
        yield (traces[end - 1].moment.date - START.date()).days + 1, patterns


def shares(writer: Writer, plant: Plant | None, seeds: range) -> tuple[float, float]:
    """Vestige's and the reference's: of diaries with the planted link, or with any if none is."""
    found = []
    for seed in seeds:
        diary = Simulation(writer, seed)
        planted = plant and plant(diary)
        patterns = count(traces := diary.traces())
        both = clear(patterns), reference(traces, patterns)
        found.append([planted in links if planted else bool(links) for links in both])
    ours, theirs = map(fmean, zip(*found, strict=True))
    return ours, theirs


def chance_table(seeds: range) -> Table:
    columns = ("writer", "false link", *PLANTS, "mean", "diluted follows")
    table = Table(*columns, title=f"Percent of {len(seeds)} diaries: Vestige (the reference)")
    for name, writer in WRITERS.items():
        planted = [shares(writer, plant, seeds) for plant in PLANTS.values()]
        mean = tuple(map(fmean, zip(*planted, strict=True)))
        false, diluted = (shares(writer, plant, seeds) for plant in (None, plant_diluted_sequel))
        cells = (f"{100 * a:.1f} ({100 * b:.1f})" for a, b in (false, *planted, mean, diluted))
        table.add_row(name, *cells)
    return table


def looks_table(seeds: range) -> Table:
    """Counts a link that could be called out, whether or not an entry then matched it."""
    columns = ("writer", "ever sayable, %", *(f"{name}: median day clear" for name in PLANTS))
    table = Table(*columns, title=f"{len(seeds)} diaries, counted after every third entry")
    for name, writer in WRITERS.items():
        ever = fmean(
            any(p.link and p.sayable for _, patterns in looks(traces) for p in patterns)
            for traces in (Simulation(writer, seed).traces() for seed in seeds)
        )
        timed = PLANTS.values() if name == "steady" else ()
        days = [median(_day_found(writer, plant, seed) for seed in seeds) for plant in timed]
        table.add_row(name, f"{100 * ever:.1f}", *(f"{day:.0f}" for day in days))
    return table


def _day_found(writer: Writer, plant: Plant, seed: int) -> float:
    diary = Simulation(writer, seed)
    planted = plant(diary)
    days = (day for day, patterns in looks(diary.traces()) if planted in clear(patterns))
    return next(days, float("inf"))


def speed_table(seeds: range) -> Table:
    table = Table("what", "ms", title=f"The median of {RUNS} runs")
    traces = Simulation(Writer(per_day=3000 / 88, tags=600), seeds[0]).traces()
    known = count(traces)
    what = f"detection: {len(traces):,} entries, {len(known):,} patterns"
    table.add_row(f"{what}, all new", f"{_ms(lambda: count(traces)):.0f}")
    table.add_row(f"{what}, all known", f"{_ms(lambda: count(traces, known)):.0f}")
    for size in (3_000, 30_000):
        with tempfile.TemporaryDirectory() as home:
            writer = replace(Writer(), days=1000, per_day=size / 1000, tags=600)
            _import(Simulation(writer, seeds[0]).traces(), Path(home))
            for command in ("patterns", "history --limit 20"):
                took = _ms(lambda command=command: _vestige(Path(home), *command.split()))
                table.add_row(f"vestige {command}: about {size:,} entries", f"{took:.0f}")
    return table


def _import(traces: Sequence[Trace], home: Path) -> None:
    shift = dt.timedelta((dt.datetime.now(dt.UTC) - traces[-1].moment.at).days)
    with (home / "diary.jsonl").open("w") as file:
        for trace in traces:
            reading, at = trace.reading, (trace.moment.at + shift).isoformat()
            tags = [tag.name for tag in reading.counted_tags]
            text = f"An entry of ordinary length, as they go. It is about {' and '.join(tags)}."
            fields = {"label": reading.label.value, "tags": tags, "tone": reading.tone.value}
            print(json.dumps({"text": text, "at": at, **fields}), file=file)
    _vestige(home, "import", str(home / "diary.jsonl"))


def _vestige(home: Path, *arguments: str) -> None:
    environment = os.environ | {"VESTIGE_HOME": str(home)}
    command = [sys.executable, "-m", "vestige", *arguments]
    subprocess.run(command, env=environment, check=True, capture_output=True)


def _ms(work: Callable[[], object]) -> float:
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * median(times)


PARTS = {"chance": chance_table, "looks": looks_table, "speed": speed_table}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--diaries", default=200, help="How many for each figure.")
@click.option("--seed", default=10_000, help="The first diary's.")
def main(parts: tuple[str, ...], diaries: int, seed: int) -> None:
    for part in parts or PARTS:
        Console(width=130).print(PARTS[part](range(seed, seed + diaries)))


if __name__ == "__main__":
    main()
