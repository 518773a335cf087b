"""An entry as the lenses see it: words that know their place, in parts that fit an encoder."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

MOST_WORDS = 126  # in a part; a mark of punctuation counts as a word

# "stand-up", "don't" and "2:35" are one word each, and so is "!!!".
_LETTERS = r"(?:[^\W_][\u0300-\u036f]*){1,40}"
_WORD = re.compile(rf"{_LETTERS}(?:(?:['’-]|(?<=\d)[:.,](?=\d)){_LETTERS}){{0,3}}|(\S)\1{{0,39}}")
_STOPS = tuple(".!?…")
_PAUSES = (*_STOPS, *",;:—–()")
_LINKS = frozenset(["and", "but", "so", "then", "because", "though", "although", "while", "except"])
_SHORTEST_CLAUSE, _LONGEST_CLAUSE = 3, 12

Span = tuple[int, int]  # from the first item to just past the last


class Passage(Struct, frozen=True):
    """One part of an entry. `places` are its words' character offsets in the whole `text`."""

    text: str
    places: list[Span]
    words: list[str]

    def quote(self, span: Span) -> str:
        """The entry's exact characters under a span of words."""
        return self.text[self.places[span[0]][0] : self.places[span[1] - 1][1]]


def whole(text: str) -> Passage:
    """Split a text into words and punctuation, and return it as one Passage, however long."""
    found = list(_WORD.finditer(text))
    return Passage(text, [m.span() for m in found], [m[0].replace("’", "'") for m in found])


def parts(text: str) -> Iterator[Passage]:
    """Yield a text as passages of up to MOST_WORDS words, ending with a sentence where they can."""
    entry = whole(text)
    start, count = 0, len(entry.words)
    while start < count:
        end = count
        if count - start > MOST_WORDS:
            limit = min(start + MOST_WORDS, count - MOST_WORDS // 4)  # leave no stub of a last part
            ends = range(limit, start + MOST_WORDS // 3, -1)
            end = next((at for at in ends if entry.words[at - 1].startswith(_STOPS)), limit)
        yield Passage(text, entry.places[start:end], entry.words[start:end])
        start = end


def is_word(word: str) -> bool:
    """Return whether a token starts with a letter or digit, and so is no punctuation or symbol."""
    return word[0].isalnum()


def ends_sentence(word: str) -> bool:
    """Return whether a token is punctuation that ends a sentence."""
    return word.startswith(_STOPS)


def clauses(words: Sequence[str]) -> list[Span]:
    """Return the range of word indices of each clause.

    A clause ends after punctuation, before a linking word such as "but", or at 12 words.
    """
    cuts = [0]
    for at in range(1, len(words)):
        length = at - cuts[-1]
        paused = words[at - 1].startswith(_PAUSES)
        linked = words[at].lower() in _LINKS and length >= _SHORTEST_CLAUSE
        if is_word(words[at]) and (paused or linked or length >= _LONGEST_CLAUSE):
            cuts.append(at)
    return list(zip(cuts, [*cuts[1:], len(words)], strict=True))
