"""Each count through the command line, and its algorithm beside the library that is its oracle.

python -m bench.counts          3,000 and 30,000 entries, and the libraries
python -m bench.counts 300000   other sizes

The diary has 30 entries a day. Its words are the training entries, and once those run out, the same
with a word in six replaced, so that hardly a sentence comes twice. In the repetitive one, every
label comes five times a day in a new order, so that each of the 55,980 sequences is frequent.
"""

import datetime as dt
import random
import time
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from statistics import median

import click
import trio
from drain3.drain import Drain
from prefixspan import PrefixSpan

from bench.harness import (
    command,
    cpu_time_option,
    examples,
    quick_option,
    report,
    seconds,
    throwaway_host,
)
from vestige.api.captures import AddText
from vestige.api.entries import History
from vestige.core.entries import Entry, Origin, Persona, Status
from vestige.core.moments import Moment
from vestige.core.reading.convergence import resolve
from vestige.core.reading.readings import Label, Lens, LensReading
from vestige.core.words import kebab
from vestige.device.host import Host, local_now
from vestige.engine import Duty, open_engine
from vestige.features.counts.api import Count
from vestige.features.counts.rules.census import MIN_SUPPORT, CountKind
from vestige.features.counts.rules.drain import drain
from vestige.features.counts.rules.phrases import SIMILARITY
from vestige.features.counts.rules.prefixspan import frequent_subsequences
from vestige.features.counts.rules.sentences import normalised
from vestige.store import entries
from vestige.store.database import open_store

A_DAY = 30
COMPARED_ENTRIES, COMPARED_DAYS = 30_000, 100
SPLIT_VOTES = 0.15


def texts() -> Iterator[tuple[dict, str]]:
    rows, chance = examples(), random.Random(1)
    pool = [word for row in rows for word in row["text"].split() if word.isalpha()]
    yield from ((row, row["text"]) for row in rows)
    for row in cycle(rows):
        words = row["text"].split(" ")
        for at in chance.sample(range(len(words)), -(-len(words) // 6)):
            words[at] = chance.choice(pool) if words[at].isalpha() else words[at]
        yield row, " ".join(words)


def repetitive_days() -> Iterator[list[Label]]:
    chance = random.Random(2)
    while True:
        yield chance.sample(list(Label) * (A_DAY // len(Label)), A_DAY)


def diary(count: int) -> Iterator[Entry]:
    """Entries as the lenses leave them, on repetitive days."""
    chance = random.Random(3)
    start = local_now().replace(hour=7, minute=0) - dt.timedelta(count // A_DAY)
    labels = (label for day in repetitive_days() for label in day)
    for n, (row, text), label in zip(range(count), texts(), labels, strict=False):
        at = start + dt.timedelta(n // A_DAY, minutes=n % A_DAY * 30 + chance.randrange(28))
        tags, states = (tuple(map(kebab, row.get(name, ()))) for name in ("tags", "state_tags"))
        lone = chance.choice(list(Label)) if chance.random() < SPLIT_VOTES else label
        lenses = {
            lens: LensReading("bench", vote, text[:30], tags, states, row.get("tone"))
            for lens, vote in zip(Lens, (lone, label, label), strict=True)
        }
        fields = {"status": Status.DONE, "lenses": lenses, "reading": resolve(text, lenses)}
        yield Entry(
            f"{chance.getrandbits(96):024x}",
            text,
            Moment.of(at),
            Origin.TYPED,
            Persona.WITNESS,
            **fields,
        )


async def fill(host: Host, count: int) -> None:
    made = diary(count)
    async with open_store(host.home) as store:
        while batch := list(islice(made, 10_000)):
            await store.write(entries.save, batch)


async def captures(host: Host) -> dict[str, float]:
    """How long saving an entry takes: alone, and while the counts run one after another."""
    async with open_engine(host, Duty.NONE) as engine, trio.open_nursery() as nursery:

        async def capture() -> float:
            await trio.sleep(0.05)
            return await seconds(engine.ask, AddText("One more."))

        async def count() -> None:
            for kind in CountKind:
                await engine.ask(Count(kind, History(limit=20)))

        alone, during = [await capture() for _ in range(10)], []
        nursery.start_soon(count)
        while nursery.child_tasks:
            during.append(await capture())
    return {
        "a capture, median": median(alone),
        "a capture during counts, median": median(during),
        "a capture during counts, slowest": max(during),
    }


def measure(count: int) -> dict[str, float]:
    lines = ["history", *(f"count {kind}" for kind in CountKind), "count activities --trend"]
    if count <= COMPARED_ENTRIES:
        lines += [f"count {kind} --json" for kind in CountKind]
    with throwaway_host() as host:
        trio.run(fill, host, count)
        timed = {f"`vestige {line}`": command(host, *line.split())[0] for line in lines}
        return timed | (trio.run(captures, host) if count <= COMPARED_ENTRIES else {})


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def beside_the_libraries() -> list[tuple[str, str, str, str]]:
    said = (s for _, text in islice(texts(), COMPARED_ENTRIES) for s in normalised(text))
    sentences, days = list(dict.fromkeys(said)), list(islice(repetitive_days(), COMPARED_DAYS))
    miner = Drain(depth=4, sim_th=SIMILARITY, max_children=10**9, parametrize_numeric_tokens=False)
    lines, spanner = list(map(" ".join, sentences)), PrefixSpan(days)
    spanner.maxlen = 6
    rivals = {
        f"drain3, {len(sentences):,} sentences": (
            lambda: list(drain(sentences, SIMILARITY)),
            lambda: list(map(miner.add_log_message, lines)),
        ),
        f"prefixspan, {COMPARED_DAYS} repetitive days": (
            lambda: frequent_subsequences(days, MIN_SUPPORT, 6),
            lambda: spanner.frequent(MIN_SUPPORT),
        ),
    }
    timed = {name: tuple(map(cpu_seconds, both)) for name, both in rivals.items()}
    return [(name, f"{a:.2f}", f"{b:.2f}", f"{b / a:.0f}") for name, (a, b) in timed.items()]


@click.command(help=__doc__)
@quick_option
@cpu_time_option
@click.argument("counts", metavar="[ENTRIES]...", nargs=-1, type=int)
def main(quick: bool, counts: tuple[int, ...]) -> None:
    in_full = not (quick or counts)
    counts = counts or ((3000,) if quick else (3000, 30_000))
    columns = [measure(count) for count in counts]
    names = dict.fromkeys(name for column in columns for name in column)
    rows = [(n, *(f"{c[n] * 1000:,.0f}" if n in c else "" for c in columns)) for n in names]
    report(["ms", *(f"{count:,} entries" for count in counts)], rows)
    if in_full:
        report(["CPU seconds", "Vestige", "the library", "times as fast"], beside_the_libraries())


if __name__ == "__main__":
    main()
