"""The main job's speed and memory, beside one bare pass of e5-small through llama.cpp.

python -m bench.engine
"""

import os
import threading
import time
from statistics import median

import trio
from llama_cpp import Llama

from bench.setting import command, diary_file, examples, report, seconds, throwaway_host
from vestige.api.captures import AddText
from vestige.api.exchange import Import
from vestige.api.waiting import AwaitReading, CatchUp
from vestige.core.entries import MAX_CHARACTERS
from vestige.demo import CLIP
from vestige.device.host import Host
from vestige.engine import Duty, Engine, open_engine
from vestige.models.catalogue import DOWNLOAD_BYTES, WORDPIECES, Architecture, File, Model
from vestige.models.shelf import Shelf

WRITERS = ("diary", "errands", "understated")  # none of them is trained on
ENTRIES, IMPORTED, COLD_RUNS = 200, 1000, 7


E5_SMALL = Model(
    "intfloat/e5-small-v2",
    "ffb93f3bd4047442299a41ebb6fa998a38507c52",
    Architecture.BERT,
    (
        File(
            "config.json", 615, "5dfb0363cd0243be179c03bcaafd1542d0fbb95e8cbcf575fff3e229342adc2f"
        ),
        WORDPIECES,
        File(
            "model.safetensors",
            133_466_304,
            "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1",
        ),
    ),
)


def bare_model(host: Host) -> Llama:
    shelf, threads = Shelf(host.models / "bench"), len(os.sched_getaffinity(0))
    shelf.get([E5_SMALL], lambda progress: None, threading.Event())
    path = str(shelf.path(E5_SMALL))
    return Llama(path, embedding=True, n_threads=threads, n_threads_batch=threads, verbose=False)


async def add(engine: Engine, text: str) -> None:
    await engine.ask(AwaitReading((await engine.ask(AddText(text))).id))


async def warm(host: Host, texts: list[str]) -> None:
    """Each entry goes through both, turn about, so that both meet the same machine."""
    model, bare, ours = bare_model(host), [], []
    async with open_engine(host, Duty.CAPTURES) as engine:
        await add(engine, "Warming up.")
        model.embed("Warming up.")
        for text in texts[:ENTRIES]:
            started = time.perf_counter()
            model.embed(text)
            bare.append(time.perf_counter() - started)
            ours.append(await seconds(add, engine, text))
        longest = " ".join(texts)[:MAX_CHARACTERS]
        long = [await seconds(add, engine, longest[: len(longest) // n]) for n in (10, 1)]
    async with open_engine(host) as engine:
        await add(engine, "Warming up.")
        await engine.ask(CatchUp())
        path = diary_file(host, examples(*WRITERS), IMPORTED, labelled=False)
        batched = await seconds(engine.ask, Import(path)) + await seconds(engine.ask, CatchUp())
    each = {
        "one bare e5-small pass": sum(bare) / ENTRIES,
        "capture, three lenses, verdicts, commit, patterns": sum(ours) / ENTRIES,
        f"the same in an import of {IMPORTED:,}, search vectors too": batched / IMPORTED,
    }
    baseline = sum(bare) / ENTRIES
    rows = [(name, f"{t * 1000:.1f}", f"{t / baseline:.1f}×") for name, t in each.items()]
    report(["warm, mean", "ms an entry", "against the bare pass"], rows)
    print(f"One entry of 10,000 characters: {long[0]:.1f} s; of 100,000: {long[1]:.1f} s")


def cold(host: Host, texts: list[str]) -> None:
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
        trio.run(warm, host, texts)
        cold(host, texts[ENTRIES:])
    print(f"Download: {DOWNLOAD_BYTES / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
