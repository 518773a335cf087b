"""Merging the rows of a damaged store into a copy of its backup.

A table that was read whole replaces the backup's, so that what was taken out of it stays out. One
with parts missing is added to the backup's. Entries are always added, less those known as deleted.
"""

import datetime as dt
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import msgspec
from msgspec import Struct

from vestige.core.entries import Entry, Origin, Persona
from vestige.core.moments import Moment
from vestige.core.recovery import Recovery
from vestige.core.search import GAP
from vestige.store.erasure import tombstone_hash
from vestige.store.integrity import checks
from vestige.store.integrity.salvage import Row, Tree
from vestige.store.sql import pack

_DERIVED = ("tags", "vectors", "unindexed", "words")  # saving an entry makes these again
_BY_ID, _BY_SOURCE = "sqlite_autoindex_entries_1", "sqlite_autoindex_entries_2"
_GONE = Tree(whole=False)


class MergeResult(Struct, frozen=True):
    """What a merge recovered, and the cleaning up that is still to do."""

    recovery: Recovery
    gone: list[str]  # the entries, deleted or lost, whose every trace is still to be taken out
    owes_scrub: bool  # a deletion had yet to reach the backup and the damaged file's spare space


def merge_into_backup(
    db: sqlite3.Connection,
    trees: dict[str, Tree],
    strays: list[Row],
    *,
    stale: bool,
    zone: dt.tzinfo | None,
) -> MergeResult:
    """Merge the rows salvaged from a damaged store into `db`, and report what was recovered.

    With `stale`, any page may be out of date, so that nothing is known by its absence.
    """
    for table in (*_DERIVED, "unscrubbed"):
        db.execute(f"DELETE FROM {table}")
    rows = _decodable_rows(db, "entries", [*strays, *trees.get("entries", _GONE).rows])
    salvaged, backed_up = {row["id"] for row in rows}, _ids(db)
    _insert(db, "entries", [*rows, *_from_indexes(trees, zone)], "IGNORE")  # these set off triggers
    with _no_triggers(db):
        _insert(db, "entries", rows, "REPLACE")
        incomplete = [
            table
            for table in checks.tables(db)
            if table not in (*_DERIVED, "entries") and not _merge_table(db, table, trees, stale)
        ]
        _drop_dangling(db)
    found, owed = _ids(db), trees.get("unscrubbed", _GONE)
    living = None if stale else _last_known_ids(trees, salvaged)
    if owed.whole and not owed.rows:  # every deletion has reached the backup
        deleted = set()
    elif living is None:
        marks = {each for (each,) in db.execute("SELECT mark FROM tombstones")}
        deleted = {
            id_ for id_ in (found if stale else found - salvaged) if tombstone_hash(id_) in marks
        }
    else:
        deleted = found - living
    kept, lost = found - deleted, (living or set()) - found
    schema_whole = trees.get("sqlite_master", _GONE).whole  # then a table not in it is just newer
    recovery = Recovery(
        salvaged=len(kept & salvaged),
        reworded=len(kept - salvaged - backed_up),
        restored=len(kept & backed_up - salvaged),
        lost=None if living is None else len(lost),
        incomplete=tuple(sorted(t for t in incomplete if t in trees or not schema_whole)),
    )
    return MergeResult(recovery, sorted(deleted | lost), bool(owed.rows or deleted))


def _merge_table(db: sqlite3.Connection, table: str, trees: dict[str, Tree], stale: bool) -> bool:
    """Merge one table's salvaged rows into the backup's, and return whether it was read whole.

    A whole table replaces the backup's. Otherwise the backup's rows stay too, unless a deletion has
    yet to reach the backup: then only its tombstones do.
    """
    tree = trees.get(table, _GONE)
    rows = _decodable_rows(db, table, tree.rows)
    whole = tree.whole and len(rows) == len(tree.rows) and not stale
    if whole or (trees.get("unscrubbed", _GONE).rows and table != "tombstones"):
        db.execute(f"DELETE FROM {table}")
    _insert(db, table, rows, "REPLACE")
    return whole


@contextmanager
def _no_triggers(db: sqlite3.Connection) -> Iterator[None]:
    """Drop the store's triggers during the block, and create them again after it."""
    triggers = db.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'").fetchall()
    for name, _ in triggers:
        db.execute(f"DROP TRIGGER {name}")
    yield
    for _, sql in triggers:
        db.execute(sql)


