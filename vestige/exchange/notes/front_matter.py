"""The block of YAML properties that a note may open with."""

import re
from contextlib import suppress
from functools import lru_cache

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

_BLOCK = re.compile(r"\A---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_PROPERTY = re.compile(
    r"""^(?P<key>["']?[^\s:#-][^:\n]{0,40}):(?=\s)(?P<value>.*(?:\n(?:[ \t-].*)?(?=\n))*)""",
    re.MULTILINE,
)
_IGNORED = re.compile(r"^\s*(?:#.*|<%.*%>|\{\{.*\}\})$", re.MULTILINE)
_USUAL_KEY = re.compile(r"date.*|created.*|modified|updated|tags?|alias(es)?|title|id|type")
_SENTENCE = re.compile(r"\w[.!?](\s|$)|(?:\w\S*[ \t]+){4}\w")


def split_front_matter(note: str) -> tuple[dict[str, str], str]:
    """Return a note's properties as raw YAML, and the rest of it. "Created-At" is "createdat".

    With no front matter, or only prose between two horizontal rules, all of it is the rest.
    """
    if not (block := _BLOCK.match(note)):
        return {}, note
    pairs = [(found["key"], found["value"]) for found in _PROPERTY.finditer(block[1])]
    properties = {re.sub(r"[\W_]", "", key.casefold()): value for key, value in pairs}
    loose = _IGNORED.sub("", _PROPERTY.sub("", block[1]))
    if any(map(_USUAL_KEY.fullmatch, properties)):  # what isn't a property is kept as text
        return properties, f"{loose.strip()}{note[block.end() :]}"
    prose = any(key[0].isupper() and _SENTENCE.search(value[:200]) for key, value in pairs)
    if loose.strip() or prose or (block[1].strip() and not pairs):
        return {}, note
    return properties, note[block.end() :]


@lru_cache(1024)
def value_of(raw: str) -> str:
    """Return a property's value as text, with commas in a list. YAML's guesses at types are off.

    Each is parsed alone, since one template's placeholder makes the whole block invalid.
    """
    if re.fullmatch(r" *\w[^#\n]*\s*", raw):  # plain, and the parser would be most of an import
        return raw.strip()
    with suppress(YAMLError, RecursionError, TypeError, ValueError):
        value = YAML(typ="base", pure=True).load(f"key:{raw[:2000]}\n")["key"]
        while isinstance(value, list) and len(value) == 1:  # such as a date that is a [[link]]
            value = value[0]
        values = value if isinstance(value, list) else [value]
        return ", ".join(each for each in values if isinstance(each, str))
    return ""
