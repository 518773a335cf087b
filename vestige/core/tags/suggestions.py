"""The list of a diary's tags, and which of them are likely to be one thing."""

from collections.abc import Sequence
from functools import cache

from msgspec import Struct

from vestige.core.tags.absence import are_opposites
from vestige.core.words import stem, tag_key, words
from vestige.wording import lookup


class TagCount(Struct, frozen=True):
    """A tag as entries carry it, as the person spells it, and how many entries have it."""

    name: str
    shown: str
    count: int


class LikelyMerge(Struct, frozen=True):
    """Two tags that look like one thing. `into` is the commoner."""

    tag: TagCount
    into: TagCount


def likely_merges(tags: Sequence[TagCount]) -> list[LikelyMerge]:
    """Pair tags with the commonest one for the same thing, leaving out opposites.

    `tags` come commonest first. One with no commoner match has no pair.
    """
    commonest: dict[str, TagCount] = {}
    pairs = (LikelyMerge(tag, commonest.setdefault(_thing(tag.name), tag)) for tag in tags)
    return [p for p in pairs if p.tag != p.into and not are_opposites(p.tag.name, p.into.name)]


def tags_matching(tags: Sequence[TagCount], typed: str) -> list[TagCount]:
    """Return the tags that have what was typed somewhere in them."""
    return [tag for tag in tags if tag_key(typed) in tag_key(tag.name)]


def _thing(tag: str) -> str:
    """Return a key that tags for one thing share: "team standup" and "standups"."""
    telling = [word for word in words(tag) if word not in _listed("incidental")] or words(tag)
    for key in (tag_key(tag), tag_key(" ".join(telling))):
        if key in _synonyms():
            return _synonyms()[key]
    return "".join(map(_uninflected, telling))


def _uninflected(word: str) -> str:
    """Strip a plural or a verb's ending, and no other: an accountant is not an account."""
    inflected = word.endswith(("s", "ed", "ing")) and word not in _listed("unlike_stem")
    return stem(word) if inflected else word


@cache
def _listed(name: str) -> frozenset[str]:
    """Return one of the word lists under `tags.likeness`, as a set."""
    return frozenset(lookup(f"tags.likeness.{name}").split())


@cache
def _synonyms() -> dict[str, str]:
    """Map the key of each listed synonym to the first in its group."""
    groups = [group.split() for group in lookup("tags.likeness.synonyms")]
    return {tag_key(word): _uninflected(group[0]) for group in groups for word in group}
