"""Telling an everyday task from any other thing that someone says they will do."""

import re
from functools import cache

from vestige.core.reading.care import has_doubtful_words
from vestige.core.reading.readings import Item, ItemKind
from vestige.core.voice.excerpts import widen_to_clause
from vestige.core.words import stem, words
from vestige.wording import lookup

_NAME = re.compile(r"(?<=\w )[A-Z][a-z]+(?:['’]s)?\b")
# Whoever was told, however they are spelled: "told kofi id", "promised my aunt that I'd".
_TOLD = re.compile(
    r"\b(?:told|promised|assured|said to)(?: to)? (?!myself)(?:(?:my|the|our) \w+ |\w+ )"
    r"(?=(?:that )?(?:i|s?he|they|we)(?:['’]?(?:d|ll))?\b)",
    re.IGNORECASE,
)
# The uses of "go" that are no journey.
_GOING_TO = re.compile(
    r"\bgoing to\b|\bgo(?= (?:through|over) (?:the|my|his|her)\b)", re.IGNORECASE
)
# Where or when, which is no object: "I'll do this in the garage".
_SETTING = re.compile(
    r"\b(?:in|at|on|by|after|before|with) (?:(?:the|my|an?|this) )?\w+",
    re.IGNORECASE,
)
# What makes it a thing to come: a word of intent, or "ringing the bank" with a time.
_INTENT = re.compile(
    r"\b(?:\w+['’]ll|ill|will|shall|(?<!just )(?<!was )(?:gonna|going to)"
    r"|(?:need|have|got) to|must|should|told|promised|said|assured|owe)\b",
    re.IGNORECASE,
)
_UNDER_WAY = re.compile(r"(?:^|\bi['’]?m |\bi am )\w+ing\b", re.IGNORECASE)
VERBS = "verbs", "harmless", "reaching", "dealing", "handing"
_THINGS = "things", "objects"


def is_ordinary_task(quote: str) -> bool:
    """Whether a commitment is an everyday thing still to be done, with nothing unknown in it.

    Nearly every word must be listed, since a few more can change what a task is: "pay the rent on
    Friday" is one, and "pay the rent so nobody has to" is not.
    """
    if has_doubtful_words(quote) or stems_of(quote) & listed_stems("never"):
        return False
    if not (_INTENT.search(quote) or (_UNDER_WAY.search(quote) and names_a_time(quote))):
        return False
    task, told = _TOLD.subn("", _GOING_TO.sub("", quote))
    said = stems_of(_SETTING.sub("", task))

    def has(*lists: str) -> set[str]:
        return said & listed_stems(*lists)

    unknown = _unknown_words(task)
    if len(unknown) == 1 and unknown[0][0] in listed_stems("determiners"):  # "the tiller"
        return bool(has("harmless") or (told and has("verbs")))
    done_to_a_thing = has(*VERBS) and has(*_THINGS) and len(has(*VERBS, *_THINGS)) > 1
    errand = has("reaching", "dealing") and has("contacts")
    owed = told and has("reaching", "handing", "favours", "harmless", *_THINGS)
    return not unknown and bool(
        done_to_a_thing or errand or owed or (has("harmless") and has("it"))
    )


def ordinary_task_in(item: Item, text: str) -> str | None:
    """Return a commitment with the rest of its clause if that is an ordinary task, or else None.

    A lens may take a grave entry for a light one, so these are the only words that a line quotes.
    """
    task = widen_to_clause(item.quote, text) if item.kind is ItemKind.COMMITMENT else None
    return task if task and is_ordinary_task(task) else None


def is_everyday_thing(tag: str) -> bool:
    """Whether a tag names only something that tasks are done to, such as "tax-return"."""
    said = stems_of(tag)
    things = listed_stems("things") - listed_stems("scenery")
    return bool(said & things) and said <= listed_stems("things", "verbs")


def names_a_time(text: str) -> bool:
    """Whether a text may give a day or an hour. Any number could."""
    return any(map(str.isdigit, text)) or not stems_of(text).isdisjoint(listed_stems("times"))


def names_in(text: str) -> list[str]:
    """Return the words that have a capital in the middle of a sentence, and aren't days."""
    return [name for name in _NAME.findall(text) if not names_a_time(name)]


def stems_of(text: str) -> set[str]:
    """Return the stems of a text's words."""
    return set(filter(None, map(stem, words(text))))


@cache
def listed_stems(*names: str) -> frozenset[str]:
    """Return the stems of the words in these lists of `tasks.toml`."""
    return frozenset(stems_of(" ".join(lookup(f"tasks.{name}") for name in names)))


def _unknown_words(task: str) -> list[tuple[str, str]]:
    """Return the stem of each unlisted word in a task, after the stem that comes before it.

    Names and numbers are known, and so is "hire" in "the hire van".
    """
    known = listed_stems(*VERBS, *_THINGS, "favours", "contacts", "people", "times", "it", "others")
    said = [stem(word) for word in words(_NAME.sub("", task))]
    return [
        (before, word)
        for before, word, after in zip(["", *said], said, [*said[1:], ""], strict=False)
        if word
        and word not in known
        and not word[0].isdigit()
        and not (before in listed_stems("determiners") and after in listed_stems(*_THINGS))
    ]
