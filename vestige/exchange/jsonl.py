"""Entries as JSON Lines: one object a line, with `text` and `at`."""

import codecs
import datetime as dt
import hashlib
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from vestige.core.corrections import Correction, correct, find_quote
from vestige.core.entries import Entry, Origin, Persona, Status, clean_text
from vestige.core.errors import Refused
from vestige.core.imports import Imported, Skipped
from vestige.core.moments import parse_moment, parse_zone
from vestige.core.reading import Commitment
from vestige.wording import say

MAX_LINE_BYTES = 4_000_000


class Line(Struct, frozen=True):
    text: str
    at: str
    zone: str | None = None
    id: str | int | None = None
    label: str | None = None
    tags: list[str] | str | None = None
    state_tags: list[str] | None = None
    tone: str | None = None
    commitment: Commitment | str | None = None
    quiet: bool | None = None


def read(path: Path, local: dt.tzinfo, persona: Persona) -> Iterator[Imported | Skipped]:
    """Each record in the file. A broken line is skipped, and never stops the rest."""
    for number, raw in enumerate(_lines(path), 1):
        where = say("errors.jsonl.line", number=number)
        try:
            yield _record(msgspec.json.decode(raw, type=Line), local, persona)
        except (Refused, msgspec.ValidationError) as error:
            yield Skipped(where, str(error))
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            if raw:
                yield Skipped(where, say("errors.jsonl.not_json"))


def _lines(path: Path) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            while line := file.readline(MAX_LINE_BYTES):
                if len(line) == MAX_LINE_BYTES:
                    raise Refused("errors.jsonl.long_line", path=path, limit=MAX_LINE_BYTES)
                yield line.removeprefix(codecs.BOM_UTF8).strip()
    except OSError as error:
        raise Refused("errors.unreadable", path=path, reason=error.strerror) from None


def _record(line: Line, local: dt.tzinfo, persona: Persona) -> Imported:
    text = clean_text(line.text)
    moment = parse_moment(line.at, local, parse_zone(line.zone) if line.zone else None)
    given_id = "" if line.id is None else str(line.id).strip()
    if not given_id.isprintable() or len(given_id) > 200:
        raise Refused("errors.jsonl.bad_id")
    # The time as written, so that importing again from another zone adds nothing.
    identity = ["jsonl", line.at.strip(), given_id, "" if given_id else text]
    source = hashlib.sha256(msgspec.json.encode(identity)).hexdigest()[:24]
    entry = Entry(given_id or source, text, moment, Origin.IMPORTED, persona)
    if line.label:
        entry = correct(replace(entry, status=Status.DONE), _fields(line, text))
    return Imported(source, entry)


def _fields(line: Line, text: str) -> Correction:
    """A labelled line has been read already, so a field that it lacks is empty, not unknown."""
    said = Commitment(line.commitment) if isinstance(line.commitment, str) else line.commitment
    if said and not said.quote.strip():
        said = None
    return Correction(
        label=line.label,
        tags=tuple(line.tags.split(",") if isinstance(line.tags, str) else line.tags or ()),
        state_tags=tuple(line.state_tags or ()),
        tone=line.tone or "",
        # Vestige quotes only exact words, so the whole entry stands in for a paraphrase.
        commitment=(find_quote(text, said.quote) or text) if said else "",
        topic=said.topic if said else None,
        quiet=line.quiet,
    )
