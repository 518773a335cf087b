"""Search by meaning: unit vectors, kept at a byte a dimension, and the nearest of them."""

from collections.abc import Sequence, Set

import numpy as np
from numpy.typing import NDArray

NEAR = 0.27  # the cosine under which a match is no better than a stranger
_SCALE = 400  # no dimension of a unit vector this wide gets near 127 / 400
_ROWS_AT_ONCE = 1024


def pack_vector(vector: NDArray[np.float32]) -> bytes:
    """Normalise a vector, and pack it at one byte to a dimension."""
    scaled = vector * (_SCALE / (np.linalg.norm(vector) or 1))
    return bytes(scaled.round().clip(-127, 127).astype(np.int8))


def nearest(query: bytes, parts: Sequence[tuple[int, bytes]], alike: Set[int]) -> list[int]:
    """Return the entries with a passage at least `NEAR` the query in meaning, closest first.

    `parts` pairs an entry's number with a passage's packed vector. The entries in `alike`, which
    have the query's label, get `NEAR` added to their cosine: a vector knows that "teeth" is near
    "dentist", but not that "no energy" is near "wiped".
    """
    sought = np.frombuffer(query, np.int8).astype(np.float32) / _SCALE**2
    near: list[tuple[float, int]] = []
    for start in range(0, len(parts), _ROWS_AT_ONCE):
        entries, vectors = zip(*parts[start : start + _ROWS_AT_ONCE], strict=True)
        matrix = np.frombuffer(b"".join(vectors), np.int8).reshape(len(entries), -1)
        cosines = matrix.astype(np.float32) @ sought
        if alike:
            cosines += NEAR * np.array([entry in alike for entry in entries])
        near += [(float(cosines[row]), entries[row]) for row in np.flatnonzero(cosines >= NEAR)]
    return list(dict.fromkeys(entry for _, entry in sorted(near, reverse=True)))
