"""The queue of audio that waits for its transcript."""

from collections.abc import Collection

from aiosqlite import Connection
from msgspec.structs import replace

from vestige.core.counters import Counters
from vestige.core.entries import MAX_ATTEMPTS, Recording
from vestige.core.reading.jobs import MAX_INTERRUPTIONS
from vestige.core.stages import Stage
from vestige.store.sql import pack, records, resolve_id, rows, scalar
from vestige.store.work import counters
from vestige.wording import say

_BACKLOG = "(long OR batch NOTNULL)"


async def begin(db: Connection, recording: Recording, owner: str) -> None:
    """Register a recording before its first sample. Until `seal`, only its writer may claim it."""
    await db.execute(
        "INSERT INTO recordings (id, entry, pending, written_by, body) VALUES (?, ?, 1, ?, ?)",
        [recording.id, recording.entry, owner, pack(recording)],
    )


async def seal(db: Connection, recording_id: str, long: bool = False) -> None:
    """Mark a recording's audio as complete, so that any process may transcribe it.

    With `long`, it joins the backlog, which waits behind takes.
    """
    await db.execute(
        "UPDATE recordings SET written_by = NULL, long = ? WHERE id = ?", [long, recording_id]
    )


async def note_cut_off(db: Connection, recording_id: str) -> None:
    """Record that a take ended without the user stopping it."""
    await db.execute("UPDATE recordings SET cut_off = 1 WHERE id = ?", [recording_id])


async def was_cut_off(db: Connection, recording_id: str) -> bool:
    """Return whether a take ended without the user stopping it."""
    return bool(await scalar(db, "SELECT cut_off FROM recordings WHERE id = ?", recording_id))


async def get(db: Connection, recording_id: str) -> Recording | None:
    """Return the recording with this id, or None."""
    query = "SELECT body FROM recordings WHERE id = ?"
    return next(iter(await records(db, Recording, query, recording_id)), None)


async def find(db: Connection, prefix: str) -> Recording:
    """Return the one recording whose id starts with `prefix`, or raise Refused."""
    query = "SELECT body FROM recordings WHERE id = ?"
    return (await records(db, Recording, query, await resolve_id(db, "recordings", prefix)))[0]


async def every(db: Connection) -> list[Recording]:
    """Return all recordings, oldest first."""
    return await records(db, Recording, "SELECT body FROM recordings ORDER BY seq")


async def put_back(db: Connection, recording: Recording) -> None:
    """Save what became of a recording, and give up the claim on it."""
    await db.execute(
        """UPDATE recordings SET pending = ?, body = ?, claimed_by = NULL, interruptions = 0
           WHERE id = ?""",
        [recording.pending, pack(recording), recording.id],
    )


async def retry(db: Connection, prefix: str) -> Recording:
    """Queue a failed or unheard recording again, and return it. One that still waits is unchanged.

    A failed one gets new attempts, and an unheard one is transcribed even if it seems silent.
    """
    recording = await find(db, prefix)
    if not recording.pending:
        anyway = recording.anyway or recording.unheard
        recording = replace(recording, attempts=0, unheard=False, anyway=anyway)
        await put_back(db, recording)
    return recording


async def remove(db: Connection, recording_id: str) -> bool:
    """Delete a recording's row, and return whether there was one."""
    cursor = await db.execute("DELETE FROM recordings WHERE id = ?", [recording_id])
    return cursor.rowcount > 0


async def claim(
    db: Connection, owner: str, with_backlog: bool, awaited: Collection[str]
) -> Recording | None:
    """Claim and return the next recording to transcribe, or None. An entry's takes go in order.

    A live take goes first. Imported and long audio goes last: one at a time and only
    `with_backlog`, unless its entry is `awaited`. One interrupted too often is marked failed.
    """
    query = f"""
        SELECT id, interruptions FROM recordings AS this
        WHERE pending AND claimed_by IS NULL AND coalesce(written_by, ?1) = ?1 AND NOT EXISTS (
            SELECT 1 FROM recordings WHERE entry = this.entry AND seq < this.seq AND pending)
        AND (NOT {_BACKLOG} OR (
            written_by IS NULL AND (?2 OR entry IN (SELECT value FROM json_each(?3)))))
        ORDER BY {_BACKLOG}, written_by IS NULL, seq LIMIT 50"""
    busy = await rows(db, f"SELECT 1 FROM recordings WHERE claimed_by NOTNULL AND {_BACKLOG}")
    free = await rows(db, query, owner, with_backlog and not busy, pack(sorted(awaited)))
    for recording_id, interruptions in free:
        recording = await find(db, recording_id)
        if interruptions < MAX_INTERRUPTIONS:
            await db.execute(
                "UPDATE recordings SET claimed_by = ? WHERE id = ?", [owner, recording_id]
            )
            await counters.note_depth(db, Stage.TRANSCRIBING, retries=min(recording.attempts, 1))
            return recording
        why = say("verdicts.set_aside", times=interruptions)
        await put_back(db, replace(recording, attempts=MAX_ATTEMPTS, last_error=why))
    return None


async def release(db: Connection, owner: str, interrupted: bool) -> None:
    """Give up an owner's claims on recordings, counting each as interrupted if `interrupted`."""
    released = await db.execute(
        """UPDATE recordings SET claimed_by = NULL, interruptions = interruptions + ?
           WHERE claimed_by = ?""",
        [interrupted, owner],
    )
    await counters.add(
        db, Counters(Stage.TRANSCRIBING, interruptions=interrupted * released.rowcount)
    )


async def abandon(db: Connection, owner: str) -> None:
    """Close the recordings that a dead process was writing.

    A take is kept as far as it got, marked as cut off. A half-copied file's recording is deleted,
    since the user still has the file.
    """
    await db.execute(
        "DELETE FROM recordings WHERE written_by = ? AND NOT json_extract(body, '$.live')", [owner]
    )
    await db.execute(
        "UPDATE recordings SET written_by = NULL, cut_off = 1 WHERE written_by = ?", [owner]
    )
