"""Joining what was heard in each phrase into one text. Pure."""

import re

from vestige.core.words import words

_CONTEXT_WORDS = 12
_MOST_WORDS_PER_SECOND = 6
_CLOSING = re.compile(r"(\.+|…)$")


class Transcript:
    def __init__(self) -> None:
        self._words: list[str] = []
        self._words_per_second = 0.0

    def __str__(self) -> str:
        text = " ".join(self._words)
        return _closed(text[:1].upper() + text[1:])

    def context(self) -> str:
        """The last few words, without the full stop that Whisper puts wherever its audio ends."""
        return _CLOSING.sub("", " ".join(self._words[-_CONTEXT_WORDS:]))

    def add(self, text: str, seconds: float, repeated: float = 0.0) -> None:
        """Append a phrase of `seconds`, whose first `repeated` seconds ended the last one too."""
        fresh = text.split()
        if repeated and (seam := self._seam(fresh, repeated)):
            back, forward = seam
            del self._words[-back:]
            fresh = fresh[forward:]
        elif fresh and self._words:  # the new phrase's first letter says if the sentence goes on
            last = self._words[-1]
            self._words[-1] = _CLOSING.sub(",", last) if fresh[0][0].islower() else _closed(last)
        self._words += fresh
        self._words_per_second = len(text.split()) / seconds

    def _seam(self, fresh: list[str], repeated: float) -> tuple[int, int] | None:
        """Where one word is in both phrases: counted back from our end, and on from their start.

        The words at a phrase's edge may be clipped, so the seam is in the middle of those that
        agree. Where speech repeats itself, the speaker's pace says how many words are shared.
        """
        expected = self._words_per_second * repeated
        most = min(len(self._words), round(_MOST_WORDS_PER_SECOND * repeated))
        best, seam = 0.0, None
        for shared in range(1, most + 1):
            pairs = enumerate(zip(self._words[-shared:], fresh, strict=False))
            agreeing = [place for place, (ours, theirs) in pairs if words(ours) == words(theirs)]
            score = min(len(agreeing), expected) / (1 + abs(shared - expected) / 8)
            if score > best:
                middle = agreeing[len(agreeing) // 2]
                best, seam = score, (shared - middle, middle)
        return seam


def _closed(text: str) -> str:
    return text + "." if text[-1:].isalnum() else text
