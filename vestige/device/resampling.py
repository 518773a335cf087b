"""Sound at any rate as Vestige's PCM, for a phone, which has no FFmpeg to do it."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from vestige.core.audio import SAMPLE_RATE

Samples = NDArray[np.float32]  # of one channel, from -1 to 1

LOBES = 16  # of the sinc, on each side
PASSED = 0.95  # of the band that Vestige's rate can hold


def resampled(blocks: Iterable[Samples], rate: int) -> Iterator[bytes]:
    """Convert mono samples at any rate to blocks of PCM.

    A polyphase filter: each new sample is a windowed sinc over the old ones around it.
    """
    common = math.gcd(rate, SAMPLE_RATE)
    phases, step = SAMPLE_RATE // common, rate // common
    band = PASSED * SAMPLE_RATE / rate if rate > SAMPLE_RATE else 1
    reach = math.ceil(LOBES / band)
    distances = np.arange(-reach, reach + 1) - np.arange(phases)[:, None] / phases
    filters = np.sinc(band * distances) * np.cos(np.pi / 2 * distances / (reach + 1)) ** 2
    filters = (32768 * filters / filters.sum(axis=1, keepdims=True)).astype(np.float32)
    held = silence = np.zeros(reach, np.float32)
    position = 0  # of the next new sample, in phases
    for block in chain(blocks, [silence]):
        held = np.concatenate([held, block])
        if len(places := np.arange(position, (len(held) - 2 * reach) * phases, step)):
            around = sliding_window_view(held, 2 * reach + 1)[places // phases]
            new = np.einsum("ij,ij->i", around, filters[places % phases])
            yield new.round().clip(-32768, 32767).astype("<i2").tobytes()
            used, position = divmod(int(places[-1]) + step, phases)
            held = held[used:]
