"""The grammar: an answer is a form, and the model only ever fills in its blanks."""

import re
from bisect import bisect_left
from collections.abc import Generator, Iterable, Iterator
from itertools import takewhile
from typing import Generic, TypeVar

import numpy as np

from vestige.models.generative.context import Logits
from vestige.models.generative.vocabulary import LINE_END, Vocabulary

T = TypeVar("T")


class OneOf:
    """A blank that takes one of a fixed set of strings. None may be the start of another."""

    ending = LINE_END  # what it counts as when the model would end its turn

    def __init__(self, endings: Iterable[str]) -> None:
        self._endings = sorted({ending.encode() for ending in endings})

    def allows(self, written: bytes) -> bool:
        """Whether `written` is the start of some option."""
        return bool(self._matching(written))

    def forced(self, written: bytes) -> bytes:
        """Return the bytes that every remaining option continues with.

        A last space is left off, since it belongs to the token of the next word.
        """
        left = self._matching(written)
        pairs = zip(self._endings[left[0]], self._endings[left[-1]], strict=False)
        shared = bytes(byte for byte, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
        return shared[len(written) :].removesuffix(b" ")

    def filled_by(self, written: bytes) -> bool:
        """Whether `written` is a whole option."""
        return self._endings[self._matching(written)[0]] == written

    def candidates(self, written: bytes, vocabulary: Vocabulary, logits: Logits) -> Iterable[int]:
        """Return the tokens that might continue an option, the likeliest first."""
        rests = {self._endings[index][len(written) :][:16] for index in self._matching(written)}
        pieces = {piece for rest in rests for piece in vocabulary.starts_of(rest)}
        tokens = [*map(vocabulary.by_piece.__getitem__, sorted(pieces)), *vocabulary.ends]
        return sorted(tokens, key=lambda token: -logits[token])

    def _matching(self, written: bytes) -> range:
        """Return the indices of the options that start with `written`."""
        # No letter in UTF-8 holds the byte 0xff.
        return range(
            bisect_left(self._endings, written), bisect_left(self._endings, written + b"\xff")
        )


class Prose:
    """A blank for free text that matches `start`, up to `ending` or past `most` characters."""

    def __init__(self, most: int, start: bytes = rb"[^\n]+", ending: bytes = LINE_END) -> None:
        self.ending = ending
        self._most, self._start = most, re.compile(rb"(?:%s)\n*" % start)

    def allows(self, written: bytes) -> bool:
        """Whether the text so far matches the blank's pattern."""
        return self._start.fullmatch(written) is not None

    def forced(self, written: bytes) -> bytes:
        """Return nothing, since free text forces no bytes."""
        return b""

    def filled_by(self, written: bytes) -> bool:
        """Whether the text has reached its ending, or its length limit."""
        return self.ending in written.lower() or len(written.decode(errors="replace")) > self._most

    def candidates(self, written: bytes, vocabulary: Vocabulary, logits: Logits) -> Iterator[int]:
        """Yield every token, the likeliest first."""
        for count in (min(256, len(logits)), len(logits)):  # sorting them all is a last resort
            best = np.argpartition(logits, -count)[-count:]
            yield from map(int, best[np.argsort(-logits[best])])


Blank = OneOf | Prose
# Yields the words that lead to each blank, and the blank. It is sent what was written there.
Form = Generator[tuple[str, Blank], str, T]


class FormFiller(Generic[T]):
    """Steers decoding through a form's blanks. Only a real choice costs a look at the logits."""

    def __init__(self, form: Form[T], vocabulary: Vocabulary) -> None:
        self._form, self._vocabulary = form, vocabulary
        self._written = b""
        self.answer: T
        lead, self._blank = next(form)
        self.opening = self._with_forced([], lead.encode())

    def step(self, logits: Logits) -> list[int]:
        """Return the likeliest token that the blank allows, and any that the form forces after it.

        Once the form is full, return no tokens and set `answer`.
        """
        token = int(logits.argmax())
        if not self._fits(token):  # the grammar is checked after sampling, since it mostly passes
            token = next(
                filter(self._fits, self._blank.candidates(self._written, self._vocabulary, logits))
            )
        self._written += self._piece(token)
        if token in self._vocabulary.ends:  # it is fed the ending, since blanks may be to come
            return self._with_forced([], self._blank.ending)
        return self._with_forced([token], b"")

    def _piece(self, token: int) -> bytes:
        """Return the bytes that a token would write in the current blank."""
        vocabulary = self._vocabulary
        return self._blank.ending if token in vocabulary.ends else vocabulary.pieces[token]

    def _fits(self, token: int) -> bool:
        """Whether the current blank allows this token next."""
        piece = self._piece(token)
        return bool(piece) and self._blank.allows(self._written + piece)

    def _with_forced(self, tokens: list[int], forced: bytes) -> list[int]:
        """Return `tokens` and those that the form dictates, up to the model's next real choice.

        It moves on through filled blanks. If that ends the form, set `answer` and return no tokens.
        """
        while True:
            rest = self._blank.forced(self._written)
            forced, self._written = forced + rest, self._written + rest
            if not self._blank.filled_by(self._written):
                return tokens + self._vocabulary.tokenize_bytes(forced)
            try:
                lead, self._blank = self._form.send(self._written.decode(errors="ignore"))
            except StopIteration as full:
                self.answer = full.value
                return []
            forced, self._written = forced + lead.encode(), b""
