"""A loaded model, answering any number of requests at once."""

import re
from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack, asynccontextmanager, closing, nullcontext
from pathlib import Path
from typing import TypeVar

import trio
from msgspec.structs import replace

from vestige.core.errors import unwrapping_groups
from vestige.core.reading.readings import KnownPattern, Lens, LensReading
from vestige.models.compact.answers import combine
from vestige.models.generative import forms, prompts
from vestige.models.generative.audio import AudioEncoder
from vestige.models.generative.batcher import Batcher
from vestige.models.generative.blanks import Form, FormFiller
from vestige.models.generative.chat import markup_of
from vestige.models.generative.context import SEQUENCES, open_context
from vestige.models.generative.prefixes import Prefix, PrefixCache, PrefixFiles
from vestige.models.profile import Heard, ModelFiles
from vestige.models.runtime.worker import NativeWorker

T = TypeVar("T")

MOST_MATERIAL = 512  # tokens; a longer entry is read in portions


class ChatModel:
    """A loaded chat model, which reads, writes and transcribes for concurrent callers."""

    def __init__(
        self, name: str, batcher: Batcher, saved: PrefixFiles, audio_encoder: AudioEncoder | None
    ) -> None:
        self.batcher = batcher
        self._name, self._audio_encoder = name, audio_encoder
        self._vocabulary, self._frame = batcher.context.vocabulary, markup_of(batcher.context)
        # Each sequence has one use, so that urgent work never waits for the rest to give one up.
        self._urgent = _SequencePool(batcher, saved, range(3), range(3, 5), urgent=True)
        self._background = _SequencePool(
            batcher, saved, range(5, 9), range(9, SEQUENCES), urgent=False
        )

    async def read(self, lens: Lens, text: str, known: Sequence[KnownPattern] = ()) -> LensReading:
        """Return one lens's reading of a text. A long text is read in parts, which are combined."""
        prefix = self._prefix(*prompts.for_lens(lens))
        readings, offset = [], 0
        for portion in self._split_to_fit(text):
            material = self._vocabulary.of_text(prompts.about_entry(portion, known))
            form = forms.reading(self._name, lens, portion, known)
            async with self._background.borrow(prefix) as sequence:
                reading = await self._fill(sequence, material, form, urgent=False)
            items = tuple(replace(item, start=offset + item.start) for item in reading.items)
            readings.append(replace(reading, items=items))
            offset += len(portion)
        return combine(self._name, readings)

    async def write(self, instructions: str, material: str, most_characters: int) -> str | None:
        """Generate one line, ahead of all reading, or return None if it runs too long.

        Only the first MOST_MATERIAL tokens of `material` are used.
        """
        tokens = self._vocabulary.of_text(material.strip())[:MOST_MATERIAL]
        async with self._urgent.borrow(self._prefix(instructions.strip())) as sequence:
            return await self._fill(sequence, tokens, forms.line(most_characters), urgent=True)

    async def hear(self, pcm: bytes, ask: str | None, *, urgent: bool = False) -> Heard:
        """Transcribe a clip, and write a follow-up question if `ask` gives instructions for one.

        `urgent` pauses all reading meanwhile. A model with no audio projector raises ValueError.
        """
        if not self._audio_encoder:
            raise ValueError("this model has no projector")
        pool = self._urgent if urgent else self._background
        async with pool.borrow(self._prefix(prompts.for_hearing(ask))) as sequence:
            await self.batcher.call(self._audio_encoder.listen, sequence, pcm)
            return await self._fill(sequence, [], forms.transcript(with_question=bool(ask)), urgent)

    def _prefix(self, *layers: str) -> Prefix:
        """Tokenise instructions, inside the chat markup, as a prefix that can be cached."""
        texts = [self._frame.opening + layers[0], *layers[1:]]
        texts[-1] += self._frame.between
        first, *rest = map(self._vocabulary.tokenize_markup, texts)
        start = self._vocabulary.start
        return tuple(first if first[: len(start)] == start else start + first), *map(tuple, rest)

    async def _fill(self, sequence: int, material: list[int], form: Form[T], urgent: bool) -> T:
        """Feed the user's text to a sequence, and have the model fill in a form."""
        filling = FormFiller(form, self._vocabulary)
        tokens = material + self._vocabulary.tokenize_markup(self._frame.closing) + filling.opening
        await self.batcher.run(sequence, tokens, filling.step, urgent=urgent)
        return filling.answer

    def _split_to_fit(self, text: str) -> list[str]:
        """Split a text in halves until each part fits: at a sentence's end, or else a word's."""
        if len(text) < 8 * MOST_MATERIAL and len(self._vocabulary.of_text(text)) <= MOST_MATERIAL:
            return [text]
        middle, quarter = len(text) // 2, len(text) // 4
        gaps = (
            gap.end()
            for kind in (r"[.!?…]\s|[。\n]", r"\s", r".")
            for gap in re.compile(kind).finditer(text, middle, middle + quarter)
        )
        cut = next(gaps)
        return self._split_to_fit(text[:cut]) + self._split_to_fit(text[cut:])


class _SequencePool:
    """The sequence ids of one priority: some lent to requests, others caching prefixes."""

    def __init__(
        self, batcher: Batcher, saved: PrefixFiles, lent: range, kept: range, *, urgent: bool
    ) -> None:
        self._batcher, self._urgent = batcher, urgent
        self._free, self._limit = list(lent), trio.Semaphore(len(lent))
        self._prefixes = PrefixCache(batcher, kept, saved, urgent=urgent)

    @asynccontextmanager
    async def borrow(self, prefix: Prefix) -> AsyncIterator[int]:
        """Lend a sequence that already holds the prefix, and empty it afterwards.

        It waits if none is free. An urgent pool pauses all background decoding meanwhile.
        """
        with self._batcher.holding() if self._urgent else nullcontext():
            async with self._limit:
                sequence = self._free.pop()
                try:
                    await self._prefixes.start(sequence, prefix)
                    yield sequence
                finally:
                    await self._batcher.call(self._batcher.context.drop, sequence)
                    self._free.append(sequence)


@asynccontextmanager
async def open_model(files: ModelFiles, cache: Path) -> AsyncIterator[ChatModel]:
    """Load a model and run its batcher for the length of the block, or raise `Unloadable`.

    Loading blocks the event loop, which has nothing else to do until then.
    """
    with ExitStack() as opened, unwrapping_groups():
        context = opened.enter_context(closing(open_context(files.weights)))
        audio_encoder = None
        if files.projector:
            audio_encoder = opened.enter_context(closing(AudioEncoder(files.projector, context)))
        batcher = Batcher(context, NativeWorker())
        model = ChatModel(
            files.name, batcher, PrefixFiles(cache, context, files.weights), audio_encoder
        )
        async with trio.open_nursery() as nursery:
            nursery.start_soon(batcher.serve)
            yield model
            nursery.cancel_scope.cancel()
