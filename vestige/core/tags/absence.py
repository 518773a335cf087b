"""Telling a thing from its absence, so that the two are never taken for one."""

from vestige.core.words import stem, word_list, words


def are_opposites(one: str, other: str) -> bool:
    """Return whether one tag names a lack and the other doesn't: "no-meds", "meds"."""
    by_word = _tells_of_lack(one) != _tells_of_lack(other)
    return by_word or _negates_by_affix(one, other) or _negates_by_affix(other, one)


def _tells_of_lack(tag: str) -> bool:
    """Return whether a tag has a word such as "no" or "missed"."""
    return not (word_list("negations") | word_list("lacks")).isdisjoint(words(tag))


def _negates_by_affix(tag: str, thing: str) -> bool:
    """Return whether a tag is the thing with a negating affix: "unmedicated", "sleepless"."""
    bare = {
        stem(word.removeprefix(prefix))
        for word in words(tag)
        for prefix in word_list("lack_prefixes")
        if word.startswith(prefix)
    } | {
        stem(word.removesuffix(suffix))
        for word in words(tag)
        for suffix in word_list("lack_suffixes")
        if word.endswith(suffix)
    }
    return not bare.isdisjoint(map(stem, words(thing)))
