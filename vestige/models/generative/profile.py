"""The generative profile, as the actors see it. It imports nothing native: that is the child's."""

import math
from collections.abc import AsyncIterable, Callable, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
import trio

from vestige.core.audio import TAKE_SECONDS
from vestige.core.errors import ModelTrouble, unwrapping_groups
from vestige.core.reading.readings import KnownPattern, Lens, LensReading
from vestige.models.generative.process import IDLE_SECONDS, ModelFailed, ModelProcess
from vestige.models.generative.requests import (
    PauseRequest,
    ReadRequest,
    TranscribeRequest,
    WriteRequest,
)
from vestige.models.profile import Heard, ModelFiles, Profile

_LONGEST_HOLD = 2 * TAKE_SECONDS  # a long file shares the cores instead


class GenerativeProfile:
    """A `Profile` that runs one chat model in a child process.

    `compact` makes the vectors for search, and transcribes for a model with no audio projector.
    """

    patience = math.inf  # the process has its own, which lasts as long as it makes progress
    writes = True

    def __init__(
        self,
        locate: Callable[[], ModelFiles],
        compact: Profile,
        cache: Path,
        idle_seconds: float = IDLE_SECONDS,
    ) -> None:
        self.process = ModelProcess(locate, cache, idle_seconds)
        self._locate, self._compact = locate, compact

    async def load(self) -> None:
        """Start the model's process, and wait until it is ready."""
        await self.process.load()

    async def read(
        self, lens: Lens, texts: Sequence[str], known: Sequence[KnownPattern] = ()
    ) -> list[LensReading]:
        """Return one lens's reading of each text."""
        answers = [await self.process.ask(ReadRequest(lens, text, tuple(known))) for text in texts]
        return msgspec.convert(answers, list[LensReading])

    async def transcribe(
        self,
        audio: AsyncIterable[bytes],
        *,
        anyway: bool = False,
        ask: str | None = None,
        listed: Sequence[str] = (),
    ) -> Heard:
        """Transcribe audio with the model itself if it takes audio, or else with Whisper.

        With `ask`, the audio is a live capture, and goes ahead of all reading.
        """
        files = await trio.to_thread.run_sync(self._locate, abandon_on_cancel=True)
        if files.projector:
            heard = await self._transcribe_natively(audio, anyway, ask)
        else:
            with unwrapping_groups():
                async with trio.open_nursery() as nursery:
                    if ask and self.process.pid:
                        nursery.start_soon(self._pause_background_work)
                    heard = await self._compact.transcribe(audio, anyway=anyway, listed=listed)
                    nursery.cancel_scope.cancel()
        return heard

    async def write(self, instructions: str, material: str, *, most_characters: int) -> str | None:
        """Generate one line, or return None if it runs too long or the model fails."""
        with suppress(ModelFailed):
            line = await self.process.ask(WriteRequest(instructions, material, most_characters))
            return line if isinstance(line, str) else None
        return None

    async def embed(self, texts: Sequence[str]) -> list[list[bytes]]:
        """Return search vectors, which the compact profile computes."""
        return await self._compact.embed(texts)

    def close(self) -> None:
        """Kill the model's process."""
        self.process.close()

    async def _transcribe_natively(
        self, audio: AsyncIterable[bytes], anyway: bool, ask: str | None
    ) -> Heard:
        """Transcribe with the model's own audio input.

        A take is one call. Longer audio is cut at pauses, and only its last part gets a question.
        """
        from vestige.models.speech.phrases import Pace, PhraseCutter
        from vestige.models.speech.transcript import Transcript

        cutter = PhraseCutter(keep_all=anyway, seconds=TAKE_SECONDS)
        transcript, question = Transcript(), None

        async def hear(pace: Pace) -> None:
            nonlocal transcript, question
            phrases = list(iter(lambda: cutter.cut(pace), None))
            for phrase in phrases:
                last = pace is Pace.ENDED and phrase is phrases[-1]
                request = TranscribeRequest(phrase.pcm, ask if last else None, urgent=bool(ask))
                heard = msgspec.convert(await self.process.ask(request), Heard)
                transcript = transcript.add(heard.text, phrase.seconds, phrase.repeated)
                question = heard.question

        async for block in audio:
            cutter.add(block)
            await hear(Pace.BACKLOG)
        await hear(Pace.ENDED)
        return Heard(str(transcript), question)

    async def _pause_background_work(self) -> None:
        """Pause the model's reading so that Whisper has the cores: until cancelled, or a minute."""
        with trio.move_on_after(_LONGEST_HOLD), suppress(ModelFailed, ModelTrouble):
            await self.process.ask(PauseRequest())
