"""The normaliser behind phrases: a text as sentences, and each of those as words.

A change to what it gives is a change of VERSION. No shape is stored, so every count is made with
one version throughout; the number lets whoever keeps counts tell which can be compared.
"""

import re
from collections.abc import Sequence

from vestige.features.counts.rules.drain import Sentence

VERSION = 1
NUMBER = "0"

# Thai, Lao, Burmese, Khmer, kana and Han put no spaces between words, so each character is one.
# Compiling so wide a class takes milliseconds, which no start of the engine should pay.
_UNSPACED = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]"
_END = re.compile(
    r"""[.!?…。！？؟।](?:(?<=[。！？])|(?=["”')]?(?:\s|$))"""
    r"(?<!\b[MmDd]r\.)(?<!\b[Mm]rs\.)(?<!\b[ap]\.m\.))"
)
_MARK = re.compile(
    r"""[-'.!?…,;:"“”‘„«»()\[\]{}<>*_|/\\—–，、；：「」（）¿¡،]"""
    r"(?!(?<=\w[-'])\w|(?<=\d[.,:])\d)"  # but for those inside a word or a number
)
NUMBERS = re.compile("[0-9][0-9.,:]*")


def as_written(text: str) -> list[Sentence]:
    """Split a text into sentences of words as they were written, without punctuation."""
    return _split(_lines(text))


def normalised(text: str) -> list[Sentence]:
    """Split a text into sentences of lower-case words, without apostrophes, all numbers alike."""
    return _split(NUMBERS.sub(NUMBER, _lines(text).lower().replace("'", "")))


def vocabulary(text: str) -> set[str]:
    """Return the set of a text's words, in lower case."""
    return set(_lines(text).lower().replace("'", "").split())


def joined(words: Sequence[str]) -> str:
    """Join words with spaces, except between characters of a script that uses none."""
    line = " ".join(words)
    return line if line.isascii() else re.sub(f"(?<={_UNSPACED}) (?={_UNSPACED})", "", line)


def _lines(text: str) -> str:
    """Return a text with each sentence on its own line, and no punctuation."""
    lines = _MARK.sub(" ", _END.sub("\n", text.replace("’", "'")))
    return lines if lines.isascii() else re.sub(_UNSPACED, r" \g<0> ", lines)


def _split(lines: str) -> list[Sentence]:
    """Split each line that isn't empty into its words."""
    return [tuple(words) for line in lines.splitlines() if (words := line.split())]
