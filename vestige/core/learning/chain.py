"""Making the ledger's lines, and checking the whole chain of them."""

import datetime as dt
import secrets
from collections.abc import Sequence

from vestige.core.learning.ledger import Flaw, Kind, Line, Record, Said, Words, digest, own_flaw


def new_line(
    kind: Kind, at: dt.datetime, said: Said | None = None, about: Sequence[str] = ()
) -> Line:
    """Return a ledger line with a random id, and with its words salted and sealed."""
    words = Words(secrets.token_hex(16), said) if said else None
    seal = digest(words) if words else None
    return Line(Record(secrets.token_hex(12), at, kind, tuple(about), seal), words)


def erased(lines: Sequence[Line]) -> set[str]:
    """Return the ids of the records whose words these lines say were erased."""
    return {id_ for line in lines if line.record.kind is Kind.ERASURE for id_ in line.record.about}


def first_flaw(lines: Sequence[Line | Flaw], head: str) -> tuple[int, Flaw] | None:
    """Return the number of the first record that isn't as written, and what is wrong with it.

    `head` is the hash that the last record should have.
    """
    excused, previous = erased([line for line in lines if isinstance(line, Line)]), ""
    for number, line in enumerate(lines, 1):
        if isinstance(line, Flaw):
            return number, line
        if flaw := own_flaw(line):
            return number, flaw
        if line.record.previous != previous:
            return number, Flaw.MISSING
        if line.record.seal and not line.words and line.record.id not in excused:
            return number, Flaw.WORDS_MISSING
        previous = line.record.hash
    return None if previous == head else (len(lines), Flaw.CUT)
