"""The transcript of a stream that is still going on, and its revision in spare time."""

from collections.abc import Awaitable, Callable

from vestige.models.speech import loudness
from vestige.models.speech.phrases import AudioPhrase
from vestige.models.speech.transcript import Transcript

Hear = Callable[[bytes, str], Awaitable[str]]  # the words in some PCM that follows some text

_MOST_WORDS_LOST = 2  # "stand up" may become "standup"; a revision that loses more has skipped
_SKIPPED_UNDER = 0.7  # of the speaker's last pace


class LiveTranscript:
    """The transcript so far of an unfinished stream.

    Each phrase is transcribed alone, which is quick. `revise` redoes several as one, which is more
    accurate.
    """

    def __init__(self, hear: Hear) -> None:
        self.transcript = Transcript()
        self.revisable = False
        self._hear = hear
        self._pace = 0.0
        self._passage: AudioPhrase | None = (
            None  # the latest phrases, as many as Whisper takes at once
        )
        self._before_passage = self.transcript

    async def add(self, phrase: AudioPhrase) -> None:
        """Transcribe a phrase, and append it to the transcript."""
        before = self.transcript
        self.transcript = await self._extended(before, phrase)
        if self._passage and (longer := self._passage.followed_by(phrase)):
            self._passage, self.revisable = longer, True
        else:
            self._passage, self._before_passage, self.revisable = phrase, before, False

    async def revise(self) -> None:
        """Transcribe the latest phrases again as one passage. Cancelling this changes nothing."""
        if self._passage:
            revised = await self._extended(self._before_passage, self._passage)
            if len(revised.written) >= max(1, len(self.transcript.written) - _MOST_WORDS_LOST):
                self.transcript = revised
        self.revisable = False

    async def _extended(self, transcript: Transcript, phrase: AudioPhrase) -> Transcript:
        """Return `transcript` with a phrase transcribed and appended."""
        # Whisper skips the words that its context already holds, and a seam needs them twice.
        context = "" if phrase.repeated else transcript.context()
        text = await self._hear(phrase.pcm, context)
        if context and _pace(text, phrase) < _SKIPPED_UNDER * self._pace:
            # It also skips words that merely resemble them. Then there are too few for the sound.
            text = max(text, await self._hear(phrase.pcm, ""), key=lambda heard: len(heard.split()))
        self._pace = _pace(text, phrase) or self._pace
        return transcript.add(text, phrase.seconds, phrase.repeated)


def _pace(text: str, phrase: AudioPhrase) -> float:
    """Return letters per frame of sound, a speaking rate that varies less than words per second."""
    frames = int(loudness.sounding(loudness.band_powers(phrase.pcm)).sum())
    return sum(map(str.isalnum, text)) / max(frames, 1)
