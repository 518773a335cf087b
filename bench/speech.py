"""Vestige's transcription beside its peers', on the same model and clips.

    python -m bench.speech [--quick] [--clips FOLDER] [--faster-whisper MODEL] [--cpu-time] [--show]

A live take goes through the Engine API at the pace of speech and is stopped on its last word. Its
time runs from the stop until the entry is committed with its transcript and any follow-up. A file
is timed through the transcriber, warm. The peers are warm too, and have the clip in memory.
"""

import re
import tempfile
import time
import tomllib
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

import click
import numpy as np
import trio
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray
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
from vestige.models.runtime.threads import thread_count
from vestige.models.runtime.worker import NativeWorker
from vestige.models.speech.transcriber import Transcriber

CLIPS = Path(__file__).parent / "clips"
QUICK_CLIPS = 2


class Clip(Struct, frozen=True):
    """A recording, and the words that it holds."""

    path: Path
    text: str
    pcm: bytes

    @classmethod
    def of(cls, path: Path, text: str) -> "Clip":
        """Load a recording."""
        return cls(path, text, b"".join(decode(path)))

    @property
    def seconds(self) -> float:
        """The length of the recording."""
        return len(self.pcm) / BYTES_PER_SECOND


class Result(Struct, frozen=True):
    """A transcript, and the seconds that it took."""

    seconds: float
    text: str


Clock = Callable[[], float]
Peer = Callable[[NDArray[np.float32]], str]
Way = Callable[[Clip], Awaitable[Result]]


def synthetic_clips(folder: Path) -> tuple[list[Clip], list[str]]:
    """Load the clips that a folder's clips.toml lists, and its word list."""
    listed = tomllib.loads((folder / "clips.toml").read_text(encoding="utf-8"))
    words = list(listed.pop("sounds", {}))
    return [Clip.of(folder / f"{name}.ogg", clip["text"]) for name, clip in listed.items()], words


def recorded_clips(folder: Path) -> list[Clip]:
    """Load a folder of audio files, each with its words in a .txt file of the same name."""
    audio = (path for path in sorted(folder.iterdir()) if path.suffix != ".txt")
    return [Clip.of(path, path.with_suffix(".txt").read_text(encoding="utf-8")) for path in audio]


def defaults(path: Path) -> Peer:
    """Return pywhispercpp with its default settings."""
    model = Model(
        str(path), redirect_whispercpp_logs_to=None, print_progress=False, n_threads=thread_count()
    )
    return lambda samples: " ".join(segment.text for segment in model.transcribe(samples))


def faster_whisper(name: str) -> Peer:
    """Return faster-whisper at its fastest: int8, greedy, and told the language."""
    from faster_whisper import WhisperModel

    model = WhisperModel(name, device="cpu", compute_type="int8", cpu_threads=thread_count())
    return lambda samples: "".join(
        segment.text for segment in model.transcribe(samples, language="en", beam_size=1)[0]
    )


async def by_a_peer(peer: Peer, clock: Clock, clip: Clip) -> Result:
    """Transcribe a clip with another program."""
    samples = np.frombuffer(clip.pcm, "<i2").astype(np.float32) / 2**15
    started = clock()
    text = await trio.to_thread.run_sync(peer, samples)
    return Result(clock() - started, text)


async def as_a_file(
    transcriber: Transcriber, clock: Clock, clip: Clip, listed: Sequence[str] = ()
) -> Result:
    """Transcribe a clip that arrives all at once."""

    async def at_once() -> AsyncIterator[bytes]:
        yield clip.pcm

    started = clock()
    heard = await transcriber.transcribe(at_once(), listed=listed)
    return Result(clock() - started, heard.text)


