"""The blocking calls to whisper.cpp. Its bindings are used bare, so that no option sticks."""

import atexit
import math
import threading
from pathlib import Path
from typing import Any

import _pywhispercpp as native
import numpy as np
from numpy.typing import NDArray

from vestige.core.audio import SAMPLE_RATE
from vestige.core.errors import ModelTrouble
from vestige.models.runtime.threads import thread_count
from vestige.models.speech.guesses import Guess, HeardSegment, Word

Samples = NDArray[np.float32]

_POSITIONS_PER_SECOND = 50
# Flash attention reads the encoder's window in whole steps and doesn't mask the rest of the last
# one, which still holds an earlier clip. Any other size makes the result depend on that clip. The
# whole window is such a size, so it needs a model that has never run with a smaller one.
_WINDOW_STEP = 256
_WHOLE_WINDOW = 1500
_FEWEST_STEPS = 2  # through one step, Whisper mishears and repeats itself
_TRAILING_SECONDS = 0.6  # Whisper needs to hear that the speech has ended
_MOST_TOKENS_PER_SECOND = 9
_TICKS_PER_SECOND = 100

native.whisper_log_set(lambda level, text: None)
atexit.register(native.whisper_log_set, None)  # or the process aborts as Python lets go of it


class Whisper:
    """One loaded model. Calls must not overlap, but `close` may come from any thread."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._context = _load(path)
        self._ran_smaller = False
        self._in_use = threading.RLock()

    def guess(
        self,
        samples: Samples,
        stop: threading.Event,
        *,
        language: str = "en",
        prompt: str = "",
        words_only: bool = False,
        careful: bool = False,
    ) -> Guess:
        """Transcribe up to 30 s of samples in one pass. Setting `stop` raises InterruptedError.

        `prompt` is text for Whisper to expect, `words_only` forbids notes of sounds, and `careful`
        uses a wider window. Whisper is asked for timestamps: without them it skips whole sentences,
        and nothing shows where.
        """
        limit = 16 + round(_MOST_TOKENS_PER_SECOND * len(samples) / SAMPLE_RATE)
        options = {"initial_prompt": prompt} if prompt else {}
        window = _window(samples, spare=2 if careful else 0)
        with self._in_use:
            if window == _WHOLE_WINDOW and self._ran_smaller and self._context is not None:
                used, self._context = self._context, _load(self._path)
                native.whisper_free(used)
            self._ran_smaller = window < _WHOLE_WINDOW
            self._run(
                samples,
                stop,
                audio_ctx=window,
                language=language,
                suppress_nst=words_only,
                max_tokens=limit,
                temperature_inc=0.0,  # what it samples when unsure is mostly invented
                greedy={"best_of": 1},
                **options,
            )
            places = range(native.whisper_full_n_segments(self._context))
            tokens = sum(native.whisper_full_n_tokens(self._context, place) for place in places)
            return Guess(tuple(map(self._segment, places)), tokens >= limit, language)

    def language(self, samples: Samples, stop: threading.Event) -> str:
        """Detect the spoken language and return its code, using the window of the last `guess`."""
        with self._in_use:
            self._run(samples, stop, detect_language=True)
            return str(native.whisper_lang_str(native.whisper_full_lang_id(self._context)))

    def close(self) -> None:
        """Free the model, once any running call has ended."""
        with self._in_use:
            if self._context is not None:
                native.whisper_free(self._context)
                self._context = None

    def _run(self, samples: Samples, stop: threading.Event, **options: Any) -> None:
        """Run whisper.cpp on the samples, raising InterruptedError if `stop` is set."""
        if self._context is None or stop.is_set():
            raise InterruptedError
        settings = native.whisper_full_default_params(native.WHISPER_SAMPLING_GREEDY)
        usual = {"n_threads": thread_count(), "print_progress": False}
        for name, value in (usual | options).items():
            setattr(settings, name, value)
        native.assign_abort_callback(settings, stop.is_set)
        # One window only. whisper.cpp would go on to whatever follows its last timestamp, and
        # invent words for it if that is silence.
        windows = iter([True])
        native.assign_encoder_begin_callback(settings, lambda *_: next(windows, False))
        if status := native.whisper_full(self._context, settings, samples, len(samples)):
            raise InterruptedError if stop.is_set() else RuntimeError(f"whisper.cpp gave {status}")

    def _segment(self, place: int) -> HeardSegment:
        """Return one segment of the last pass, with its tokens gathered into words."""
        first_special = native.whisper_token_eot(self._context)
        words: list[list[tuple[bytes, float]]] = []
        for index in range(native.whisper_full_n_tokens(self._context, place)):
            token = native.whisper_full_get_token_data(self._context, place, index)
            if token.id < first_special:
                spelling = native.whisper_token_to_bytes(self._context, token.id)
                if spelling.startswith(b" ") or not words:
                    words.append([])
                words[-1].append((spelling, token.plog))
        return HeardSegment(
            native.whisper_full_get_segment_t0(self._context, place) / _TICKS_PER_SECOND,
            native.whisper_full_get_segment_t1(self._context, place) / _TICKS_PER_SECOND,
            tuple(map(_word, words)),
        )


def _load(path: Path) -> Any:
    """Load a model file, and return whisper.cpp's context."""
    if not path.is_file():  # the bindings don't say, and crash at the next call
        raise ModelTrouble("speech.model_unusable")
    options = native.whisper_context_default_params()
    return native.whisper_init_from_file_with_params(str(path), options)


def _word(tokens: list[tuple[bytes, float]]) -> Word:
    """Join tokens into a word. Doubt about its punctuation is no doubt about the word."""
    text = b"".join(spelling for spelling, _ in tokens).decode(errors="ignore").strip()
    return Word(text, tuple(odds for spelling, odds in tokens if spelling.strip(b' .,?!-"')))


def _window(samples: Samples, spare: int) -> int:
    """Return the smallest encoder window that fits the clip, plus `spare` steps.

    The encoder's cost follows its window, which by default is 30 s however short the clip.
    """
    needed = (len(samples) / SAMPLE_RATE + _TRAILING_SECONDS) * _POSITIONS_PER_SECOND
    steps = max(_FEWEST_STEPS, math.ceil(needed / _WINDOW_STEP)) + spare
    return min(steps * _WINDOW_STEP, _WHOLE_WINDOW)
