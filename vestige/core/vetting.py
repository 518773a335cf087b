"""The stricter guard for a line that a model wrote.

Lists of banned phrases hold frames to the rules, but a model can put any thought in other words.
So its line may use only listed words, a few of the entry's own, and certain ways of saying "you".
"""

import re
from collections.abc import Iterator
from functools import cache

from vestige.core.corrections import find_quote
from vestige.core.voice import Breach, Evidence, breaches, phrase_rules, quotes_in, unquoted
from vestige.core.words import stem
from vestige.wording import lookup

MOST_BORROWED = 4

_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")
_ODD_MARK = re.compile(r"[^\w .,:;?'()–—-]|\w[.:][^\W\d]")  # markup, emoji or an address
_SENTENCE = re.compile(r"\w(?:[^.?;]|\.\d)*[.?;]?")
_QUOTE = re.compile(r"[“\"]([^“”\"]+?)([.,;]?)[”\"]")


def tidy(draft: str, evidence: Evidence) -> str:
    """Mend the typography of quotes: their marks, their case, and a full stop taken inside."""

    def mended(quote: re.Match[str]) -> str:
        found = (find_quote(source, quote[1]) for source in evidence.sources)
        return f"“{next(filter(None, found), quote[1])}”{quote[2]}"

    return _QUOTE.sub(mended, " ".join(draft.split()))


def faults(line: str, evidence: Evidence, *, joking: bool = False) -> Iterator[Breach]:
    """Every rule that the line breaks. A joke has more words, and needs no source."""
    yield from breaches(line, evidence)
    own = unquoted(line, evidence).replace("’", "'")
    for name in evidence.names:
        own = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", "_", own, flags=re.IGNORECASE)
    for mark in _ODD_MARK.finditer(own):
        yield Breach("mark", mark[0])
    if line.count("_") > "".join(quotes_in(line, evidence)).count("_"):
        yield Breach("mark", "_")
    for rule, banned in phrase_rules("lexicon.banned").items():
        for phrase in banned.finditer(own):
            yield Breach(rule, phrase[0])
    for sentence in () if joking else _SENTENCE.findall(own):
        if not _sourced(sentence):
            yield Breach("claim", sentence)
    allowed = _listed("small", "plain", "jokes") if joking else _listed("small", "plain")
    strange = _stems(own) - allowed - _stems(" ".join(lookup("voice.numbers")))
    if len(strange) <= MOST_BORROWED:
        strange -= _stems(" ".join(evidence.sources))
    for word in sorted(strange):
        yield Breach("word", word)


def shared_words(line: str, text: str) -> set[str]:
    """The words of substance that a line has in common with a text."""
    return (_stems(line) & _stems(text)) - _listed("small")


def _sourced(sentence: str) -> bool:
    """Whether it rests on the entry, or else only asks or orders. An underscore is evidence."""
    if sentence.endswith("?"):
        return not _stems(sentence).isdisjoint(_listed("asking"))
    orders = _stems(sentence.split()[0]) & _listed("ordering")
    return "_" in sentence or bool(orders or _stems(sentence) & _listed("telling"))


def _stems(text: str) -> set[str]:
    return set(map(stem, _WORD.findall(text.replace("’", "'"))))


@cache
def _listed(*names: str) -> frozenset[str]:
    return frozenset(_stems(" ".join(lookup(f"lexicon.{name}") for name in names)))
