"""Making the ledger's lines, and checking the whole chain of them."""

import datetime as dt
import secrets
from collections.abc import Sequence

from vestige.core.ledger import (
    LedgerFlaw,
    LedgerLine,
    LedgerRecord,
    RecordKind,
    Said,
    SaltedWords,
    digest,
    own_flaw,
)


def new_line(
    kind: RecordKind, at: dt.datetime, said: Said | None = None, about: Sequence[str] = ()
) -> LedgerLine:
    """Return a ledger line with a random id, and with its words salted and sealed."""
    words = SaltedWords(secrets.token_hex(16), said) if said else None
    seal = digest(words) if words else None
    return LedgerLine(LedgerRecord(secrets.token_hex(12), at, kind, tuple(about), seal), words)


def erased_ids(lines: Sequence[LedgerLine]) -> set[str]:
    """Return the ids of the records whose words these lines say were erased."""
    return {
        id_ for line in lines if line.record.kind is RecordKind.ERASURE for id_ in line.record.about
    }


def first_flaw(
    lines: Sequence[LedgerLine | LedgerFlaw], head: str
) -> tuple[int, LedgerFlaw] | None:
    """Return the number, from 1, of the first record that isn't as written, and its flaw; or None.

    `head` is the hash that the last record should have.
    """
    excused, previous = erased_ids([line for line in lines if isinstance(line, LedgerLine)]), ""
    for number, line in enumerate(lines, 1):
        if isinstance(line, LedgerFlaw):
            return number, line
        if flaw := own_flaw(line):
            return number, flaw
        if line.record.previous != previous:
            return number, LedgerFlaw.MISSING
        if line.record.seal and not line.words and line.record.id not in excused:
            return number, LedgerFlaw.WORDS_MISSING
        previous = line.record.hash
    return None if previous == head else (len(lines), LedgerFlaw.CUT)
