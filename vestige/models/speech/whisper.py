"""The blocking calls to whisper.cpp. Its bindings are used bare, so that no option sticks."""

import atexit
import math
import threading
from pathlib import Path
from statistics import fmean
from typing import Any

import _pywhispercpp as native
import msgspec
import numpy as np
from numpy.typing import NDArray

from vestige.core.audio import SAMPLE_RATE
from vestige.core.errors import ModelTrouble
from vestige.models.runtime.threads import thread_count

Samples = NDArray[np.float32]

_POSITIONS_PER_SECOND = 50
# Flash attention reads the encoder's window in whole steps and doesn't mask the rest of the last
# one, which still holds an earlier clip. Any other size makes the result depend on that clip.
_WINDOW_STEP = 256
_FEWEST_STEPS, _MOST_STEPS = 2, 5  # through one step, Whisper mishears and repeats itself
_TRAILING_SECONDS = 0.6  # Whisper needs to hear that the speech has ended
_MOST_TOKENS_PER_SECOND = 8

native.whisper_log_set(lambda level, text: None)
atexit.register(native.whisper_log_set, None)  # or the process aborts as Python lets go of it


class Guess(msgspec.Struct, frozen=True):
    """The text of one pass of Whisper, and how far to trust it."""

    text: str
    confidence: float  # the geometric mean of its tokens' probabilities
    runaway: bool  # it went on for longer than anyone could speak in the time


class Whisper:
    """One loaded model. Calls must not overlap, but `close` may come from any thread."""

    def __init__(self, path: Path) -> None:
        if not path.is_file():  # the bindings don't say, and crash at the next call
            raise ModelTrouble("speech.model_unusable")
        options = native.whisper_context_default_params()
        self._context = native.whisper_init_from_file_with_params(str(path), options)
        self._in_use = threading.RLock()

    def guess(
        self,
        samples: Samples,
        stop: threading.Event,
        *,
        language: str = "en",
        context: str = "",
        words_only: bool = False,
        careful: bool = False,
    ) -> Guess:
        """Transcribe samples in one pass.

        `careful` uses a wider window, and samples out of loops.
        """
        limit = 16 + round(_MOST_TOKENS_PER_SECOND * len(samples) / SAMPLE_RATE)
        options = {"initial_prompt": context} if context else {}
        with self._in_use:
            self._run(
                samples,
                stop,
                audio_ctx=_window(samples, spare=2 if careful else 0),
                language=language,
                suppress_nst=words_only,
                max_tokens=limit,
                temperature_inc=0.4 if careful else 0.0,
                greedy={"best_of": 1},
                **options,
            )
            segments = range(native.whisper_full_n_segments(self._context))
            text = b"".join(
                native.whisper_full_get_segment_text(self._context, segment) for segment in segments
            )
            odds = [odds for segment in segments for odds in self._log_odds(segment)]
        confidence = math.exp(fmean(odds)) if odds else 0.0
        return Guess(text.decode(errors="ignore").strip(), confidence, len(odds) >= limit)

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
        usual = {"n_threads": thread_count(), "no_timestamps": True, "print_progress": False}
        for name, value in (usual | options).items():
            setattr(settings, name, value)
        native.assign_abort_callback(settings, stop.is_set)
        if status := native.whisper_full(self._context, settings, samples, len(samples)):
            raise InterruptedError if stop.is_set() else RuntimeError(f"whisper.cpp gave {status}")

    def _log_odds(self, segment: int) -> list[float]:
        """Return the log probability of each text token in a segment."""
        first_special = native.whisper_token_eot(self._context)
        tokens = (
            native.whisper_full_get_token_data(self._context, segment, place)
            for place in range(native.whisper_full_n_tokens(self._context, segment))
        )
        return [token.plog for token in tokens if token.id < first_special]


def _window(samples: Samples, spare: int) -> int:
    """Return the smallest encoder window that fits the clip, plus `spare` steps.

    The encoder's cost follows its window, which by default is 30 s however short the clip.
    """
    needed = (len(samples) / SAMPLE_RATE + _TRAILING_SECONDS) * _POSITIONS_PER_SECOND
    steps = max(_FEWEST_STEPS, math.ceil(needed / _WINDOW_STEP)) + spare
    return min(_MOST_STEPS, steps) * _WINDOW_STEP
