"""Vestige's transcription beside pywhispercpp's defaults, on the same model and clips.

    python -m bench.speech [--runs N] [--show]

A live take goes through the Engine API at the pace of speech and is stopped on its last word. Its
time runs from the stop until the entry is committed with its transcript and follow-up. A file is
timed through the transcriber, warm. The baseline is warm too, and has the clip already in memory.
"""

import tempfile
import time
import tomllib
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

import click
import numpy as np
import trio
from msgspec import Struct
from msgspec.structs import replace
from pywhispercpp.model import Model
from rich.console import Console
from rich.table import Table

from bench.word_errors import spoken_words, word_errors
from vestige.api.captures import EndTake, RecordTake
from vestige.api.events import EntryChanged, Listening, RecordingEnded
from vestige.core.audio import BYTES_PER_SECOND, TAKE_SECONDS
from vestige.device.audio_files import decode
from vestige.device.host import this_computer
from vestige.device.microphone import FileMicrophone
from vestige.engine import open_engine
from vestige.models.files.cache import ModelCache
from vestige.models.files.catalogue import WHISPER
from vestige.models.runtime.worker import NativeWorker
from vestige.models.speech.transcriber import Transcriber

CLIPS = Path(__file__).parent / "clips"


class Clip(Struct, frozen=True):
    """A recording, and the words that it holds."""

    name: str
    text: str
    pcm: bytes

    @property
    def seconds(self) -> float:
        return len(self.pcm) / BYTES_PER_SECOND


class Result(Struct, frozen=True):
    """A transcript, and the seconds that it took."""

    seconds: float
    text: str


Way = Callable[[Clip], Awaitable[Result]]


def clips() -> list[Clip]:
    """Load the benchmark's clips."""
    listed = tomllib.loads((CLIPS / "clips.toml").read_text(encoding="utf-8"))
    return [
        Clip(name, clip["text"], b"".join(decode(CLIPS / f"{name}.ogg")))
        for name, clip in listed.items()
    ]


def joined(parts: list[Clip]) -> Clip:
    """Join clips into one, with pauses between them."""
    pause = bytes(BYTES_PER_SECOND // 2)
    text = " ".join(clip.text for clip in parts)
    return Clip("all, in one file", text, pause.join(clip.pcm for clip in parts))


async def by_defaults(model: Model, clip: Clip) -> Result:
    """Transcribe a clip with pywhispercpp's default settings."""
    samples = np.frombuffer(clip.pcm, "<i2").astype(np.float32) / 2**15
    started = time.perf_counter()
    segments = await trio.to_thread.run_sync(model.transcribe, samples)
    return Result(time.perf_counter() - started, " ".join(segment.text for segment in segments))


async def as_a_file(transcriber: Transcriber, clip: Clip) -> Result:
    """Transcribe a clip that arrives all at once."""

    async def at_once() -> AsyncIterator[bytes]:
        yield clip.pcm

    started = time.perf_counter()
    text = await transcriber.transcribe(at_once())
    return Result(time.perf_counter() - started, text)


async def as_a_take(clip: Clip) -> Result:
    """Transcribe a clip that plays in real time.

    A fresh engine each time: its models load while the clip plays, as in `vestige record`.
    """
    with tempfile.TemporaryDirectory() as home:
        microphone = FileMicrophone(CLIPS / f"{clip.name}.ogg")
        host = replace(this_computer(), home=Path(home), microphone=microphone)
        async with open_engine(host) as engine, trio.open_nursery() as nursery:
            with engine.events() as events, trio.fail_after(4 * TAKE_SECONDS):
                nursery.start_soon(engine.ask, RecordTake())
                stopped = None
                async for event in events:
                    match event:
                        case Listening(seconds_left=left) if not stopped:
                            if TAKE_SECONDS - left >= clip.seconds:
                                stopped = time.perf_counter()
                                await engine.ask(EndTake())
                        case EntryChanged(entry=entry) if stopped:
                            if not entry.follow_up:
                                click.echo(f"{clip.name}: no follow-up, so its time is too low.")
                            return Result(time.perf_counter() - stopped, entry.text)
                        case RecordingEnded():
                            break
    raise click.ClickException(f"The take of {clip.name} gave no entry.")


async def compare(
    title: str, sample: list[Clip], baseline: Way, ours: Way, runs: int, show: bool
) -> None:
    """Time Vestige and the baseline on the same clip.

    The two take turns, so that whatever else the machine is doing slows both.
    """
    columns = (
        "length s",
        "words",
        "defaults s",
        "Vestige s",
        "faster",
        "errors: defaults",
        "Vestige",
    )
    table, rows = Table("clip", *columns, title=title), []
    for clip in sample:
        sides = list(
            zip(*[(await baseline(clip), await ours(clip)) for _ in range(runs)], strict=True)
        )
        times = [median(result.seconds for result in side) for side in sides]
        errors = [max(word_errors(clip.text, result.text) for result in side) for side in sides]
        rows.append([clip.seconds, len(spoken_words(clip.text)), *times, *errors])
        table.add_row(clip.name, *_cells(*rows[-1]))
        if show:
            click.echo(
                f"{clip.name}\n  defaults: {sides[0][0].text}\n  Vestige:  {sides[1][0].text}"
            )
    if len(rows) > 1:
        table.add_section()
        table.add_row("total", *_cells(*map(sum, zip(*rows, strict=True))))
    Console().print(table)


def _cells(length: float, words: int, theirs: float, ours: float, *errors: int) -> list[str]:
    times = [f"{theirs:.2f}", f"{ours:.2f}", f"{theirs / ours:.1f}×"]
    return [f"{length:.1f}", str(words), *times, *map(str, errors)]


async def measure(runs: int, show: bool) -> None:
    """Run every comparison, and print the table."""
    path = partial(ModelCache(this_computer().models).path, WHISPER)
    model = Model(str(path()), redirect_whispercpp_logs_to=None, print_progress=False)
    sample, baseline = clips(), partial(by_defaults, model)
    with closing(Transcriber(path, NativeWorker())) as transcriber:
        file = partial(as_a_file, transcriber)
        for warm_up in (baseline, file):
            await warm_up(sample[0])
        await compare("Files", sample, baseline, file, runs, show)
        await compare("A long file", [joined(sample)], baseline, file, runs, show)
    await compare("Live takes, from the stop", sample, baseline, as_a_take, runs, show)


@click.command(help=__doc__)
@click.option("--runs", default=1, help="Runs of each clip: the median time, the worst errors.")
@click.option("--show", is_flag=True, help="Print the transcripts.")
def main(runs: int, show: bool) -> None:
    trio.run(measure, runs, show)


if __name__ == "__main__":
    main()
