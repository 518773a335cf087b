"""Reading rows straight from the pages of a file that SQLite gives up on.

SQLite stops at the first bad page, and reads nothing without a header; its own recovery is not in
Python's module. The format is at sqlite.org/fileformat.html, parts 1.6 and 2.1.
"""

import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec import Struct

from vestige.store.integrity.wal import PAGE

Row = tuple[int | None, list[Any]]  # its rowid, if it has one, and its values as they are stored

_INDEX_BRANCH, _TABLE_BRANCH, _INDEX_LEAF, _TABLE_LEAF = 2, 5, 10, 13
_WIDTHS = (0, 1, 2, 3, 4, 6, 8, 8, 0, 0)  # of each serial type that isn't text or a blob
_ILLEGIBLE = (IndexError, KeyError, ValueError, struct.error)


class Tree(Struct):
    """What is left of a table or an index."""

    rows: list[Row] = []
    whole: bool = True


class DamagedDatabase:
    """A damaged database file and its log, read page by page without SQLite."""

    def __init__(self, file: bytes, log: dict[int, bytes]) -> None:
        starts = range(0, len(file), PAGE)
        self._pages = {n: file[start : start + PAGE] for n, start in enumerate(starts, 1)} | log
        self._reached: set[int] = set()

    def trees(self) -> tuple[dict[str, Tree], list[Row]]:
        """Return each table and index by name, and the rows that none of them leads to."""
        leaves = {n: self._tree(n).rows for n in self._pages if self._kind(n) == _TABLE_LEAF}
        roots = {"sqlite_master": 1}
        for rows in leaves.values():  # the schema is known by its shape, since page 1 may be gone
            for _, values in rows:
                match values:
                    case ["table" | "index", str(name), str(), int(root), str() | None] if root:
                        roots[name] = root
        self._reached.clear()
        trees = {name: self._tree(root) for name, root in roots.items()}
        return trees, [row for n in leaves if n not in self._reached for row in leaves[n]]

    def _tree(self, root: int) -> Tree:
        """Walk the b-tree at a root page, and return its legible rows."""
        tree, ahead = Tree(), [root]
        while ahead:
            number = ahead.pop()
            kind = self._kind(number)
            if kind is None or number in self._reached:
                tree.whole = False
                continue
            self._reached.add(number)
            page, top = self._pages[number], _top(number)
            branch = kind in (_INDEX_BRANCH, _TABLE_BRANCH)
            ahead += [_number(page, top + 8, 4)] if branch else []
            for cell in range(min(_number(page, top + 3, 2), PAGE // 2)):
                at = _number(page, top + (12 if branch else 8) + 2 * cell, 2)
                if branch:
                    ahead.append(_number(page, at, 4))
                    at += 4
                try:
                    tree.rows += [] if kind == _TABLE_BRANCH else [self._row(page, at, kind)]
                except _ILLEGIBLE:
                    tree.whole = False
        return tree

    def _kind(self, number: int) -> int | None:
        """Return a page's b-tree type, or None if it is missing or isn't a b-tree page."""
        with suppress(*_ILLEGIBLE):
            kind = self._pages[number][_top(number)]
            if kind in (_INDEX_BRANCH, _TABLE_BRANCH, _INDEX_LEAF, _TABLE_LEAF):
                return kind
        return None

    def _row(self, page: bytes, at: int, kind: int) -> Row:
        """Decode the cell at an offset in a page, following any overflow pages."""
        length, at = _varint(page, at)
        rowid, at = _varint(page, at) if kind == _TABLE_LEAF else (None, at)
        most = PAGE - 35 if kind == _TABLE_LEAF else (PAGE - 12) * 64 // 255 - 23
        least = (PAGE - 12) * 32 // 255 - 23
        here = length if length <= most else least + (length - least) % (PAGE - 4)
        here = here if here <= most else least
        pieces, onward, seen = [page[at : at + here]], _number(page, at + here, 4), set()
        while here < length and onward not in seen:
            seen.add(onward)
            pieces.append(self._pages[onward][4:])
            here, onward = here + PAGE - 4, _number(self._pages[onward], 0, 4)
        return rowid, list(_values(b"".join(pieces)[:length], length))


def _values(record: bytes, length: int) -> Iterator[Any]:
    """Decode the column values of one record. Raise ValueError if its length is wrong."""
    header, at = _varint(record, 0)
    start = header
    while at < header:
        kind, at = _varint(record, at)
        width = _WIDTHS[kind] if kind < 12 else (kind - 12) // 2
        data, start = record[start : start + width], start + width
        if kind >= 12:
            yield data.decode() if kind % 2 else data
        elif kind == 7:
            yield struct.unpack(">d", data)[0]
        else:
            yield {0: None, 8: 0, 9: 1}.get(kind, int.from_bytes(data, signed=True))
    if not start == len(record) == length:
        raise ValueError("a record is as long as its values")


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """Decode SQLite's variable-length integer, and return it with the offset after it.

    None of ours has the ninth byte that only a negative or enormous number needs.
    """
    value = 0
    for place in range(at, at + 8):
        value = value << 7 | data[place] & 0x7F
        if data[place] < 0x80:
            return value, place + 1
    raise ValueError("too long")


def _number(page: bytes, at: int, width: int) -> int:
    """Decode a big-endian integer of `width` bytes at an offset."""
    return int.from_bytes(page[at : at + width])


def _top(number: int) -> int:
    """Return the offset of a page's b-tree header."""
    return 100 if number == 1 else 0  # the file's header comes first
