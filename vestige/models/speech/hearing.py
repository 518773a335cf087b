"""Deciding what was said in one phrase: which of Whisper's guesses to believe, if any."""

import re
import threading

from vestige.core.words import words
from vestige.models.speech.loudness import samples_of
from vestige.models.speech.whisper import Guess, Samples, Whisper

# How Whisper writes sounds: [BLANK_AUDIO], (wind blowing), *sigh*, ♪ la la ♪, and >> for a speaker.
_SOUNDS = re.compile(r"\[[^\]]*\]?|\([^)]*\)?|\*[^*]*\*|[♪♫][^♪♫]*[♪♫]?|>>")
_FOREIGN = re.compile(r"[\[(][^\])]*(speak|speech|language)", re.IGNORECASE)
_NOISE_LANGUAGE = "nn"  # what Whisper names when it hears no language at all

_REPEAT = re.compile(r"(\b\w.{11,200}?)(?:\W+\1)+", re.IGNORECASE)
# What Whisper, having learnt from subtitles, says of a noise that it can't name.
_STOCK = re.compile(r"(you|so|the|bye|okay|thank you( very much)?|thanks?( you)? for watching)")

_SURE = 0.62
_PLAUSIBLE = 0.4
_UNBELIEVABLE = 0.25
_FEW_WORDS = 8


def hear(whisper: Whisper, pcm: bytes, context: str, anyway: bool, stop: threading.Event) -> str:
    """Transcribe one phrase that follows `context`, or return "" if it is only noise.

    `anyway` forbids Whisper to call it a sound, and takes all but its wildest guesses.
    """
    samples = samples_of(pcm)
    if not samples.any():
        return ""
    guess = whisper.guess(samples, stop, context=context, words_only=anyway)
    if _doubtful(guess) and (foreign := _in_its_own_language(whisper, samples, guess, stop)):
        return _spoken(foreign)
    if _loops(guess) or (context and (guess.confidence < _PLAUSIBLE or not _spoken(guess))):
        guess = whisper.guess(samples, stop, words_only=anyway, careful=True)
    believed = guess.confidence >= _UNBELIEVABLE if anyway else _believable(guess)
    return _spoken(guess) if believed else ""


def _in_its_own_language(
    whisper: Whisper, samples: Samples, english: Guess, stop: threading.Event
) -> Guess | None:
    """Transcribe again in the detected language, and return that if it beats the English guess.

    Told that foreign speech is English, Whisper translates it loosely and is unsure of it.
    """
    language = whisper.language(samples, stop)
    if language in ("en", _NOISE_LANGUAGE):
        return None
    guess = whisper.guess(samples, stop, language=language)
    to_beat = english.confidence if _spoken(english) else 0
    return guess if guess.confidence > max(to_beat, _PLAUSIBLE) and not _loops(guess) else None


def _spoken(guess: Guess) -> str:
    """Return a guess's words, without Whisper's notes of sounds or its runaway repeats."""
    text = " ".join(_SOUNDS.sub(" ", guess.text).split()).lstrip(".,…- ")
    if guess.runaway:
        text = _REPEAT.sub(r"\1", text)
    return text if any(map(str.isalnum, text)) else ""


def _doubtful(guess: Guess) -> bool:
    """Whether a guess is unsure enough that the speech may not be English."""
    return bool(_FOREIGN.search(guess.text) or (_spoken(guess) and guess.confidence < _SURE))


def _loops(guess: Guess) -> bool:
    """Whether a guess repeats itself, or ran on too long.

    People repeat themselves too, so this is grounds for a second look and no more.
    """
    text = _spoken(guess)
    return bool(text and (guess.runaway or _REPEAT.search(text)))


def _believable(guess: Guess) -> bool:
    """Whether a guess is likely to be real speech.

    What Whisper invents for a noise is a stock phrase, a wild guess or a few words for ever.
    """
    heard = words(_spoken(guess))
    if guess.runaway and len(set(heard)) <= _FEW_WORDS:
        return False
    if len(heard) > _FEW_WORDS:
        return True
    return guess.confidence >= (_SURE if _STOCK.fullmatch(" ".join(heard)) else _UNBELIEVABLE)
