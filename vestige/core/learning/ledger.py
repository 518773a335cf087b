"""The ledger's records, how they are chained, and how a change to them is found.

A record holds no words. It holds their seal: a hash of the words with a random salt, which is kept
beside them. Once both are erased the chain still verifies, and no guess can be tried on the seal.
"""

import datetime as dt
import hashlib
import secrets
from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated

import msgspec
import rfc8785
from msgspec import Meta, Struct
from msgspec.structs import replace

from vestige.core.learning.lessons import Lesson
from vestige.core.reading import Label

Hex = Annotated[str, Meta(pattern=r"^[0-9a-f]{24,64}\Z")]


class Kind(StrEnum):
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


class Observation(Struct, frozen=True, tag="observation", omit_defaults=True):
    """What the user said of an entry. The entry's own text is never copied."""

    entry: str  # its source, or else its id: the name that it has in every store
    label: Label | None = None
    removed: tuple[str, ...] = ()  # tags
    added: tuple[str, ...] = ()
    annotation: tuple[str, str | None] | None = None  # its kind, and its label unless taken off


Said = Observation | Lesson


class Words(Struct, frozen=True):
    salt: str
    said: Said


class Record(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    id: Hex  # random. A proposal's is its rule's for good
    at: Annotated[dt.datetime, Meta(tz=True)]
    kind: Kind
    about: tuple[Hex, ...] = ()  # the rule decided on, or the records whose words were erased
    seal: Hex | None = None
    previous: str = ""
    hash: str = ""


class Line(Struct, frozen=True):
    """A record, with its words if it had any and they haven't been erased."""

    record: Record
    words: Words | None = None

    @property
    def said(self) -> Said | None:
        return self.words.said if self.words else None


class Flaw(StrEnum):
    CHANGED = "changed"
    MISSING = "missing"
    WORDS_CHANGED = "words_changed"
    WORDS_MISSING = "words_missing"
    CUT = "cut"


def new_line(
    kind: Kind, at: dt.datetime, said: Said | None = None, about: Sequence[str] = ()
) -> Line:
    words = Words(secrets.token_hex(16), said) if said else None
    seal = _digest(words) if words else None
    return Line(Record(secrets.token_hex(12), at, kind, tuple(about), seal), words)


def chained(record: Record, previous: str) -> Record:
    unhashed = replace(record, previous=previous, hash="")
    return replace(unhashed, hash=_digest(unhashed))


def own_flaw(line: Line) -> Flaw | None:
    """What is wrong with a line, seen by itself."""
    if line.record != chained(line.record, line.record.previous):
        return Flaw.CHANGED
    return Flaw.WORDS_CHANGED if line.words and _digest(line.words) != line.record.seal else None


def erased(lines: Sequence[Line]) -> set[str]:
    return {id_ for line in lines if line.record.kind is Kind.ERASURE for id_ in line.record.about}


def first_flaw(lines: Sequence[Line | Flaw], head: str) -> tuple[int, Flaw] | None:
    """The number of the first record that isn't as written. `head` is the last one's hash."""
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


def _digest(value: Struct) -> str:
    return hashlib.sha256(rfc8785.dumps(msgspec.to_builtins(value))).hexdigest()
