"""The user's own labels on an entry, and the review that leaves one."""

from msgspec import Struct
from msgspec.structs import replace

from vestige.core.entries import Entry, ItemEdit, clean_text
from vestige.core.errors import Refused
from vestige.core.reading.readings import Field, Label
from vestige.core.words import MAX_NAME, kebab

MAX_LABEL = 500
MAX_KINDS = 50
REVIEW, RIGHT, WRONG = "review", "right", "wrong"


class Annotation(Struct, frozen=True):
    """A label of the user's own on an entry, under a kind such as "review"."""

    kind: str
    label: str | None  # None takes it away


class Reviewed(Struct, frozen=True):
    """How an entry stood before its review, which is all that an undo needs."""

    entry: str
    label: Field[Label]
    annotation: Annotation
    item_edits: tuple[ItemEdit, ...] | None = None  # None leaves them as they are


def parse_annotation(kind: str, label: str) -> Annotation:
    """Check an annotation as the user typed it. Its kind is spelled as a tag; its label stays."""
    if len(kind) > MAX_NAME or not kebab(kind):
        raise Refused("counts.errors.bad_kind", limit=MAX_NAME)
    if len(label) > MAX_LABEL:
        raise Refused("counts.errors.long_label", limit=MAX_LABEL)
    return Annotation(kebab(clean_text(kind)), clean_text(label) if label.strip() else None)


def with_annotation(entry: Entry, annotation: Annotation) -> Entry:
    """Return the entry with an annotation set or removed, or refuse one kind too many."""
    every = {**entry.annotations, annotation.kind: annotation.label}
    kept = {kind: label for kind, label in sorted(every.items()) if label}
    if len(kept) > max(MAX_KINDS, len(entry.annotations)):
        raise Refused("counts.errors.many_kinds", limit=MAX_KINDS)
    return replace(entry, annotations=kept)
