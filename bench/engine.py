"""The main job's speed and memory, beside one bare pass of e5-small through llama.cpp.

python -m bench.engine
"""

from multiprocessing import get_context
from pathlib import Path
from statistics import median
from timeit import timeit

import trio

from bench.harness import command, diary_file, examples, report, seconds, throwaway_host
from vestige.api.captures import AddText
from vestige.api.exchange import Import
from vestige.api.waiting import AwaitReading, CatchUp
from vestige.core.entries import MAX_CHARACTERS
from vestige.demo import CLIP
from vestige.device.host import Host
from vestige.engine import Duty, Engine, open_engine
from vestige.models.files.cache import ModelCache
from vestige.models.files.catalogue import DOWNLOAD_BYTES, INFERENTIAL_ENCODER
from vestige.models.runtime.threads import thread_count

WRITERS = ("diary", "errands", "understated")  # none of them is trained on
ENTRIES, IMPORTED, COLD_RUNS = 200, 1000, 7


def bare_seconds(path: Path, texts: list[str]) -> float:
    """Return the mean time of one warm pass of the encoder alone."""
    from llama_cpp import Llama

    threads = thread_count()
    model = Llama(
        str(path), embedding=True, n_threads=threads, n_threads_batch=threads, verbose=False
    )
    model.embed("Warming up.")
    return timeit(lambda: [model.embed(text) for text in texts], number=1) / len(texts)


async def add(engine: Engine, text: str) -> None:
    """Add an entry, and wait until it is read."""
    await engine.ask(AwaitReading((await engine.ask(AddText(text))).id))


async def warm(host: Host, texts: list[str], baseline: float) -> None:
    """Time entries through a running engine, and print the table."""
    async with open_engine(host, Duty.CAPTURES) as engine:
        await add(engine, "Warming up.")
        ours = [await seconds(add, engine, text) for text in texts[:ENTRIES]]
        longest = " ".join(texts)[:MAX_CHARACTERS]
        long = [await seconds(add, engine, longest[: len(longest) // n]) for n in (10, 1)]
    async with open_engine(host) as engine:
        await add(engine, "Warming up.")
        await engine.ask(CatchUp())
        path = diary_file(host, examples(*WRITERS), IMPORTED, labelled=False)
        batched = await seconds(engine.ask, Import(path)) + await seconds(engine.ask, CatchUp())
    each = {
        "one bare e5-small pass": baseline,
        "capture, three lenses, verdicts, commit, patterns": sum(ours) / ENTRIES,
        f"the same in an import of {IMPORTED:,}, search vectors too": batched / IMPORTED,
    }
    rows = [(name, f"{t * 1000:.1f}", f"{t / baseline:.1f}×") for name, t in each.items()]
    report(["warm, mean", "ms an entry", "against the bare pass"], rows)
    print(f"One entry of 10,000 characters: {long[0]:.1f} s; of 100,000: {long[1]:.1f} s")


def cold(host: Host, texts: list[str]) -> None:
    """Time whole commands, each in a new process, and print the table."""
    commands = {
        "add TEXT": [("add", text) for text in texts[:COLD_RUNS]],
        "history": [("history",)] * COLD_RUNS,
        "patterns": [("patterns",)] * COLD_RUNS,
        "add --audio (the demo's clip)": [("add", "--audio", str(CLIP))] * 3,
        "demo": [("demo",)],
    }
    rows = []
    for name, runs in commands.items():
        times, peaks = zip(*(command(host, *words) for words in runs), strict=True)
        rows.append((name, f"{median(times):.2f}", f"{max(peaks):.0f}"))
    report(["a new process, median", "s", "peak MB"], rows)


def main() -> None:
    texts = [row["text"] for row in examples(*WRITERS)]
    with throwaway_host() as host:
        # In a process of its own, since two sets of OpenMP threads would slow each other.
        with get_context("spawn").Pool(1) as apart:
            encoder = ModelCache(host.models).path(INFERENTIAL_ENCODER)
            baseline = apart.apply(bare_seconds, [encoder, texts[:ENTRIES]])
        trio.run(warm, host, texts, baseline)
        cold(host, texts[ENTRIES:])
    print(f"Download: {DOWNLOAD_BYTES / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
