"""What is worth recording of the user's corrections, annotations and entries."""

import re
from collections.abc import Iterator
from functools import cache

from vestige.core.convergence import resolve
from vestige.core.corrections import advised
from vestige.core.entries import Entry
from vestige.core.learning.ledger import Observation
from vestige.core.learning.lessons import Note
from vestige.core.learning.phrases import Passage, listed, ordinary
from vestige.core.learning.redaction import redact, secrets_in
from vestige.core.reading import Label, Reading, Verdict
from vestige.core.words import kebab, tag_key, words

_NOTE_KINDS = ("note", "fact", "person", "people", "who", "place")


def corrected(name: str, text: str, old: Reading, new: Reading, relabelled: bool) -> Observation:
    """Return the feedback in a correction: the new label, and the tags removed and added.

    A tag may have been cut from a secret, so none is recorded that has a word of one.
    """
    secret = {word for found in secrets_in(text) for word in words(found)}

    def only_in(one: Reading, other: Reading) -> tuple[str, ...]:
        shared = {tag_key(tag.name) for tag in other.tags.value or ()}
        own = (tag.name for tag in one.tags.value or () if tag_key(tag.name) not in shared)
        return tuple(tag for tag in own if secret.isdisjoint(words(tag)) and redact(tag) == tag)

    label = new.label.value if relabelled else None
    return Observation(name, label, removed=only_in(old, new), added=only_in(new, old))


def corrected_earlier(name: str, entry: Entry) -> Observation | None:
    """Return feedback for the fields that the user changed on an entry that came with no ledger."""
    if not entry.lenses:
        return None
    voted, kept = resolve(entry.text, advised(entry)), entry.reading
    relabelled = kept.label.verdict is Verdict.USER and kept.label.value != voted.label.value
    old = voted if kept.tags.verdict is Verdict.USER else kept
    seen = corrected(name, entry.text, old, kept, relabelled)
    return None if seen == Observation(name) else seen


def annotated(name: str, kind: str, label: str | None) -> Observation:
    """Return the feedback in an annotation, with any secret taken out."""
    named = next((each for each in Label if each == kebab(label or "")), None)
    if label and secrets_in(f"{kind}: {label}") and not secrets_in(label):
        label = None  # its kind says that it is one
    return Observation(name, named, annotation=(redact(kind), label and redact(label)))


def note_in(seen: Observation, text: str) -> Note | None:
    """Return the fact that an annotation states, if any. A verdict ("wrong") isn't one."""
    kind, label = seen.annotation or ("", None)
    if not label or seen.label or secrets_in(label):
        return None
    said, entry = Passage(label), Passage(text)
    if len(said.stems) > 1 and (":" in label or kind in _NOTE_KINDS or said.stems & entry.stems):
        return Note(label)
    subject = entry.find(Passage(kind))
    return Note(f"{subject}: {label}") if subject and not Passage(kind).stems & ordinary() else None


def introductions(text: str) -> Iterator[Note]:
    """Yield a fact for each person that a text introduces, as in "my manager Priya"."""
    for pattern in _introduction_patterns():
        for found in pattern.finditer(text):
            [name] = Passage(found["name"]).words
            if name.stem and name.stem not in ordinary():
                yield Note(f"{found['name']}: {found['role']}")


@cache
def _introduction_patterns() -> tuple[re.Pattern[str], ...]:
    """Return the regular expressions that find a name beside a role."""
    role = rf"\b[Mm]y (?P<role>{'|'.join(sorted(listed('roles')))})\b(?!['’])"
    name = r"\b(?P<name>[A-ZÀ-Þ][a-zß-öø-ÿ]+)\b"
    return re.compile(f"{role},? {name}"), re.compile(rf"{name}(?:, | is | \(){role}")
