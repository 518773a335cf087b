"""Finding phrases in an entry.

A phrase is known by the stems of its telling words and by whether it is denied. So "soup brain" and
"my brain is soup" are one phrase, and "no soup brain" is another. A small number is mostly a count,
so it tells only at the end of a phrase: "code 9".
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

from vestige.core.redaction import redact
from vestige.core.words import stem, word_list

MOST_WORDS = 4  # telling ones
WIDEST_GAP = 2  # of filler between two of them
REACH = 4  # of a negation, over filler

_WORD = re.compile(r"[^\W_]+(?:(?:['’]|(?<=\d)[:.,](?=\d))[^\W_]+)*")
_MEASURE = re.compile(r"\d+\D.*|\d{4,}|\d00")  # a time, a year, an amount or someone's number
_WITHIN_CLAUSE = re.compile(r"""-|[ \t"“”'‘’*_#]+""")


class PhraseKey(NamedTuple):
    """What makes two phrases the same: their stems, and whether they are negated."""

    stems: frozenset[str]
    denied: bool


class PassageWord(NamedTuple):
    """One word of a text, with its stem and its position."""

    plain: str
    stem: str | None  # None for filler
    start: int
    end: int

    @property
    def telling(self) -> bool:
        """Whether the word carries meaning wherever it stands: not filler, nor a small number."""
        return bool(self.stem) and not (self.plain.isdigit() and len(self.plain) < 3)


@cache
def _filler() -> frozenset[str]:
    """Return the words that carry no meaning in a phrase."""
    return word_list("filler") | word_list("negations") | word_list("joins")


@cache
def everyday_stems() -> frozenset[str]:
    """Return the stems of words that are common in anyone's diary."""
    return frozenset(map(stem, word_list("ordinary")))


class SearchableText:
    """A text with its secrets removed, split into words and searchable for phrases."""

    def __init__(self, text: str) -> None:
        self.text = redact(text)
        self.words = [_word(found) for found in _WORD.finditer(self.text)]

    @cached_property
    def stems(self) -> frozenset[str]:
        """The stems of the text's meaningful words; or, if it has none, all its words."""
        telling = frozenset(word.stem for word in self.words if word.stem)
        return telling or frozenset(word.plain for word in self.words)

    @cached_property
    def phrases(self) -> dict[PhraseKey, str]:
        """Each phrase in the text, with the words in which it first appears."""
        found: dict[PhraseKey, str] = {}
        for clause in self._clauses:
            for first, last in _phrase_spans(clause):
                told = [*(word for word in clause[first:last] if word.telling), clause[last]]
                stems = frozenset(word.stem for word in told if word.stem)
                first, last, denied = _widen_to_negation(clause, first, last)
                quote = self.text[clause[first].start : clause[last].end]
                found.setdefault(PhraseKey(stems, denied), quote)
        return found

    @cached_property
    def names(self) -> set[str | None]:
        """The stems that have a capital in the middle of a clause."""
        inner = (word for clause in self._clauses for word in clause[1:])
        return {word.stem for word in inner if self.text[word.start : word.end].istitle()}

    @cached_property
    def figures(self) -> set[str | None]:
        """The stems that are spoken of as a state to be in: "on Mars", "a Kevin"."""
        pairs = (pair for clause in self._clauses for pair in pairwise(clause))
        return {word.stem for before, word in pairs if before.plain in word_list("figures")}

    @cached_property
    def key(self) -> PhraseKey | None:
        """The key of the whole text as one phrase, or None if it is none ("on the moon")."""
        whole = self.words and self.text[self.words[0].start : self.words[-1].end]
        return next((key for key, quote in self.phrases.items() if quote == whole), None)

    @property
    def solid(self) -> bool:
        """Whether the text has several meaningful words, with no filler between them."""
        return len(self.stems) > 1 and not self.loose

    @property
    def loose(self) -> bool:
        """Whether the text has filler between its meaningful words."""
        places = [place for place, word in enumerate(self.words) if word.stem]
        return bool(places) and places[-1] - places[0] >= len(places)

    def find(self, phrase: "SearchableText") -> str | None:
        """Return this text's own words for a phrase, or None if it doesn't have it.

        The same stems match in any order, if both or neither are negated. A phrase with no `key`
        must be there word for word, and not negated.
        """
        if phrase.key:
            return self.phrases.get(phrase.key) if phrase.key.stems <= self.stems else None
        sought, own = ([word.stem or word.plain for word in p.words] for p in (phrase, self))
        for first in range(len(own) if sought else 0):
            if own[first : first + len(sought)] == sought:
                opening, closing = self.words[first], self.words[first + len(sought) - 1]
                clause = next((clause for clause in self._clauses if opening in clause), [opening])
                if _negation_before(clause, clause.index(opening)) is None:
                    return self.text[opening.start : closing.end]
        return None

    @cached_property
    def _clauses(self) -> list[list[PassageWord]]:
        """The text's words, split into clauses at punctuation and at joining words."""
        clauses: list[list[PassageWord]] = []
        end = 0
        for word in self.words:
            joins = word.plain in word_list("joins")
            if joins or not clauses or not _WITHIN_CLAUSE.fullmatch(self.text, end, word.start):
                clauses.append([])
            if not joins:
                clauses[-1].append(word)
            end = word.end
        return clauses


def _word(found: re.Match[str]) -> PassageWord:
    """Return a matched word with its stem, which is None for filler."""
    plain = found[0].lower().replace("'", "").replace("’", "")
    filler = plain in _filler() or _MEASURE.fullmatch(plain)
    return PassageWord(plain, None if filler else stem(found[0]), *found.span())


def _phrase_spans(clause: Sequence[PassageWord]) -> Iterator[tuple[int, int]]:
    """Yield the first and last index of each few meaningful words that stand together."""
    places = [place for place, word in enumerate(clause) if word.telling]
    for n, first in enumerate(places):
        previous = first
        for last in places[n : n + MOST_WORDS]:
            if last - previous > WIDEST_GAP + 1:
                break
            yield first, (previous := last)
            if any(word.stem and not word.telling for word in clause[last + 1 : last + 2]):
                yield first, last + 1


def _widen_to_negation(
    clause: Sequence[PassageWord], first: int, last: int
) -> tuple[int, int, bool]:
    """Return a phrase's span widened to take in whatever negates it, and whether anything does."""
    if (negation := _negation_before(clause, first)) is not None:
        return negation, last, True
    if any(word.plain in word_list("negations") for word in clause[first:last]):
        return first, last, True
    for place, word in enumerate(clause[last + 1 : last + REACH], last + 1):
        if word.plain in word_list("endings") and not any(w.telling for w in clause[place + 1 :]):
            return first, place, True
        if word.telling or word.plain in word_list("negations"):
            break
    return first, last, False


def _negation_before(clause: Sequence[PassageWord], first: int) -> int | None:
    """Return the index of a negation just before a word, with only filler between, or None."""
    for place in reversed(range(max(0, first - REACH), first)):
        if clause[place].plain in word_list("negations"):
            return place
        if clause[place].telling:
            break
    return None
