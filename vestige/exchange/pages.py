"""An entry as a Markdown page, for people to read. Whatever it says is shown, and never obeyed."""

import re

import msgspec

from vestige.core.entries import Entry
from vestige.core.items.chips import chip_words

# Anything that some renderer would take for a tag, a link, an emphasis or the start of a block.
_MARKUP = re.compile(r"[<\[`*_\\|~$]|&#?\w+;|%%|==|\{[{%]|^(?:[ \t#>+=-]|\d+[.)])", re.MULTILINE)
_UNSAFE_IN_YAML = re.compile("[<\\[\x7f-\x9f\u2028\u2029\ufffe\uffff]")


def name(entry: Entry) -> str:
    """Return the path of an entry's page within an export, without its extension.

    Made of its time alone: a file's name is seen by more eyes than its content.
    """
    date, at = entry.moment.date, entry.moment.at
    return f"{date.year}/{date} {at.hour:02}{at.minute:02}" if at else f"{date.year}/{date}"


def page(entry: Entry) -> str:
    """Render an entry as Markdown, with its reading in the front matter."""
    reading, moment = entry.reading, entry.moment
    label, commitment = reading.label.value, reading.commitment.value
    tags = ", ".join(_quoted(tag.name) for tag in reading.counted_tags)
    items = ", ".join(_quoted(chip_words(item, moment.date)) for item in reading.counted_items)
    annotations = ", ".join(": ".join(map(_quoted, pair)) for pair in entry.annotations.items())
    fields = {
        "id": _quoted(entry.id),
        "date": moment.isoformat(),
        "zone": _quoted(moment.zone),
        "label": label and label.shown,
        "tags": tags and f"[{tags}]",
        "tone": reading.tone.value and _quoted(reading.tone.value),
        "commitment": commitment and _quoted(commitment.quote),
        "items": items and f"[{items}]",
        "annotations": annotations and f"{{{annotations}}}",
    }
    front_matter = "".join(f"{key}: {value}\n" for key, value in fields.items() if value)
    return f"---\n{front_matter}---\n\n{_verbatim(entry.text)}\n"


def _quoted(value: str) -> str:
    """Quote a string so that YAML reads it as plain text."""
    quoted = msgspec.json.encode(value).decode()
    return _UNSAFE_IN_YAML.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)


def _verbatim(text: str) -> str:
    """Return text as it is or, if a Markdown renderer might interpret it, in a code fence."""
    if not _MARKUP.search(text):
        return text
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}text\n{text}\n{fence}"
