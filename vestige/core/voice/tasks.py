"""Telling an everyday task from any other thing that someone says they will do."""

import re
from functools import cache

from vestige.core.words import stem, words
from vestige.wording import lookup

# A name, and the one use of "go" that is no journey.
_HARMLESS = re.compile(r"(?<=\w )[A-Z][a-z]+(?:['’]s)?\b|\b[Gg]oing to\b")
# Where or when, which is no object: "I'll do this in the garage".
_SETTING = re.compile(
    r"\b(?:in|at|on|by|after|before|over|with) (?:(?:the|my|an?|this) )?\w+", re.I
)


def is_ordinary_task(quote: str) -> bool:
    """Whether a commitment is an everyday verb with an everyday object, and nothing unknown.

    Every word must be listed, a number or a name, since a few more words can change what a task
    is: "pay the rent on Friday" is one, and "pay the rent so nobody has to" is not.
    """
    said = _stems(_SETTING.sub("", quote))
    verbs, objects = said & _listed("verbs"), said & _listed("things", "contacts")
    known = _listed("verbs", "things", "contacts", "times", "others")
    unknown = _stems(_HARMLESS.sub("", quote)) - known
    has_both = bool(verbs and objects) and len(verbs | objects) > 1
    return has_both and all(word[0].isdigit() for word in unknown)


def is_everyday_thing(tag: str) -> bool:
    """Whether a tag names only something that tasks are done to, such as "tax-return"."""
    said = _stems(tag)
    return bool(said & _listed("things")) and said <= _listed("things", "verbs")


def names_a_time(text: str) -> bool:
    """Whether a text may give a day or an hour. Any number could."""
    return any(map(str.isdigit, text)) or not _stems(text).isdisjoint(_listed("times"))


def _stems(text: str) -> set[str]:
    return set(filter(None, map(stem, words(text))))


@cache
def _listed(*names: str) -> frozenset[str]:
    return frozenset(_stems(" ".join(lookup(f"tasks.{name}") for name in names)))
