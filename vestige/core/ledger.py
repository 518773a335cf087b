"""The ledger's lines, as the store and an export hold them, and the check of one line.

The ledger lists the user's corrections and their decisions on rules. A record holds no words. It
holds their seal: a hash of the words with a random salt, which is kept beside them. Once both are
erased the chain still verifies, and no guess can be tried on the seal.
"""

import datetime as dt
import hashlib
from enum import StrEnum
from typing import Annotated

import msgspec
import rfc8785
from msgspec import Meta, Struct
from msgspec.structs import replace

from vestige.core.errors import Refused
from vestige.core.lessons import Lesson
from vestige.core.moments import YEARS
from vestige.core.reading.readings import Label

Hex = Annotated[str, Meta(pattern=r"^[0-9a-f]{24,64}\Z")]


class RecordKind(StrEnum):
    """What a record of the ledger tells of."""

    CORRECTION = "correction"
    ANNOTATION = "annotation"
    REEVAL_ACCEPTED = "reeval-accepted"
    REEVAL_REJECTED = "reeval-rejected"
    MENTION = "mention"  # an entry says who someone is

    PROPOSE = "propose"
    KEEP = "keep"
    EDIT = "edit"
    IGNORE = "ignore"
    FORGET = "forget"
    RESTORE = "restore"

    APPLY = "apply"
    OFFER = "offer"
    ERASURE = "erasure"


class Feedback(Struct, frozen=True, tag="observation", omit_defaults=True):
    """What the user said of an entry. The entry's own text is never copied."""

    entry: str  # its source, or else its id: the name that it has in every store
    label: Label | None = None
    removed: tuple[str, ...] = ()  # tags
    added: tuple[str, ...] = ()
    annotation: tuple[str, str | None] | None = None  # its kind, and its label unless taken off


Said = Feedback | Lesson


class SaltedWords(Struct, frozen=True):
    """A record's erasable part: what was said, and the salt of its seal."""

    salt: str
    said: Said


class LedgerRecord(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A ledger line's permanent part, which holds no words and is chained by its hash."""

    id: Hex  # random. A proposal's is its rule's for good
    at: Annotated[dt.datetime, Meta(tz=True)]
    kind: RecordKind
    about: tuple[Hex, ...] = ()  # the rule decided on, or the records whose words were erased
    seal: Hex | None = None
    previous: str = ""
    hash: str = ""


class LedgerLine(Struct, frozen=True):
    """A record, with its words if it had any and they haven't been erased."""

    record: LedgerRecord
    words: SaltedWords | None = None

    @property
    def said(self) -> Said | None:
        """The feedback or lesson that the line holds, or None if it has no words."""
        return self.words.said if self.words else None


class LedgerFlaw(StrEnum):
    """A way in which the ledger can differ from what was written."""

    CHANGED = "changed"
    MISSING = "missing"
    WORDS_CHANGED = "words_changed"
    WORDS_MISSING = "words_missing"
    CUT = "cut"


def chain_record(record: LedgerRecord, previous: str) -> LedgerRecord:
    """Return the record linked to the hash before it, and with its own hash worked out."""
    unhashed = replace(record, previous=previous, hash="")
    return replace(unhashed, hash=digest(unhashed))


def own_flaw(line: LedgerLine) -> LedgerFlaw | None:
    """Return the flaw if a line's hash or seal doesn't match its content, or else None."""
    if line.record != chain_record(line.record, line.record.previous):
        return LedgerFlaw.CHANGED
    return (
        LedgerFlaw.WORDS_CHANGED if line.words and digest(line.words) != line.record.seal else None
    )


def digest(value: Struct) -> str:
    """Return the SHA-256 of a struct's canonical JSON, in hex."""
    return hashlib.sha256(rfc8785.dumps(msgspec.to_builtins(value))).hexdigest()


def checked_line(line: LedgerLine) -> LedgerLine:
    """Return a line from an export, or refuse one that has been edited."""
    if own_flaw(line) or line.record.at.year not in YEARS:
        raise Refused("learning.flaws.imported")
    return line
