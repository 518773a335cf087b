"""Records the clips of a clips.toml under bench/clips. Needs piper-tts, SoX and the Piper voices.

python -m bench.make_clips FOLDER_OF_VOICES FOLDER_OF_CLIPS
"""

import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
from piper import PiperVoice

PAUSE_SECONDS = (0.15, 0.6)  # between sentences
SECONDS = 15  # a shorter take waits before it speaks


def record(voice: PiperVoice, text: str, snr: float | None, seconds: int, path: Path) -> None:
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
    speech = np.pad(speech, (max(0, seconds * rate - len(speech)), 0))
    if snr is not None:
        white = np.fft.rfft(chance.normal(size=len(speech)))
        hertz = np.fft.rfftfreq(len(speech), 1 / rate)
        pink = np.fft.irfft(white / np.sqrt(np.maximum(hertz, 50)), len(speech))
        speech += pink * level / pink.std() / 10 ** (snr / 20)
    command = ["sox", "-t", "f64", "-r", str(rate), "-c", "1", "-", "-r", "16000", "-C", "0", path]
    subprocess.run(command, input=speech.tobytes(), check=True)


def record_all(voices: Path, folder: Path) -> None:
    """Record each clip that a folder's clips.toml lists. Clips of names are no longer than said."""
    clips = tomllib.loads((folder / "clips.toml").read_text(encoding="utf-8"))
    sounds = clips.pop("sounds", {})
    for name, clip in clips.items():
        text = clip["text"]
        for word, phonemes in sounds.items():
            text = text.replace(word, f"[[ {phonemes} ]]")
        speaker = PiperVoice.load(voices / f"{clip['voice']}.onnx")
        record(speaker, text, clip.get("snr"), 0 if sounds else SECONDS, folder / f"{name}.ogg")


if __name__ == "__main__":
    record_all(Path(sys.argv[1]), Path(sys.argv[2]))
