"""A labelled entry as training sees it: words that carry their own answers."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from vestige.core.reading.readings import Care, Label
from vestige.models.compact.heads import EPISODES, KINDS, Mark, Quote, Sign
from vestige.models.compact.passage import Passage, Span, is_word

UNKNOWN = np.nan  # an answer that the entry's source doesn't label
Answers = NDArray[np.float32]  # 1, 0 or UNKNOWN

LEXICON = tomllib.loads(Path(__file__).with_name("lexicon.toml").read_text("utf-8"))
VALENCES = {tone: name for name, tones in LEXICON["tones"].items() for tone in tones.split()}
TONES = list(VALENCES)


class Example(Struct, frozen=True):
    """The rows of `marks` and `quotes` follow their words through any augmentation."""

    text: str  # as it was written
    words: list[str]
    marks: Answers  # words, marks
    quotes: Answers  # words, quotes
    care: frozenset[Care] = frozenset(Care)  # the levels that it may have
    tones: frozenset[str] = frozenset()  # any of these is right; none if the tone is unknown
    foreign: bool = False
    vague: float = UNKNOWN
    time_mismatch: bool = False

    @property
    def kinds(self) -> Answers:
        """Whether it tells of each kind of item."""
        return _any(self.marks[:, : len(KINDS)])

    @property
    def labels(self) -> Answers:
        """Each label's share. Goblin Hours yields to any other episode."""
        episodes = self.kinds[: len(EPISODES)]
        found = np.append(episodes == 1, not episodes.any()).astype(np.float32)
        if found[: Mark.GOBLIN_HOURS].any():
            found[Mark.GOBLIN_HOURS] = 0
        return found / found.sum() if found.any() else np.full(len(Label), UNKNOWN, np.float32)

    @property
    def signs(self) -> Answers:
        quoted = _any(self.quotes)
        conflict = quoted[Quote.CLAIM] * quoted[Quote.COUNTERCLAIM]
        promised = (self.marks[:, Mark.COMMITMENT] == 1).any()
        signs = {
            Sign.VAGUE: self.vague if promised else UNKNOWN,
            Sign.TIME_LOST: quoted[Quote.TIME_LOST],
            Sign.AGAIN: quoted[Quote.AGAIN],
            Sign.CONFLICT: conflict,
            Sign.TIME_MISMATCH: self.time_mismatch if conflict == 1 else UNKNOWN,
            Sign.SERIOUS: self._reaches(Care.PLAIN),
            Sign.QUIET: self._reaches(Care.QUIET),
            Sign.URGENT: self._reaches(Care.URGENT),
            Sign.FOREIGN: self.foreign,
        }
        return np.array([signs[sign] for sign in Sign], np.float32)

    def _reaches(self, level: Care) -> float:
        below = set(list(Care)[: list(Care).index(level)])
        return 0 if self.care <= below else 1 if self.care.isdisjoint(below) else UNKNOWN


def _any(answers: Answers) -> Answers:
    """For each column: 1 if any word has a 1, 0 if all have 0, and otherwise unknown."""
    return np.where((answers == 1).any(0), 1, answers.sum(0))


def blank_answers(passage: Passage) -> tuple[Answers, Answers]:
    """The marks and quotes of a text about which nothing is known."""
    count = len(passage.words)
    marks, quotes = (np.full((count, len(kind)), UNKNOWN, np.float32) for kind in (Mark, Quote))
    return marks, quotes


def words_under(passage: Passage, characters: Span) -> list[int]:
    """The words that a span of characters touches, without punctuation at either end."""
    first, last = characters
    under = [at for at, (start, end) in enumerate(passage.places) if start < last and first < end]
    spoken = [at for at in under if is_word(passage.words[at])]
    return list(range(spoken[0], spoken[-1] + 1)) if spoken else []


def occurrences(passage: Passage, phrase: str) -> list[list[int]]:
    """The words under each occurrence of a phrase."""
    return matches(passage, re.escape(phrase.strip(" .,;:!?")))


def matches(passage: Passage, pattern: str) -> list[list[int]]:
    """The words under each match of a pattern, in whole words and any case."""
    found = re.finditer(rf"(?<!\w)(?:{pattern})(?!\w)", passage.text, re.IGNORECASE)
    return [words for match in found if (words := words_under(passage, match.span()))]


def first_within(found: Iterable[list[int]], span: list[int]) -> list[int]:
    """The first of some runs of words that starts inside a span, or no words."""
    return next((words for words in found if words[0] in span), [])
