"""What is worth recording of the user's corrections, annotations and entries."""

import re
from collections.abc import Iterator
from functools import cache

from vestige.core.entries import Entry
from vestige.core.ledger import Feedback
from vestige.core.lessons import UserFact
from vestige.core.reading.convergence import resolve
from vestige.core.reading.corrections import advised
from vestige.core.reading.readings import Label, Reading, Verdict
from vestige.core.redaction import redact, secrets_in
from vestige.core.words import kebab, tag_key, word_list, words
from vestige.features.learning.rules.phrases import SearchableText, everyday_stems

_NOTE_KINDS = ("note", "fact", "person", "people", "who", "place")


def correction_feedback(
    name: str, text: str, old: Reading, new: Reading, relabelled: bool
) -> Feedback:
    """Return the feedback in a correction: the new label, and the tags removed and added.

    A tag may have been cut from a secret, so none is recorded that has a word of one.
    """
    secret = {word for found in secrets_in(text) for word in words(found)}

    def only_in(one: Reading, other: Reading) -> tuple[str, ...]:
        shared = {tag_key(tag.name) for tag in other.tags.value or ()}
        own = (tag.name for tag in one.tags.value or () if tag_key(tag.name) not in shared)
        return tuple(tag for tag in own if secret.isdisjoint(words(tag)) and redact(tag) == tag)

    label = new.label.value if relabelled else None
    return Feedback(name, label, removed=only_in(old, new), added=only_in(new, old))


def infer_correction(name: str, entry: Entry) -> Feedback | None:
    """Return the correction implied by how the user's label and tags differ from the lenses' vote.

    This is for an entry that came with no ledger. It is None if they don't, or no lens has read it.
    """
    if not entry.lenses:
        return None
    voted, kept = resolve(entry.text, advised(entry)), entry.reading
    relabelled = kept.label.verdict is Verdict.USER and kept.label.value != voted.label.value
    old = voted if kept.tags.verdict is Verdict.USER else kept
    seen = correction_feedback(name, entry.text, old, kept, relabelled)
    return None if seen == Feedback(name) else seen


def annotation_feedback(name: str, kind: str, label: str | None) -> Feedback:
    """Return the feedback in an annotation, with any secret taken out."""
    named = next((each for each in Label if each == kebab(label or "")), None)
    if label and secrets_in(f"{kind}: {label}") and not secrets_in(label):
        label = None  # its kind says that it is one
    return Feedback(name, named, annotation=(redact(kind), label and redact(label)))


def fact_in_annotation(seen: Feedback, text: str) -> UserFact | None:
    """Return the fact that an annotation on this text states, or None.

    Several words are one if they have a colon, a kind such as "note", or a word of the text. Else
    the kind must be an uncommon phrase of the text. A label's name or a secret is never a fact.
    """
    kind, label = seen.annotation or ("", None)
    if not label or seen.label or secrets_in(label):
        return None
    said, entry = SearchableText(label), SearchableText(text)
    if len(said.stems) > 1 and (":" in label or kind in _NOTE_KINDS or said.stems & entry.stems):
        return UserFact(label)
    subject = entry.find(SearchableText(kind))
    return (
        UserFact(f"{subject}: {label}")
        if subject and not SearchableText(kind).stems & everyday_stems()
        else None
    )


def introductions(text: str) -> Iterator[UserFact]:
    """Yield a fact for each person that a text introduces, as in "my manager Priya"."""
    for pattern in _introduction_patterns():
        for found in pattern.finditer(text):
            [name] = SearchableText(found["name"]).words
            if name.stem and name.stem not in everyday_stems():
                yield UserFact(f"{found['name']}: {found['role']}")


@cache
def _introduction_patterns() -> tuple[re.Pattern[str], ...]:
    """Return the regular expressions that find a name beside a role."""
    role = rf"\b[Mm]y (?P<role>{'|'.join(sorted(word_list('roles')))})\b(?!['’])"
    name = r"\b(?P<name>[A-ZÀ-Þ][a-zß-öø-ÿ]+)\b"
    return re.compile(f"{role},? {name}"), re.compile(rf"{name}(?:, | is | \(){role}")
