"""The stored counters: each stage's runs, timings, retries and queue depth."""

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
    """Return how many items wait for a stage."""
    return await scalar(db, f"SELECT count(*) FROM {QUEUES[stage]}") if stage in QUEUES else 0


async def note_depth(db: Connection, stage: Stage, retries: int = 0) -> None:
    """Record a stage's queue length if it is the longest yet, and add any retries."""
    await add(db, Counters(stage, retries=retries, deepest=await waiting(db, stage)))


async def add(db: Connection, more: Counters) -> None:
    """Add to a stage's stored counters."""
    if more == Counters(more.stage):
        return
    await db.execute(
        """INSERT INTO counters VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE
           SET runs = runs + ?2, seconds = seconds + ?3, slowest = max(slowest, ?4),
               retries = retries + ?5, interruptions = interruptions + ?6,
               deepest = max(deepest, ?7)""",
        astuple(more)[:7],
    )


async def add_without_sync(more: Iterable[Counters], db: Connection) -> None:
    """Add counters in a transaction that doesn't wait for the disk, so a power cut may lose it."""
    usual = await scalar(db, "PRAGMA synchronous")
    await db.execute("PRAGMA synchronous = NORMAL")
    try:
        async with transaction(db, writing=True):
            for counters in more:
                await add(db, counters)
    finally:
        await db.execute(f"PRAGMA synchronous = {usual}")


async def for_stages(db: Connection, stages: Iterable[Stage]) -> list[Counters]:
    """Return these stages' counters, each with how many items wait for it now."""
    kept = {row[0]: Counters(*row) for row in await rows(db, "SELECT * FROM counters")}
    found = []
    for stage in stages:
        each, now = kept.get(stage) or Counters(stage.value), await waiting(db, stage)
        found.append(replace(each, waiting=now, deepest=max(each.deepest, now)))
    return found