async def as_a_take(clock: Clock, clip: Clip) -> Result:
    """Transcribe a clip that plays in real time.

    A fresh engine each time: its models load while the clip plays, as in `vestige record`.
    """
    with tempfile.TemporaryDirectory() as home:
        microphone = FileMicrophone(clip.path)
        host = replace(this_computer(), home=Path(home), microphone=microphone)
        async with open_engine(host) as engine, trio.open_nursery() as nursery:
            with engine.events() as events, trio.fail_after(4 * TAKE_SECONDS):
                nursery.start_soon(engine.ask, RecordTake())
                stopped = None
                async for event in events:
                    match event:
                        case Listening(seconds_left=left) if not stopped:
                            if TAKE_SECONDS - left >= min(clip.seconds, TAKE_SECONDS):
                                stopped = clock()
                                await engine.ask(EndTake())
                        case EntryChanged(entry=entry) if stopped:
                            return Result(clock() - stopped, entry.text)
                        case RecordingEnded():
                            break
    raise click.ClickException(f"The take of {clip.path.name} gave no entry.")


async def compare(clips: list[Clip], ways: dict[str, Way], listed: list[str], show: bool) -> None:
    """Print each way's time, word errors and listed words over some clips.

    They take turns at each clip, so that whatever else the machine is doing slows them all.
    """
    results = [[await way(clip) for way in ways.values()] for clip in clips]
    seconds, words = sum(c.seconds for c in clips), sum(len(spoken_words(c.text)) for c in clips)
    said = sum(len(_names(clip.text, listed)) for clip in clips)
    title = f"{len(clips)} clips: {seconds:.0f} s, {words} words, {said} of them listed"
    table = Table("", "seconds", "word errors", "listed: right", "not said", title=title)
    for name, column in zip(ways, zip(*results, strict=True), strict=True):
        errors = right = invented = 0
        for clip, result in zip(clips, column, strict=True):
            wanted, heard = _names(clip.text, listed), _names(result.text, listed)
            errors += (wrong := word_errors(clip.text, result.text))
            right, invented = right + len(heard & wanted), invented + len(heard - wanted)
            if show:
                click.echo(
                    f"{clip.path.stem}, {name}: {result.seconds:.2f} s, {wrong}: {result.text}"
                )
        took = sum(result.seconds for result in column)
        table.add_row(name, f"{took:.1f}", *map(str, (errors, right, invented)))
    Console().print(table)


def _names(text: str, listed: list[str]) -> set[str]:
    """Return the listed words that a text has."""
    return {word for word in listed if re.search(rf"\b{word}\b", text, re.IGNORECASE)}


async def measure(
    folder: Path | None, peer_model: str | None, clock: Clock, quick: bool, show: bool
) -> None:
    """Run every comparison, and print the tables."""
    path = partial(ModelCache(this_computer().models).path, WHISPER)
    peers = {"pywhispercpp's defaults": defaults(path())}
    if peer_model:
        peers["faster-whisper"] = faster_whisper(peer_model)
    clips = recorded_clips(folder) if folder else synthetic_clips(CLIPS)[0]
    names, listed = synthetic_clips(CLIPS / "names")
    most = QUICK_CLIPS if quick else None
    with closing(Transcriber(path, NativeWorker())) as transcriber:
        file = partial(as_a_file, transcriber, clock)
        ours: dict[str, Way] = {
            "A file": file,
            "A file, with the list": partial(file, listed=listed),
        }
        theirs: dict[str, Way] = {n: partial(by_a_peer, peer, clock) for n, peer in peers.items()}
        for warm_up in (file, *theirs.values()):
            await warm_up(names[0])
        live: dict[str, Way] = {"A take, from its stop": partial(as_a_take, clock)}
        await compare(clips[:most], theirs | ours | live, listed, show)
        if not folder:
            await compare(names[:most], ours, listed, show)


@click.command(help=__doc__)
@click.option("--quick", is_flag=True, help=f"Only {QUICK_CLIPS} clips of each kind.")
@click.option(
    "--clips",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Your own recordings, of up to 30 s, each with its words in a .txt file.",
)
@click.option(
    "--faster-whisper",
    "peer_model",
    metavar="MODEL",
    help="Also run faster-whisper, which you install, with this model: base, or a folder.",
)
@click.option("--cpu-time", is_flag=True, help="For a busy machine. Pin the run to one core.")
@click.option("--show", is_flag=True, help="Print the transcripts.")
def main(
    quick: bool, clips: Path | None, peer_model: str | None, cpu_time: bool, show: bool
) -> None:
    clock = time.process_time if cpu_time else time.perf_counter
    trio.run(measure, clips, peer_model, clock, quick, show)


if __name__ == "__main__":
    main()
