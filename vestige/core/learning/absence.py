"""Telling a thing from its absence, so that the two are never taken for one."""

from vestige.core.learning.phrases import listed
from vestige.core.words import stem, words


def opposed(one: str, other: str) -> bool:
    """Whether just one of two tags tells of a lack: by a word of its own, or by an affix."""
    by_word = _tells_of_lack(one) != _tells_of_lack(other)
    return by_word or _undoes(one, other) or _undoes(other, one)


def _tells_of_lack(tag: str) -> bool:
    return not (listed("negations") | listed("lacks")).isdisjoint(words(tag))


def _undoes(tag: str, thing: str) -> bool:
    """Whether an affix turns the thing around, as in "unmedicated" and "sleepless"."""
    bare = {
        stem(word.removeprefix(prefix))
        for word in words(tag)
        for prefix in listed("lack_prefixes")
        if word.startswith(prefix)
    } | {
        stem(word.removesuffix(suffix))
        for word in words(tag)
        for suffix in listed("lack_suffixes")
        if word.endswith(suffix)
    }
    return not bare.isdisjoint(map(stem, words(thing)))
