"""Calls that list the diary's tags, and rename, merge or define them."""

from msgspec import Struct

from vestige.api.call import Call
from vestige.core.tags.rules import TagRule
from vestige.core.tags.suggestions import LikelyMerge, TagCount


class TagList(Struct, frozen=True):
    """The tags, commonest first; those that look like one thing; and the user's rules, in order."""

    tags: list[TagCount]
    likely: list[LikelyMerge]
    rules: list[TagRule]


class TagChange(Struct, frozen=True):
    """A new rule, and how many entries now have its tag."""

    rule: TagRule
    entries: int


class ListTags(Call[TagList], frozen=True):
    """List the tags that count. One that only quiet entries have is left out."""


class MergeTags(Call[TagChange], frozen=True):
    """Put one tag in place of these on every entry, old and new. With one, that is a rename."""

    into: str
    tags: tuple[str, ...]


class DefineTag(Call[TagChange], frozen=True):
    """Give a tag to every entry, old and new, that has any of these words or phrases."""

    name: str
    words: tuple[str, ...]


class CountMentions(Call[int], frozen=True):
    """Count the entries that a DefineTag with these words would reach."""

    words: tuple[str, ...]


class UndoTagChange(Call[TagRule], frozen=True):
    """Take back one rename, merge or definition, by the start of its id, or else the latest."""

    rule: str | None = None
