"""What one pass of Whisper gives: timed segments of words, and how sure it was of each."""

import math
from collections.abc import Iterable
from statistics import fmean

from msgspec import Struct


class Word(Struct, frozen=True):
    """A word as Whisper wrote it, with its punctuation."""

    text: str
    log_probs: tuple[float, ...] = ()  # of each of its tokens

    @property
    def probability(self) -> float:
        """How likely Whisper found this spelling."""
        return math.exp(sum(self.log_probs))


class HeardSegment(Struct, frozen=True):
    """About a sentence. Its times are in seconds, and may be a second out."""

    start: float
    end: float
    words: tuple[Word, ...]

    @property
    def text(self) -> str:
        """Its words, with spaces between them."""
        return text_of(self.words)

    @property
    def confidence(self) -> float:
        """The geometric mean of its tokens' probabilities."""
        return _confidence(self.words)


class Guess(Struct, frozen=True):
    """The result of one pass of Whisper."""

    segments: tuple[HeardSegment, ...]
    runaway: bool = False  # it went on for longer than anyone could speak in the time
    language: str = "en"

    @property
    def words(self) -> list[Word]:
        """The words of all its segments."""
        return [word for segment in self.segments for word in segment.words]

    @property
    def text(self) -> str:
        """Its words, with spaces between them."""
        return text_of(self.words)

    @property
    def confidence(self) -> float:
        """The geometric mean of its tokens' probabilities."""
        return _confidence(self.words)


class Hearing(Struct, frozen=True):
    """The words of a phrase that were believed."""

    words: tuple[Word, ...] = ()
    missed: bool = False  # some of its speech gave no words

    @property
    def text(self) -> str:
        """Its words, with spaces between them."""
        return text_of(self.words).lstrip(".,…- ").replace("... ...", "... ")

    @property
    def confidence(self) -> float:
        """The geometric mean of its tokens' probabilities."""
        return _confidence(self.words)

    @property
    def worth(self) -> float:
        """How many of its words Whisper expects to be right."""
        return sum(word.probability for word in self.words)


def text_of(words: Iterable[Word]) -> str:
    """Join words into a text."""
    return " ".join(word.text for word in words)


def _confidence(words: Iterable[Word]) -> float:
    """Return the geometric mean probability of the words' tokens, or 0 for none."""
    log_probs = [each for word in words for each in word.log_probs]
    return math.exp(fmean(log_probs)) if log_probs else 0.0
