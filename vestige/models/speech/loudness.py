"""Where a recording holds sound and where it pauses, judged against its own background.

Nothing here compares with a fixed level, so a whisper and a shout are treated alike, and a fan, a
hum or a held tone is background however loud it is.
"""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from vestige.core.audio import SAMPLE_RATE

Powers = NDArray[np.float32]  # one row for each frame, one column for each band
Flags = NDArray[np.bool_]  # one for each frame

FRAMES_PER_SECOND = 50
FRAME_SAMPLES = SAMPLE_RATE // FRAMES_PER_SECOND

_BAND_EDGES_HZ = np.array([200, 800, 1600, 3000, 6000])
_WINDOW = np.hanning(FRAME_SAMPLES).astype(np.float32)
_DITHER = 2 * float(np.square(_WINDOW).sum())  # the power in one bin of the last bit or two
_SMOOTHING = 2  # frames either side
_NEIGHBOURHOOD = 40  # frames either side: speech always dips within this reach
_ABOVE_BACKGROUND = 10 ** (7.5 / 10)
_BELOW_VOICE = 10 ** (-28 / 10)
_LEAST_PEAK = 0.25
_PITCH_PERIODS = slice(SAMPLE_RATE // 400, SAMPLE_RATE // 70)  # in samples
_PERIODIC = 0.4  # how like itself a voice is, one period later


def samples_of(pcm: bytes) -> NDArray[np.float32]:
    """Convert PCM to floats from -1 to 1, amplified if they are faint."""
    samples = np.frombuffer(pcm, "<i2") / 2**15
    peak = float(np.abs(samples).max())
    gain = _LEAST_PEAK / peak if 0 < peak < _LEAST_PEAK else 1
    return np.asarray(samples * gain, np.float32)


def band_powers(pcm: bytes) -> Powers:
    """Return each frame's power in the frequency bands that carry speech."""
    frames = np.frombuffer(pcm, "<i2").reshape(-1, FRAME_SAMPLES)
    spectrum = np.abs(np.fft.rfft(frames * _WINDOW)) ** 2 + _DITHER
    edges = _BAND_EDGES_HZ // FRAMES_PER_SECOND
    return np.add.reduceat(spectrum, edges, axis=1)[:, :-1].astype(np.float32)


def sounding(powers: Powers) -> Flags:
    """Flag the frames in which some band stands out from the quietest moment nearby."""
    smooth = _smooth(powers)
    background = _around(smooth, _NEIGHBOURHOOD).min(axis=-1)
    return np.asarray((smooth > background * _ABOVE_BACKGROUND).any(axis=1))


def hushed(powers: Powers) -> Flags:
    """Flag the frames that are far below the voice nearby: a breath, an echo, or nothing."""
    level = loudness(powers)
    return np.asarray(level < _around(level, _NEIGHBOURHOOD).max(axis=-1) * _BELOW_VOICE)


def voiced(pcm: bytes) -> Flags:
    """Flag the frames that stand out and have a pitch: vowels, but no breath, clatter or hum."""
    powers = band_powers(pcm)
    samples = np.pad(np.frombuffer(pcm, "<i2").astype(np.float32), FRAME_SAMPLES // 2)
    windows = sliding_window_view(samples, 2 * FRAME_SAMPLES)[::FRAME_SAMPLES]
    spectrum = np.abs(np.fft.rfft(windows, 3 * FRAME_SAMPLES)) ** 2
    spectrum[:, : 3 * _BAND_EDGES_HZ[0] // FRAMES_PER_SECOND] = 0  # a rumble is like itself too
    likeness = np.fft.irfft(spectrum)
    periodic = likeness[:, _PITCH_PERIODS].max(axis=1) > _PERIODIC * likeness[:, 0]
    return np.asarray(periodic & sounding(powers) & ~hushed(powers))


def loudness(powers: Powers) -> NDArray[np.float32]:
    """Return each frame's total power, smoothed over its neighbours."""
    return np.asarray(_smooth(powers).sum(axis=1))


def near(flags: Flags, reach: int) -> Flags:
    """Flag the frames within `reach` of a flagged one."""
    return np.asarray(_around(flags, reach).any(axis=-1))


def runs(flags: Flags) -> list[range]:
    """Return each unbroken range of flagged frames."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return [range(start, stop) for start, stop in edges.reshape(-1, 2)]


def _smooth(powers: Powers) -> Powers:
    """Return the moving average of the powers."""
    return np.asarray(_around(powers, _SMOOTHING).mean(axis=-1))


def _around(values: NDArray[Any], reach: int) -> NDArray[Any]:
    """Each frame's neighbours, along a new last axis."""
    padding = [(reach, reach)] + [(0, 0)] * (values.ndim - 1)
    return sliding_window_view(np.pad(values, padding, "symmetric"), 2 * reach + 1, axis=0)
