"""Decoding many sequences together, one batch at a time, with urgent ones going first."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar, TypeVarTuple

import trio
from msgspec import Struct, field

from vestige.models.generative.context import DecoderContext, Feed, Logits
from vestige.models.runtime.worker import NativeWorker

T = TypeVar("T")
Args = TypeVarTuple("Args")

Step = Callable[[Logits], list[int]]  # from a sequence's logits to its next tokens; none to end it


class _Run(Struct, eq=False):
    """One sequence that is waiting to be decoded, or is being decoded."""

    sequence: int
    tokens: list[int]  # still to be decoded
    step: Step | None
    urgent: bool
    error: Exception | None = None
    ended: trio.Event = field(default_factory=trio.Event)


class Batcher:
    """Decodes all active sequences in shared batches.

    A new sequence joins at the next batch. A paused one keeps its cache, and resumes where it was.
    """

    def __init__(self, context: DecoderContext, cores: NativeWorker) -> None:
        self.context = context
        self.calls_ended = 0
        self._cores = cores
        self._runs: list[_Run] = []
        self._holds = 0
        self._changed = trio.Event()

    async def call(self, work: Callable[[*Args], T], *args: *Args) -> T:
        """Run a blocking function on the model's thread between batches, shielded from cancels."""
        with trio.CancelScope(shield=True):
            result: T = await self._cores.run(lambda stop: work(*args))
        self.calls_ended += 1
        return result

    async def run(
        self, sequence: int, tokens: list[int], step: Step | None, *, urgent: bool
    ) -> None:
        """Decode the tokens into a sequence, then whatever `step` returns, until that is empty."""
        self._runs.append(run := _Run(sequence, tokens, step, urgent))
        self._changed.set()
        try:
            await run.ended.wait()
        finally:
            self._runs.remove(run)
        if run.error:
            raise run.error

    @contextmanager
    def holding(self) -> Iterator[None]:
        """Pause all but urgent sequences for the length of the block."""
        self._holds += 1
        try:
            yield
        finally:
            self._holds -= 1
            self._changed.set()

    async def serve(self) -> None:
        """Decode batches for ever, whenever any sequence has tokens waiting."""
        while True:
            self._changed = trio.Event()
            due = [run for run in self._runs if run.tokens and (run.urgent or not self._holds)]
            if not due:
                await self._changed.wait()
                continue
            await self.call(self._decode_batch, due)
            for run in due:
                if not run.tokens:
                    run.ended.set()

    def _decode_batch(self, due: list[_Run]) -> None:
        """Decode one batch, then set each run's next tokens, or else its error.

        Runs with equal shares of the batch reach their answers together, and so share more.
        """
        share = self.context.batch_size // len(due)
        feeds = [
            Feed(run.sequence, run.tokens[:share], asks=bool(run.step) and len(run.tokens) <= share)
            for run in due
        ]
        try:
            found = self.context.decode(feeds)
        except RuntimeError as error:
            for run in due:
                run.tokens, run.error = [], error
            return
        for run, logits in zip(due, found, strict=True):
            try:
                run.tokens = (
                    run.step(logits) if run.step and logits is not None else run.tokens[share:]
                )
            except Exception as error:
                run.tokens, run.error = [], error
