"""The stricter guard for a line that a model wrote.

Lists of banned phrases hold frames to the rules, but a model can put any thought in other words.
So its line may use only listed words, a few of the entry's own, and certain ways of saying "you".
"""

import re
from collections.abc import Iterator
from functools import cache

from vestige.core.corrections import find_quote
from vestige.core.voice import Breach, Evidence, breaches, phrase_rules, unquoted
from vestige.core.words import stem
from vestige.wording import lookup

MOST_BORROWED = 4

_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")
_ODD_MARK = re.compile(r"[^\w .,:;?'()–—-]|\w[.:][^\W\d]")  # markup, emoji or an address
_QUOTE = re.compile(r"[“\"]([^“”\"]+?)([.,;]?)[”\"]")


def tidy(draft: str, evidence: Evidence) -> str:
    """Mend the typography of quotes: their marks, their case, and a full stop taken inside."""

    def mended(quote: re.Match[str]) -> str:
        found = (find_quote(source, quote[1]) for source in evidence.sources)
        return f"“{next(filter(None, found), quote[1])}”{quote[2]}"

    return _QUOTE.sub(mended, " ".join(draft.split()))


def faults(line: str, evidence: Evidence, *, joking: bool = False) -> Iterator[Breach]:
    """Every rule that the line breaks. A joke has more words to draw on."""
    yield from breaches(line, evidence)
    own = unquoted(line, evidence).replace("’", "'")
    for name in evidence.names:
        own = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", "_", own, flags=re.IGNORECASE)
    for mark in _ODD_MARK.finditer(own):
        yield Breach("mark", mark[0])
    for rule, banned in phrase_rules("lexicon.banned").items():
        for phrase in banned.finditer(own):
            yield Breach(rule, phrase[0])
    strange = [word for word in _words(own) if stem(word) not in _allowed(joking)]
    theirs = {stem(word) for source in evidence.sources for word in _words(source)}
    for word in strange:
        if stem(word) not in theirs or len(strange) > MOST_BORROWED:
            yield Breach("word", word)


def shared_words(line: str, text: str) -> set[str]:
    """The words of substance that a line has in common with a text."""
    small = set(map(stem, lookup("lexicon.small").split()))
    return (set(map(stem, _words(line))) & set(map(stem, _words(text)))) - small


def _words(text: str) -> list[str]:
    return _WORD.findall(text.replace("’", "'"))


@cache
def _allowed(joking: bool) -> frozenset[str]:
    lists = ("small", "plain", "jokes") if joking else ("small", "plain")
    listed = (word for name in lists for word in lookup(f"lexicon.{name}").split())
    return frozenset(map(stem, (*listed, *lookup("voice.numbers"))))
