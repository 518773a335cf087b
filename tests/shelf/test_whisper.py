"""The converted model's words are tested with the speech that it transcribes."""

import numpy as np
import pytest

from vestige.models.conversion.whisper import mel_filters


def test_the_mel_filters_are_those_that_whisper_was_trained_with():
    filters = mel_filters(80)
    assert (filters.shape, filters.dtype) == ((80, 201), np.float32)
    # Read from models/for-tests-ggml-base.bin in whisper.cpp.
    peaks = {(0, 1): 0.024862595, (40, 43): 0.014735566, (79, 192): 0.0031647119}
    for (row, column), peak in peaks.items():
        assert filters[row].argmax() == column
        assert filters[row, column] == pytest.approx(peak, abs=1e-8)
    assert filters.sum() == pytest.approx(1.9990242, abs=1e-6)
