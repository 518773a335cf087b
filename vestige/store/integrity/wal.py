"""Reading the write-ahead log that a killed process left.

SQLite takes the first bad frame for the log's end, and drops every commit after it in silence.
The format is at sqlite.org/fileformat.html, part 4.
"""

import struct
from pathlib import Path

from msgspec import Struct

PAGE = 4096  # SQLite's default, which Vestige has never changed
_HEADER = 32
_MAGIC = b"\x37\x7f\x06"
_FRAME = struct.Struct(f">II8s8s{PAGE}s")  # page number, pages after a commit, salt, sum, page


class Log(Struct, frozen=True):
    """The pages in a write-ahead log, and whether damage cut off any of its commits."""

    pages: dict[int, bytes]  # the last committed version of each that is legible
    damaged: bool


def read(path: Path) -> Log:
    """Return a write-ahead log's committed pages, and whether damage cut off any commits.

    It reads on past a bad frame. A torn last transaction is left out, and is no damage. A missing
    file is an empty log.
    """
    data = path.read_bytes() if path.exists() else b""
    count = max(len(data) - _HEADER, 0) // _FRAME.size
    sound_header = count and data[:3] == _MAGIC and _checksum(bytes(8), data[:24]) == data[24:32]
    salt, carried = data[16:24] if sound_header else None, data[24:_HEADER]
    pending: dict[int, bytes] = {}
    before: dict[int, bytes] = {}
    after: dict[int, bytes] = {}
    broken, later_commits = not sound_header, 0
    for start in range(_HEADER, _HEADER + count * _FRAME.size, _FRAME.size):
        number, commits, its_salt, checksum, page = _FRAME.unpack_from(data, start)
        ours = number and salt in (None, its_salt)  # an earlier use of the file had another salt
        if ours and _checksum(carried, data[start : start + 8] + page) == checksum:
            salt, pending[number] = its_salt, page
            if commits:
                (after if broken else before).update(pending)
                pending, later_commits = {}, later_commits + broken
        else:
            broken = True
        carried = checksum
    # A power cut can tear the last transaction, which was never acknowledged, but no earlier one.
    damaged = later_commits > 1 or (count > 1 and not sound_header)
    return Log(before | after if damaged else before, damaged)


def _checksum(carried: bytes, data: bytes) -> bytes:
    """Continue SQLite's running log checksum over `data`."""
    first, second = struct.unpack(">II", carried)
    for even, odd in struct.iter_unpack("=II", data):
        first = (first + even + second) & 0xFFFFFFFF
        second = (second + odd + first) & 0xFFFFFFFF
    return struct.pack(">II", first, second)
