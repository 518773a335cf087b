"""Keeping each stage's counters."""

from collections.abc import Iterable

from aiosqlite import Connection
from msgspec.structs import astuple, replace

from vestige.core.counters import Counters
from vestige.core.stages import Stage
from vestige.store.sql import rows, scalar, transaction

QUEUES = {
    Stage.TRANSCRIBING: "recordings WHERE pending",
    Stage.READING: "entries WHERE status = 'waiting'",
    Stage.DETECTING: "entries INDEXED BY entries_unmatched WHERE NOT matched AND status = 'done'",
    Stage.SCREENING: """entries INDEXED BY entries_unscreened
                    WHERE status = 'done' AND json_extract(body, '$.screened') IS NULL""",
    Stage.INDEXING: "unindexed",
}


async def waiting(db: Connection, stage: Stage) -> int:
    return await scalar(db, f"SELECT count(*) FROM {QUEUES[stage]}") if stage in QUEUES else 0


async def note_depth(db: Connection, stage: Stage, retries: int = 0) -> None:
    await add(db, Counters(stage, retries=retries, deepest=await waiting(db, stage)))


async def add(db: Connection, more: Counters) -> None:
    if more == Counters(more.stage):
        return
    await db.execute(
        """INSERT INTO counters VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE
           SET runs = runs + ?2, seconds = seconds + ?3, slowest = max(slowest, ?4),
               retries = retries + ?5, interruptions = interruptions + ?6,
               deepest = max(deepest, ?7)""",
        astuple(more)[:7],
    )


async def add_lightly(more: Iterable[Counters], db: Connection) -> None:
    """A transaction that doesn't wait for the disk. A power cut can lose it, and nothing else."""
    usual = await scalar(db, "PRAGMA synchronous")
    await db.execute("PRAGMA synchronous = NORMAL")
    try:
        async with transaction(db, writing=True):
            for counters in more:
                await add(db, counters)
    finally:
        await db.execute(f"PRAGMA synchronous = {usual}")


async def of(db: Connection, stages: Iterable[Stage]) -> list[Counters]:
    kept = {row[0]: Counters(*row) for row in await rows(db, "SELECT * FROM counters")}
    found = []
    for stage in stages:
        each, now = kept.get(stage) or Counters(stage.value), await waiting(db, stage)
        found.append(replace(each, waiting=now, deepest=max(each.deepest, now)))
    return found
