"""Literal's view of a word: hashed n-grams of its letters, mixed with those of nearby words."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from types import ModuleType
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from vestige.models.compact.heads import Array, layer

REACHES = (1, 2, 4)  # how far each layer looks to either side, in words
BUCKETS = 1 << 16  # bucket 0 is padding, and its vector is zero
_SPELLING = 11  # n-grams of letters kept for a word


def ngrams(words: Sequence[str]) -> NDArray[np.int64]:
    """Return a row of hash buckets for each word: for its spelling, shape and the two before it."""
    plain = ["^", "^", *(word.lower().replace("'", "") for word in words)]
    rows = []
    for at, word in enumerate(words):
        far_left, left, own = plain[at : at + 3]
        context = (
            f"pair {left} {own}",
            f"skip {far_left} {own}",
            f"shape {word.istitle()} {word[0].isdigit()} {left[:1].isalnum()}",
        )
        rows.append((*map(_bucket, context), *_spelling(own)))
    return np.array(rows, dtype=np.int64)


def in_context(xp: ModuleType, head: Mapping[str, Array], bags: Array, real: Array) -> Array:
    """Mixes each word's summed n-grams with its neighbours', for a batch in numpy or torch."""
    words = layer(head, "widen", bags) * real[..., None]
    for reach in REACHES:
        edge = xp.concat([words[:, :1] * 0] * reach, 1)
        padded = xp.concat([edge, words, edge], 1)
        window = xp.concat([padded[:, : -2 * reach], words, padded[:, 2 * reach :]], -1)
        change = layer(head, f"mix{reach}", layer(head, f"reach{reach}", window).clip(0))
        words = (words + change) * real[..., None]
    return words


@lru_cache(maxsize=1 << 14)
def _spelling(word: str) -> tuple[int, ...]:
    """Return the hash buckets of a word and its pieces, padded to a fixed number."""
    edged = f"<{word}>"
    grams = [f"word {word}", f"stem {word[:5]}", edged[:4], edged[-3:], edged[-4:]]
    grams += [edged[at : at + 4] for at in range(len(edged) - 4)]
    return (*map(_bucket, grams), *[0] * _SPELLING)[:_SPELLING]


def _bucket(gram: str) -> int:
    """Hash an n-gram to a bucket. Bucket 0 is left for padding."""
    return 1 + crc32(gram.encode(errors="replace")) % (BUCKETS - 1)
