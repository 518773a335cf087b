"""The few shapes that every query takes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, TypeVar

import msgspec
from aiosqlite import Connection

from vestige.core.errors import Refused

T = TypeVar("T")

IN_LIST = "IN (SELECT value FROM json_each(?))"  # takes one packed list, of any length


@asynccontextmanager
async def transaction(db: Connection, *, writing: bool) -> AsyncIterator[None]:
    await db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
    try:
        yield
        await db.commit()
    except BaseException:
        await db.rollback()
        raise


def pack(value: object) -> str:
    return msgspec.json.encode(value).decode()


async def rows(db: Connection, query: str, *values: object) -> list[Any]:
    return list(await db.execute_fetchall(query, values))


async def column(db: Connection, query: str, *values: object) -> list[Any]:
    return [row[0] for row in await rows(db, query, *values)]


async def scalar(db: Connection, query: str, *values: object) -> Any:
    return next(iter(await column(db, query, *values)), None)


async def records(db: Connection, kind: type[T], query: str, *values: object) -> list[T]:
    return [msgspec.json.decode(body, type=kind) for body in await column(db, query, *values)]


async def whole_id(db: Connection, table: str, prefix: str) -> str:
    """The one id that is `prefix`, or starts with it."""
    prefix = prefix.strip()
    query = (
        f"SELECT id FROM {table} WHERE id >= ?1 AND id < ?1 || char(1114111) ORDER BY id LIMIT 2"
    )
    ids: list[str] = await column(db, query, prefix) if prefix and prefix.isprintable() else []
    if not ids:
        raise Refused(f"errors.unknown_id.{table}", id=prefix)
    if len(ids) > 1 and ids[0] != prefix:
        raise Refused("errors.ambiguous_id", id=prefix)
    return ids[0]
