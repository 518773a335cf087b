"""Search and deletion in a large store, beside a scan of the same texts in SQLite.

python -m bench.search [ENTRIES ...]
"""

import sqlite3
import sys
import time
from contextlib import closing
from statistics import median

import trio

from bench.harness import command, diary_file, examples, report, seconds, throwaway_host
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
        started = time.perf_counter()
        db.execute(query, [f"%{word}%"]).fetchall()
        return time.perf_counter() - started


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
            "building one entry's vectors": indexing / count,
            "deleting an entry and rewriting the store": await seconds(
                engine.ask, Delete(newest.id)
            ),
        }


def main() -> None:
    counts, columns = [int(word) for word in sys.argv[1:]] or [3000, 30_000], []
    for count in counts:
        with throwaway_host() as host:
            columns.append(trio.run(measure, host, count))
    rows = [(name, *(f"{c[name] * 1000:,.1f}" for c in columns)) for name in columns[0]]
    report(["ms, median", *(f"{count:,} entries" for count in counts)], rows)


if __name__ == "__main__":
    main()
