"""Cutting a stream of PCM into phrases. Pure: sound in, phrases out, no clock and no model."""

from enum import Enum, auto

import msgspec
import numpy as np

from vestige.core.audio import BYTES_PER_SECOND
from vestige.models.speech import loudness
from vestige.models.speech.loudness import FRAME_SAMPLES, FRAMES_PER_SECOND, Flags

_FRAME_BYTES = 2 * FRAME_SAMPLES


def _frames(seconds: float) -> int:
    """Convert seconds to a number of frames."""
    return round(seconds * FRAMES_PER_SECOND)


_SECONDS = 27  # every cut costs words, but Whisper leaves out the end of a fuller window
_LONGEST = _frames(_SECONDS)
_LONGEST_LIVE = _frames(9)  # bounds the work that is left when the speaker stops
_SHORTEST = _frames(4)  # less is misheard more often, so only a long pause ends it
_SHORTEST_TAIL = _frames(10)  # of a file: a few last words would be heard badly alone
_GAP = _frames(0.2)  # longer than any silence inside a word
_PAUSE = _frames(0.35)
_LONG_PAUSE = _frames(0.8)
_SYLLABLE = _frames(0.16)  # a click, smeared by the smoothing, is shorter
_MARGIN = _frames(1)  # of silence, kept on both sides of any sound
_UNSETTLED = _frames(1.5)  # the newest frames can't be called silence until more has come
_OVERLAP = _frames(2)
_LEEWAY = _frames(1)  # how far a cut in unbroken speech moves to find a gap between words


class Pace(Enum):
    """How the audio is arriving, which decides how early phrases are cut."""

    LIVE = auto()  # cut early, so that little is left at the end
    BACKLOG = auto()  # cut late: long phrases are cheaper and are heard better
    ENDED = auto()  # nothing more will come


class AudioPhrase(msgspec.Struct, frozen=True):
    """A piece of audio that is short enough to transcribe in one call."""

    pcm: bytes
    repeated: float = 0.0  # seconds at its start that the phrase before it also holds

    @property
    def seconds(self) -> float:
        """The length of the audio."""
        return len(self.pcm) / BYTES_PER_SECOND

    def followed_by(self, other: "AudioPhrase") -> "AudioPhrase | None":
        """Join this phrase to the next, or return None if that would be too long."""
        pcm = self.pcm + other.pcm[_frames(other.repeated) * _FRAME_BYTES :]
        return AudioPhrase(pcm, self.repeated) if len(pcm) <= _LONGEST * _FRAME_BYTES else None


