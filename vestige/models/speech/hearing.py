"""Deciding what was said in one phrase: which of Whisper's guesses to believe, if any."""

import re
import threading
import zlib

import numpy as np

from vestige.core.words import words
from vestige.models.speech.whisper import Guess, Samples, Whisper

# How Whisper writes sounds: [BLANK_AUDIO], (wind blowing), *sigh*, ♪ la la ♪, and >> for a speaker.
_SOUNDS = re.compile(r"\[[^\]]*\]?|\([^)]*\)?|\*[^*]*\*|[♪♫][^♪♫]*[♪♫]?|>>")
_FOREIGN = re.compile(r"[\[(][^\])]*(speak|speech|language)", re.IGNORECASE)
_NOISE_LANGUAGE = "nn"  # what Whisper names when it hears no language at all

_SURE = 0.62
_BELIEVABLE = 0.4
_UNBELIEVABLE = 0.25
_FEW_WORDS = 3
_LOOP_COMPRESSION = 2.4  # prose doesn't compress this well
_LEAST_PEAK = 0.25


def hear(whisper: Whisper, pcm: bytes, context: str, anyway: bool, stop: threading.Event) -> str:
    """The words in a phrase that follows `context`, or "" if it is only sound."""
    samples = _samples(pcm)
    if not samples.any():
        return ""
    guess = whisper.guess(samples, stop, context=context, words_only=anyway)
    if _doubtful(guess) and (foreign := _in_its_own_language(whisper, samples, guess, stop)):
        return _spoken(foreign)
    if _loops(guess) or (context and _doubtful(guess)):
        guess = whisper.guess(samples, stop, words_only=anyway, careful=True)
    return _spoken(guess) if anyway or _believable(guess) else ""


def _samples(pcm: bytes) -> Samples:
    samples = np.frombuffer(pcm, "<i2").astype(np.float32) / 2**15
    peak = float(np.abs(samples).max())
    return samples * np.float32(_LEAST_PEAK / peak) if 0 < peak < _LEAST_PEAK else samples


def _in_its_own_language(
    whisper: Whisper, samples: Samples, english: Guess, stop: threading.Event
) -> Guess | None:
    """Told that foreign speech is English, Whisper translates it loosely and is unsure of it."""
    language = whisper.language(samples, stop)
    if language in ("en", _NOISE_LANGUAGE):
        return None
    guess = whisper.guess(samples, stop, language=language)
    to_beat = english.confidence if _spoken(english) else 0
    return guess if guess.confidence > max(to_beat, _BELIEVABLE) and not _loops(guess) else None


def _spoken(guess: Guess) -> str:
    text = " ".join(_SOUNDS.sub(" ", guess.text).split()).lstrip(".,…- ")
    return text if any(map(str.isalnum, text)) else ""


def _doubtful(guess: Guess) -> bool:
    return bool(_FOREIGN.search(guess.text) or (_spoken(guess) and guess.confidence < _SURE))


def _loops(guess: Guess) -> bool:
    text = _spoken(guess).encode()
    return bool(text) and (guess.runaway or len(text) > _LOOP_COMPRESSION * len(zlib.compress(text)))


def _believable(guess: Guess) -> bool:
    """What Whisper invents for a noise is short and unsure, or never ends."""
    few = len(words(_spoken(guess))) <= _FEW_WORDS
    return not guess.runaway and guess.confidence >= (_BELIEVABLE if few else _UNBELIEVABLE)
