"""The main job's speed and memory: captures, backlogs and whole commands.

python -m bench.engine [--quick]
"""

from statistics import fmean, median
from typing import NamedTuple

import click
import trio

from bench.harness import (
    command,
    cpu_time_option,
    diary_file,
    examples,
    long_entries,
    quick_option,
    report,
    seconds,
    throwaway_host,
)
from vestige.api.captures import AddText
from vestige.api.exchange import Import
from vestige.api.waiting import AwaitReading, CatchUp
from vestige.core.entries import MAX_CHARACTERS
from vestige.demo import CLIP
from vestige.device.host import Host
from vestige.engine import Duty, Engine, open_engine
from vestige.models.files.catalogue import DOWNLOAD_BYTES

WRITERS = ("diary", "errands", "understated")  # none of them is trained on


class Sizes(NamedTuple):
    """How many entries each measurement takes, and how long the longest is."""

    captured: int
    imported: int
    long: int
    characters: int
    cold_runs: int


FULL, QUICK = Sizes(200, 600, 200, MAX_CHARACTERS, 7), Sizes(50, 200, 30, 10_000, 3)


async def add(engine: Engine, text: str) -> None:
    """Add an entry, and wait until it is read."""
    await engine.ask(AwaitReading((await engine.ask(AddText(text))).id))


async def backlog(host: Host, texts: list[str]) -> float:
    """Return the seconds for each text of an import, until it is read, matched and indexed."""
    async with open_engine(host) as engine:
        await add(engine, "Warming up.")
        await engine.ask(CatchUp())
        path = diary_file(host, [{"text": text} for text in texts], len(texts), labelled=False)
        took = await seconds(engine.ask, Import(path)) + await seconds(engine.ask, CatchUp())
    return took / len(texts)


async def warm(host: Host, texts: list[str], sizes: Sizes) -> None:
    """Time entries through a running engine, and print the table."""
    async with open_engine(host, Duty.CAPTURES) as engine:
        await add(engine, "Warming up.")
        captures = [await seconds(add, engine, text) for text in texts[: sizes.captured]]
        longest = await seconds(add, engine, " ".join(texts)[: sizes.characters])
    each = {
        f"{sizes.captured} captures: three lenses, verdicts, commit, patterns": fmean(captures),
        f"an import of {sizes.imported:,}, search vectors too": await backlog(
            host, texts[-sizes.imported :]
        ),
        f"an import of {sizes.long} of 400 words": await backlog(host, long_entries(sizes.long)),
        f"one of {sizes.characters:,} characters": longest,
    }
    report(["warm, mean", "ms an entry"], [(name, f"{t * 1000:,.0f}") for name, t in each.items()])


def cold(host: Host, texts: list[str], count: int) -> None:
    """Time whole commands, each in a new process, and print the table."""
    commands = {
        "add TEXT": [("add", text) for text in texts[:count]],
        "history": [("history",)] * count,
        "patterns": [("patterns",)] * count,
        "add --audio (the demo's clip)": [("add", "--audio", str(CLIP))] * 3,
        "demo": [("demo",)],
    }
    rows = []
    for name, runs in commands.items():
        times, peaks = zip(*(command(host, *words) for words in runs), strict=True)
        rows.append((name, f"{median(times):.2f}", f"{max(peaks):.0f}"))
    report(["a new process, median", "s", "peak MB"], rows)


@click.command(help=__doc__)
@quick_option
@cpu_time_option
def main(quick: bool) -> None:
    texts, sizes = [row["text"] for row in examples(*WRITERS)], QUICK if quick else FULL
    with throwaway_host() as host:
        trio.run(warm, host, texts, sizes)
        cold(host, texts[sizes.captured :], sizes.cold_runs)
    print(f"Download: {DOWNLOAD_BYTES / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
