"""The rules that rename, merge and define tags, and what they do to a reading."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from vestige.core.errors import Refused
from vestige.core.reading.readings import Field, Reading, Tag, Verdict
from vestige.core.tags.spelling import phrase_finder
from vestige.core.words import MAX_NAME, tag_key, tag_name
from vestige.wording import say

MAX_SOURCES = 50


class TagRule(Struct, frozen=True):
    """Gives the tag `name` to entries in place of these `tags`, and to any with these `words`."""

    id: str
    name: str  # as the user typed it
    tags: tuple[str, ...] = ()
    words: tuple[str, ...] = ()

    @property
    def keys(self) -> set[str]:
        """The keys of the tags that it replaces. Other spellings of its own name are among them."""
        return {tag_key(tag) for tag in (self.name, *self.tags)}

    @property
    def told(self) -> str:
        """What the rule does, in a line."""
        if self.words:
            return say("tags.rule.words", name=self.name, words=_quoted(self.words))
        return say("tags.rule.tags", name=self.name, tags=_quoted(self.tags))

    def is_mentioned_in(self, text: str) -> bool:
        """Whether a text has any of the rule's words."""
        return any(phrase_finder(phrase).search(text) for phrase in self.words)


def checked_rule(rule: TagRule) -> TagRule:
    """Return a typed or imported rule tidied and without repeats, or raise Refused."""
    tags, words = (
        tuple(dict.fromkeys(_checked_words(each) for each in given if each.strip()))
        for given in (rule.tags, rule.words)
    )
    if not tags and not words:
        raise Refused("tags.errors.no_words")
    if len(tags) + len(words) > MAX_SOURCES:
        raise Refused("tags.errors.many_words", limit=MAX_SOURCES)
    return TagRule(rule.id, _checked_words(rule.name), tags, words)


def apply_rules(reading: Reading, text: str, rules: Sequence[TagRule]) -> Reading:
    """Return a reading with each rule in turn renaming its tags, or adding one for words in `text`.

    A tag that the user took off isn't added. The old tags are kept in `tags_before_rules`, and the
    reading must not have been through rules already.
    """
    before = tags = reading.tags.value or ()
    for rule in rules:
        keys, name = rule.keys, tag_name(rule.name)
        replaced = [tag for tag in tags if tag_key(tag.name) in keys]
        if tag_key(name) not in reading.declined_tags and rule.is_mentioned_in(text):
            replaced.append(Tag(name, Verdict.USER))
        if replaced:
            best = max(replaced, key=lambda tag: tag.verdict.counts)
            named = replace(best, name=name, written=rule.name)
            renamed = (named if tag in replaced else tag for tag in tags)
            tags = tuple(dict.fromkeys((*renamed, named)))
    if tags == before:
        return reading
    counting = reading.tags.verdict.counts or not any(tag.verdict.counts for tag in tags)
    ruled = Field(tags, reading.tags.verdict if counting else Verdict.CONSENSUS)
    return replace(reading, tags=ruled, tags_before_rules=reading.tags)


def without_rules(reading: Reading) -> Reading:
    """Return a reading with the tags that it had before any rule."""
    if reading.tags_before_rules is None:
        return reading
    return replace(reading, tags=reading.tags_before_rules, tags_before_rules=None)


def without_words(rule: TagRule, is_gone: Callable[[str], bool]) -> TagRule | None:
    """Return a rule without its tags and phrases that are gone, or None if it has nothing to do.

    If its name goes, the first that stays takes its place, so that the entries stay together.
    """
    tags = tuple(tag for tag in rule.tags if not is_gone(tag))
    words = tuple(phrase for phrase in rule.words if not is_gone(phrase))
    if not is_gone(rule.name):
        return replace(rule, tags=tags, words=words) if tags or words else None
    if words:
        return TagRule(rule.id, words[0], tags, words)
    return TagRule(rule.id, tags[0], tags[1:]) if len(tags) > 1 else None


def _checked_words(typed: str) -> str:
    """Tidy a tag or a phrase, refusing one that is too long or has no word in it."""
    tidy = " ".join(unicodedata.normalize("NFC", typed).split()).strip('"“”# ')
    if len(tidy) > MAX_NAME:
        raise Refused("errors.long_name", start=tidy[:20], limit=MAX_NAME)
    if not tag_key(tidy) or any(unicodedata.category(c) in ("Cc", "Cs") for c in tidy):
        raise Refused("tags.errors.not_a_word")
    return tidy


def _quoted(names: Iterable[str]) -> str:
    """Return names in quotation marks, joined by commas."""
    return ", ".join(f"“{name}”" for name in names)
