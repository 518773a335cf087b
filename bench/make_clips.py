"""Records the clips of bench/clips/clips.toml. Needs piper-tts, SoX and the Piper voices.

python -m bench.make_clips FOLDER_OF_VOICES
"""

import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
from piper import PiperVoice

CLIPS = Path(__file__).parent / "clips"
PAUSE_SECONDS = (0.15, 0.6)  # between sentences
SECONDS = 15  # a shorter clip waits before it speaks


def record(voice: PiperVoice, text: str, snr: float | None, path: Path) -> None:
    """Synthesise a text as speech, with pauses and any noise, and save the clip."""
    rate, chance = voice.config.sample_rate, np.random.default_rng(len(text))
    parts = []
    for sentence in voice.synthesize(text):
        parts += [
            np.zeros(round(rate * chance.uniform(*PAUSE_SECONDS))),
            sentence.audio_float_array,
        ]
    speech = np.concatenate(parts) / 2
    speech = speech[: np.flatnonzero(np.abs(speech) > 0.005)[-1]]  # it ends on its last word
    level = speech.std()
    speech = np.pad(speech, (max(0, SECONDS * rate - len(speech)), 0))
    if snr is not None:
        white = np.fft.rfft(chance.normal(size=len(speech)))
        hertz = np.fft.rfftfreq(len(speech), 1 / rate)
        pink = np.fft.irfft(white / np.sqrt(np.maximum(hertz, 50)), len(speech))
        speech += pink * level / pink.std() / 10 ** (snr / 20)
    command = ["sox", "-t", "f64", "-r", str(rate), "-c", "1", "-", "-r", "16000", "-C", "0", path]
    subprocess.run(command, input=speech.tobytes(), check=True)


if __name__ == "__main__":
    for name, clip in tomllib.loads((CLIPS / "clips.toml").read_text()).items():
        speaker = PiperVoice.load(Path(sys.argv[1]) / f"{clip['voice']}.onnx")
        record(speaker, clip["text"], clip.get("snr"), CLIPS / f"{name}.ogg")
