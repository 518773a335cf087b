"""Literal's view of a word: hashed n-grams of its letters and of its nearest neighbours."""

from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

BUCKETS = 1 << 16  # bucket 0 is padding, and its vector is zero
_SPELLING = 14  # n-grams of letters kept for a word


def ngrams(words: Sequence[str]) -> NDArray[np.int64]:
    """A row of buckets for each word."""
    plain = ["^", "^", *(word.lower().replace("'", "") for word in words), "$", "$"]
    rows = []
    for at, word in enumerate(words):
        far_left, left, own, right, far_right = plain[at : at + 5]
        context = (
            f"-2 {far_left}",
            f"-1 {left}",
            f"+1 {right}",
            f"+2 {far_right}",
            f"pair {left} {own}",
            f"skip {far_left} {own}",
            f"shape {word.istitle()} {word[0].isdigit()} {left[:1].isalnum()}",
        )
        rows.append((*map(_bucket, context), *_spelling(own)))
    return np.array(rows, dtype=np.int64)


@lru_cache(maxsize=1 << 14)
def _spelling(word: str) -> tuple[int, ...]:
    edged = f"<{word}>"
    grams = [f"word {word}", f"stem {word[:5]}", edged[:4], edged[-3:], edged[-4:]]
    grams += [edged[at : at + 4] for at in range(len(edged) - 4)]
    return (*map(_bucket, grams), *[0] * _SPELLING)[:_SPELLING]


def _bucket(gram: str) -> int:
    return 1 + crc32(gram.encode(errors="replace")) % (BUCKETS - 1)
