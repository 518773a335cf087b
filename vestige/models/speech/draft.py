"""The transcript of a stream that is still going on, and its revision in spare time."""

from collections.abc import Awaitable, Callable

from msgspec.structs import replace

from vestige.models.speech.guesses import Hearing
from vestige.models.speech.phrases import AudioPhrase
from vestige.models.speech.transcript import Transcript

Hear = Callable[[bytes], Awaitable[Hearing]]

_CLEAR = 0.8  # a phrase heard alone with less confidence than this often has errors
_AS_CHEAP_SECONDS = 9.6  # the encoder's smallest window
_MOST_WORDS_LOST = 2  # "stand up" may become "standup"; a revision that loses more has skipped


class LiveTranscript:
    """The transcript so far of an unfinished stream.

    Whisper hears a passage better than its phrases, but takes longer. So a phrase is heard alone
    only while the speech is clear, and `revise` may redo several as one. Unclear phrases wait to be
    heard as one, by `settle`.
    """

    def __init__(self, hear: Hear) -> None:
        self.transcript = Transcript()
        self.revisable = False
        self._hear = hear
        self._clear = True  # the last hearing was
        self._passage: AudioPhrase | None = None  # the latest phrases, as many as Whisper takes
        self._before_passage = self.transcript
        self._unheard: AudioPhrase | None = None  # the end of the passage

    async def add(self, phrase: AudioPhrase) -> None:
        """Take the next phrase, and transcribe it unless it is better left to `settle`."""
        passage = self._passage and self._passage.followed_by(phrase)
        if passage is None:
            await self.settle()
            self._passage, self._before_passage, self.revisable = phrase, self.transcript, False
            self.transcript = await self._extended(self.transcript, phrase)
            return
        self._passage, cheap = passage, passage.seconds <= _AS_CHEAP_SECONDS
        if self._clear and not cheap:
            self.transcript, self.revisable = await self._extended(self.transcript, phrase), True
            return
        self._unheard = self._unheard.followed_by(phrase) if self._unheard else phrase
        self.revisable = False
        if cheap:
            await self.settle()

    async def settle(self) -> None:
        """Bring the transcript up to date, by hearing the latest phrases again as one passage.

        It does so only if some are still untranscribed, or the last was heard alone and unclearly.
        """
        if self._passage and self._unheard:
            whole = await self._extended(self._before_passage, self._passage)
            if len(whole.written) <= len(self.transcript.written):  # it has skipped something
                whole = await self._extended(self.transcript, self._unheard)
            self.transcript, self._unheard = whole, None
        elif self.revisable and not self._clear:
            await self.revise()

    async def revise(self) -> None:
        """Transcribe the latest phrases again as one passage. Cancelling this changes nothing.

        The new text replaces the old unless it is empty, or more than two words shorter.
        """
        if self._passage:
            revised = await self._extended(self._before_passage, self._passage)
            if len(revised.written) >= max(1, len(self.transcript.written) - _MOST_WORDS_LOST):
                self.transcript = revised
        self.revisable = False

    async def _extended(self, transcript: Transcript, phrase: AudioPhrase) -> Transcript:
        """Return `transcript` with a phrase transcribed and appended."""
        hearing = await self._hear(phrase.pcm)
        self._clear = hearing.confidence >= _CLEAR or not (hearing.words or hearing.missed)
        longer = transcript.add(hearing.text, phrase.seconds, phrase.repeated)
        return replace(longer, missed=transcript.missed or hearing.missed)
