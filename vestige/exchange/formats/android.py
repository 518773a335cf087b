"""The export of Vestige for Android, another app of the same name."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from vestige.core.entries import Persona
from vestige.core.errors import Refused
from vestige.core.imports import ImportedPatternState, source_of
from vestige.core.patterns.identity import PatternKind
from vestige.core.patterns.lifecycle import PatternState
from vestige.core.reading.corrections import Correction
from vestige.core.reading.readings import Label
from vestige.core.settings import parse_choice
from vestige.exchange.bundle import BundleFile
from vestige.exchange.dates import from_unix_microseconds
from vestige.exchange.records import Importer, ImportItem, mark_as_read, read_each

LABELS = {
    "aftermath": Label.CRASHED,
    "tunnel-exit": Label.DEEP_SPACE,
    "stalled": Label.BUSY_STALLING,
    "decision-spiral": Label.NONSTOP_SPIRAL,
    "goblin-hours": Label.GOBLIN_HOURS,
    "audit": Label.BRAIN_DUMP,
}
STATES = {
    "snoozed": PatternState.SKIPPED,
    "dismissed": PatternState.DROPPED,
    "resolved": PatternState.CLOSED,
}


class AndroidEntry(Struct, frozen=True):
    """One entry in that app's export."""

    entry_id: str
    entry_text: str
    timestamp_epoch_ms: int
    persona: str | None = None
    template_label: str | None = None
    vocabulary: str | None = None
    stated_commitment_json: str | None = None
    confidence_json: str | None = None
    tags: tuple[str, ...] | None = None


class AndroidCommitment(Struct, frozen=True):
    """A commitment in that app's export."""

    text: str | None = None
    topic_or_person: str | None = None


class AndroidPattern(Struct, frozen=True):
    """A pattern in that app's export."""

    kind: PatternKind
    state: str
    supporting_entry_ids: list[str]


def recognises(file: BundleFile) -> bool:
    """Whether the file is an export of Vestige for Android."""
    return bytes(file.fields.get("format", b"")) == b'"vestige.full-export"'


def read(file: BundleFile, importer: Importer) -> Iterator[ImportItem]:
    """Yield the export's entries, then the states of its patterns."""
    file.claim_beside(r"entries/.*\.md")
    yield from read_each(file, "entries", AndroidEntry, partial(_read_entry, importer))
    yield from read_each(file, "patterns", AndroidPattern, _read_pattern_state, "pattern")


def _read_entry(importer: Importer, theirs: AndroidEntry) -> Iterator[ImportItem]:
    """Convert one exported entry. With a known label and valid fields, it keeps them as read.

    Otherwise it comes with no label or tags, and waits for the lenses.
    """
    with suppress(Refused):
        importer = replace(importer, persona=parse_choice(Persona, theirs.persona or ""))
    moment = from_unix_microseconds(theirs.timestamp_epoch_ms * 1000, importer.zone)
    # Its id is made of the entry's first words, so only a hash of it is kept.
    record = importer.record(source_of("android", theirs.entry_id), theirs.entry_text, moment)
    if label := LABELS.get(theirs.template_label or ""):
        with suppress(Refused, msgspec.DecodeError):  # then the lenses read it instead
            record = mark_as_read(record, _fields(theirs, label))
    yield record


def _fields(theirs: AndroidEntry, label: Label) -> Correction:
    """Convert an entry's label, tags, tone and commitment to a correction, less any unsure tags."""
    promise = msgspec.json.decode(theirs.stated_commitment_json or "{}", type=AndroidCommitment)
    verdicts = msgspec.json.decode(theirs.confidence_json or "{}", type=dict[str, object])
    unsure = verdicts.get("tags") in ("CANDIDATE", "AMBIGUOUS")
    return Correction(
        label=label,
        tags=() if unsure else theirs.tags or (),
        tone="-".join((theirs.vocabulary or "").split()),
        commitment=promise.text,
        topic=promise.topic_or_person,
    )


def _read_pattern_state(theirs: AndroidPattern) -> Iterator[ImportItem]:
    """Yield a pattern's state if it was snoozed, dismissed or resolved."""
    if state := STATES.get(theirs.state.lower()):
        sources = (source_of("android", entry_id) for entry_id in theirs.supporting_entry_ids)
        yield ImportedPatternState(theirs.kind, state, tuple(sources))
