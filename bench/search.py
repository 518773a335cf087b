"""Search and deletion in a large store, beside a scan of the same texts in SQLite.

python -m bench.search [--quick] [ENTRIES ...]
"""

import sqlite3
from contextlib import closing
from statistics import median

import click
import trio

from bench.harness import (
    Stopwatch,
    command,
    cpu_time_option,
    diary_file,
    examples,
    quick_option,
    report,
    seconds,
    throwaway_host,
)
from vestige.api.entries import History
from vestige.api.erasure import Delete
from vestige.api.exchange import Import
from vestige.api.search import Search
from vestige.api.waiting import CatchUp
from vestige.device.host import Host
from vestige.engine import open_engine
from vestige.store.database import FILE_NAME

BY_WORDS = ["dentist", "invoice", "the", "tax return", "laundry", "meeting", "sister"]
BY_MEANING = ["zero stamina remaining", "fretting about finances", "insomniac pottering"]


def scan(host: Host, word: str) -> float:
    """Time a search that scans every text, as a diary without an index does."""
    query = """SELECT id FROM entries WHERE json_extract(body, '$.text') LIKE ?
               ORDER BY +instant DESC LIMIT 20"""
    with closing(sqlite3.connect(host.home / FILE_NAME)) as db:
        started = Stopwatch.now()
        db.execute(query, [f"%{word}%"]).fetchall()
        return Stopwatch.now() - started


async def measure(host: Host, count: int) -> dict[str, float]:
    """Time searches and deletions in a store of `count` entries."""
    async with open_engine(host) as engine:

        async def searching(queries: list[str], **filters: str) -> float:
            calls = [Search(query, limit=20, **filters) for query in queries * 3]
            return median([await seconds(engine.ask, call) for call in calls])

        await engine.ask(Import(diary_file(host, examples(), count, labelled=True)))
        indexing = await seconds(engine.ask, CatchUp())
        [newest] = await engine.ask(History(limit=1))
        return {
            "search by words, warm": await searching(BY_WORDS),
            "search by meaning, warm": await searching(BY_MEANING),
            "the same, for one label": await searching(BY_MEANING, label="crashed"),
            "a LIKE scan, for words alone": median(scan(host, word) for word in BY_WORDS),
            "`vestige search`, a new process": command(host, "search", BY_MEANING[0])[0],
            "screening and indexing one entry": indexing / count,
            "deleting an entry and rewriting the store": await seconds(
                engine.ask, Delete(newest.id)
            ),
        }


@click.command(help=__doc__)
@quick_option
@cpu_time_option
@click.argument("counts", metavar="[ENTRIES]...", nargs=-1, type=int)
def main(quick: bool, counts: tuple[int, ...]) -> None:
    counts, columns = counts or ((300,) if quick else (3000, 30_000)), []
    for count in counts:
        with throwaway_host() as host:
            columns.append(trio.run(measure, host, count))
    rows = [(name, *(f"{c[name] * 1000:,.1f}" for c in columns)) for name in columns[0]]
    report(["ms, median", *(f"{count:,} entries" for count in counts)], rows)


if __name__ == "__main__":
    main()