class PhraseCutter:
    """Buffers audio, and cuts it into phrases.

    A cut falls in a pause. Where there is none the two phrases overlap, so that every word is whole
    in one of them. Long silences shrink, and phrases without a syllable's worth of sound are left
    out, unless `keep_all` is set.
    """

    def __init__(self, *, keep_all: bool = False, seconds: float = _SECONDS) -> None:
        self._longest = _frames(seconds)
        self._keep_all = keep_all
        self._unframed = bytearray()
        self._frames = np.empty((0, _FRAME_BYTES), np.uint8)
        self._powers = loudness.band_powers(b"")
        self._repeated = 0

    def add(self, block: bytes) -> None:
        """Append PCM to the buffer."""
        self._unframed += block

    def cut(self, pace: Pace) -> AudioPhrase | None:
        """Remove and return the next phrase, or None if more audio is needed first."""
        if pace is Pace.BACKLOG and self._held() < self._longest + _SHORTEST_TAIL:
            return None
        while self._refill():
            sounding = self._shrink_silence(pace)
            if self._unframed_count() and len(sounding) < self._longest + _UNSETTLED:
                continue
            if not (place := self._find_cut(sounding, pace)):
                break
            end, resume = place
            phrase = AudioPhrase(self._frames[:end].tobytes(), self._repeated / FRAMES_PER_SECOND)
            wanted = self._keep_all or _has_syllable(sounding[:end])
            self._keep(slice(resume, None))
            self._repeated = end - resume if wanted else 0
            if wanted:
                return phrase
        return None

    def speaking(self) -> bool:
        """Whether the audio left after the last `cut` holds a syllable's worth of sound."""
        return len(self._powers) > 0 and _has_syllable(loudness.sounding(self._powers))

    def paused(self) -> bool:
        """Whether the last `cut` was followed by so long a silence that the take may be over."""
        return len(self._frames) >= _LONG_PAUSE - _GAP and not self.speaking()

    def _held(self) -> int:
        """Return how many frames are buffered."""
        return len(self._frames) + self._unframed_count()

    def _unframed_count(self) -> int:
        """Return how many whole audio frames the bytes not yet processed would fill."""
        return len(self._unframed) // _FRAME_BYTES

    def _refill(self) -> bool:
        """Analyse as much new audio as one cut can need, and return whether any is buffered."""
        count = min(self._unframed_count(), self._longest + _UNSETTLED - len(self._frames))
        pcm = bytes(self._unframed[: count * _FRAME_BYTES])
        del self._unframed[: len(pcm)]
        fresh = np.frombuffer(pcm, np.uint8).reshape(-1, _FRAME_BYTES)
        self._frames = np.concatenate([self._frames, fresh])
        self._powers = np.concatenate([self._powers, loudness.band_powers(pcm)])
        return len(self._frames) > 0

    def _keep(self, which: slice | Flags) -> None:
        """Drop all buffered frames but these."""
        self._frames, self._powers = self._frames[which], self._powers[which]

    def _shrink_silence(self, pace: Pace) -> Flags:
        """Drop the middle of every long silence. Returns which of the frames left hold sound."""
        sounding = loudness.sounding(self._powers)
        if self._keep_all:
            return sounding
        kept = loudness.near(sounding, _MARGIN)
        kept[: self._repeated] = True
        kept[-1 if pace is Pace.ENDED and not self._unframed_count() else -_UNSETTLED :] = True
        self._keep(kept)
        return sounding[kept]

    def _find_cut(self, sounding: Flags, pace: Pace) -> tuple[int, int] | None:
        """Return the frames where the next phrase ends and the rest begins, or None to wait."""
        held = len(sounding)
        if held <= self._longest and pace is not Pace.LIVE:
            return (held, held) if pace is Pace.ENDED else None
        last = min(held, self._longest)
        if pace is not Pace.LIVE:
            last = min(last, self._held() - _SHORTEST_TAIL)
        quiet = (~sounding | loudness.hushed(self._powers))[:last]
        gaps = [gap for gap in loudness.runs(quiet) if gap.start > self._repeated]
        if pause := _best_pause(gaps, last):
            middle = pause[len(pause) // 2]
            return middle, middle
        if held < _LONGEST_LIVE:
            return None
        end = self._quietest(before=last)
        return end, self._quietest(before=end - _OVERLAP)

    def _quietest(self, before: int) -> int:
        """Return the quietest frame in the second before a given one."""
        start = before - _LEEWAY
        return start + int(loudness.loudness(self._powers)[start:before].argmin())


def _best_pause(gaps: list[range], held: int) -> range | None:
    """Pick the pause to cut at: the last real one or, if the phrase must end, the widest gap."""
    late = [gap for gap in gaps if gap.start >= _SHORTEST and len(gap) >= _GAP]
    for gap in reversed(gaps):
        if len(gap) >= (_PAUSE if gap in late else _LONG_PAUSE):
            return gap
    return max(late, key=len, default=None) if held >= _LONGEST_LIVE else None


def _has_syllable(sounding: Flags) -> bool:
    """Return whether any unbroken run of sound is as long as a syllable."""
    return any(len(run) >= _SYLLABLE for run in loudness.runs(sounding))
