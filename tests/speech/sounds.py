"""Sounds to test with, as floats between -1 and 1 at Vestige's rate."""

from pathlib import Path

import numpy as np

from vestige.core.audio import SAMPLE_RATE
from vestige.device.audio_files import decode

HERE = Path(__file__).parent
STANDUP = HERE / "standup.ogg"
STANDUP_TEXT = (
    "Standup ran long again, and by eleven I was completely flattened. I never got to lunch. "
    "I'll send Priya the outline tomorrow morning."
)


def pcm(*sounds):
    return np.round(np.concatenate(sounds) * 32767).astype("<i2").tobytes()


def floats(data):
    return np.frombuffer(data, "<i2") / 32767


def recorded(path):
    return floats(b"".join(decode(path)))


def clock(seconds):
    return np.arange(round(seconds * SAMPLE_RATE)) / SAMPLE_RATE


def silence(seconds):
    return 0 * clock(seconds)


def tone(seconds, hertz=440, peak=0.3):
    return peak * np.sin(2 * np.pi * hertz * clock(seconds))


def pitch(sound, rate=SAMPLE_RATE):
    return np.abs(np.fft.rfft(sound)).argmax() * rate / len(sound)


def hiss(seconds, level=0.01):
    return np.random.default_rng(0).normal(0, level, len(clock(seconds)))


def fan(seconds, level=0.05):
    rumble = np.convolve(hiss(seconds), np.hanning(24), "same")
    return level * rumble / rumble.std()


def hum(seconds):
    return sum(tone(seconds, 50 * harmonic, 0.1 / harmonic) for harmonic in range(1, 12))


def clicks(seconds):
    return np.where(clock(seconds) % 0.37 < 0.004, hiss(seconds, 0.2), 0)


def beeps(seconds):
    return np.where(clock(seconds) % 0.8 < 0.3, tone(seconds, 1000), 0)


def breath():
    return np.concatenate([silence(1), fan(0.7) * np.hanning(len(clock(0.7))), silence(1)])


def melody():
    def pluck(step):
        hertz = 220 * 2 ** (step / 12)
        return sum(tone(0.4, hertz * k, 0.2 / k) for k in range(1, 8)) * np.exp(-7 * clock(0.4))

    return np.concatenate([pluck(step) for step in (0, 4, 7, 12, 9, 5, 2, 7, 11, 4, 0, 7)])


def babble(seconds, seed=0):
    """Syllables with no pause between them. No stretch of it is like any other."""
    chance = np.random.default_rng(seed)
    swell = 0.1 + np.sin(np.pi * 4 * clock(seconds)) ** 2
    return swell * chance.uniform(-0.3, 0.3, len(swell))


def blocks(data, size=1600):
    return [data[start : start + size] for start in range(0, len(data), size)]