def _decodable_rows(db: sqlite3.Connection, table: str, rows: list[Row]) -> list[dict[str, Any]]:
    """Return the salvaged rows that decode as this table's, each as a dict by column name.

    A row from before a column was added lacks it, and so gets its default.
    """
    query = "SELECT name FROM pragma_index_xinfo(?)"  # a table WITHOUT ROWID has its key first
    names = [name for (name,) in db.execute(query, [table])] or checks.columns(db, table)
    keys = db.execute("SELECT name, type FROM pragma_table_info(?) WHERE pk", [table]).fetchall()
    alias = keys[0][0] if [kind for _, kind in keys] == ["INTEGER"] else None if keys else "rowid"
    decode = msgspec.json.Decoder(checks.RECORDS.get(table, Any)).decode
    legible = []
    for rowid, values in rows:
        row = dict(zip(names, values, strict=False))
        row |= {alias: rowid} if alias and rowid is not None else {}
        with suppress(msgspec.DecodeError, KeyError, TypeError):
            record = decode(row["body"]) if "body" in names else None
            if len(values) <= len(names) and getattr(record, "id", row.get("id")) == row.get("id"):
                legible.append(row)
    return legible


def _insert(
    db: sqlite3.Connection, table: str, rows: Iterable[dict[str, Any]], or_else: str
) -> None:
    """Insert rows, skipping any that break a constraint. `or_else` is IGNORE or REPLACE."""
    for row in rows:
        names, places = ", ".join(f'"{name}"' for name in row), ", ".join("?" * len(row))
        with suppress(sqlite3.IntegrityError):
            query = f"INSERT OR {or_else} INTO {table} ({names}) VALUES ({places})"
            db.execute(query, [*row.values()])


def _from_indexes(trees: dict[str, Tree], zone: dt.tzinfo | None) -> Iterable[dict[str, Any]]:
    """Rebuild entries' rows from the indexes, for when the table's own are lost.

    The search index has each entry's words, and other indexes have its id and its instant.
    """
    ids, sources, instants = (_index(trees, n) for n in (_BY_ID, _BY_SOURCE, "entries_by_instant"))
    for seq, values in trees.get("words_content", _GONE).rows:
        match values, ids.get(seq), instants.get(seq):
            case [None, str(text)], str(id_), int(instant) | float(instant):
                with suppress(ValueError, OverflowError, OSError):
                    moment = Moment.of(dt.datetime.fromtimestamp(instant, zone))
                    if (dated := Moment(moment.date, None, moment.zone)).instant == instant:
                        moment = dated
                    text = text.replace(GAP, "")
                    body = pack(Entry(id_, text, moment, Origin.UNKNOWN, Persona.WITNESS))
                    row = {"seq": seq, "id": id_, "source": sources.get(seq), "body": body}
                    yield row | {"instant": instant, "day": "", "status": "", "backlog": 1}


def _index(trees: dict[str, Tree], name: str) -> dict[int | None, Any]:
    """Return a salvaged one-column index as that column's values by rowid."""
    return {values[1]: values[0] for _, values in trees.get(name, _GONE).rows if len(values) == 2}


def _last_known_ids(trees: dict[str, Tree], salvaged: set[str]) -> set[str] | None:
    """Return the ids that the store last held, or None if no table or index has them all."""
    table = trees.get("entries", _GONE)
    if table.whole and len(table.rows) == len(salvaged):
        return salvaged
    return salvaged | {*_index(trees, _BY_ID).values()} if trees.get(_BY_ID, _GONE).whole else None


def _drop_dangling(db: sqlite3.Connection) -> None:
    """Delete rows whose foreign keys point at nothing, until none is left."""
    query = """SELECT child.name, "from", "table", coalesce("to", (
                   SELECT name FROM pragma_table_info("table") WHERE pk))
               FROM sqlite_master AS child, pragma_foreign_key_list(child.name)"""
    changes = None
    while changes != db.total_changes:
        changes = db.total_changes
        for child, column, parent, key in db.execute(query).fetchall():
            dangling = f'"{column}" NOTNULL AND "{column}" NOT IN (SELECT {key} FROM {parent})'
            db.execute(f"DELETE FROM {child} WHERE {dangling}")


def _ids(db: sqlite3.Connection) -> set[str]:
    """Return the id of every entry."""
    return {id_ for (id_,) in db.execute("SELECT id FROM entries")}
