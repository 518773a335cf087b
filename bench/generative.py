"""The generative lenses on SmolLM2-360M, beside the two usual ways to ask llama.cpp for JSON.

    python -m bench.generative [--server PATH ...] [--entries N] [--memory N]

All are given the same entries and instructions, the same limits and the same threads, and take the
likeliest token. PATH is llama.cpp's `llama-server`, such as conda-forge's. A package may be
built for the oldest processors, so it is fair to name one built for this machine too.
"""

import json
import shutil
import socket
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import click
import requests
import trio

from bench.engine import WRITERS, add
from bench.harness import examples, megabytes, report, seconds, throwaway_host
from tests.generative.small_chat import SMALL_CHAT
from vestige.actors.lens_worker import read_together
from vestige.core.reading.readings import Care, FlagKind, Label, Lens
from vestige.device.host import Host
from vestige.engine import Duty, open_engine
from vestige.models.compact.profile import CompactProfile
from vestige.models.files.cache import ModelCache
from vestige.models.generative import forms, prompts
from vestige.models.generative.profile import GenerativeProfile
from vestige.models.profile import ModelFiles
from vestige.models.runtime.threads import thread_count
from vestige.wording import say

WARM_UP = "Warming up on the way to work."
EXAMPLE = {
    "label": "crashed", "cue": "now I'm wiped", "tags": ["no lunch", "budget review", "vet"],
    "state": ["wiped"], "tone": "drained",
    "commitment": {"quote": "I'll ring the vet tomorrow", "topic": "vet"},
    "care": "light",
}  # fmt: skip


def schema(lens: Lens) -> dict:
    """The lens's form in JSON. Every string is bounded, or a small model would ramble."""

    def record(**fields: dict) -> dict:
        return {"type": "object", "properties": fields, "required": list(fields)}

    def optional(kind: dict) -> dict:
        return {"anyOf": [kind, {"type": "null"}]}

    def several(kind: dict, most: int) -> dict:
        return {"type": "array", "items": kind, "maxItems": most}

    quote = {"type": "string", "maxLength": 100}
    name = {"type": "string", "maxLength": forms.LONGEST_TONE}
    flag = record(kind={"enum": list(FlagKind)}, quote=quote, against=optional(quote))
    return record(
        label=optional({"enum": list(Label)}),
        cue=optional(quote),
        tags=several(name, forms.MOST_TAGS),
        state=several(name, forms.MOST_STATE_TAGS),
        tone=optional(name),
        commitment=optional(record(quote=quote, topic=optional(name))),
        **({"flags": several(flag, forms.MOST_FLAGS)} if lens is Lens.SKEPTICAL else {}),
        care={"enum": list(Care)},
    )


def chat(lens: Lens, text: str, *, shared_first: bool = True) -> dict:
    """Build the chat request that asks for a lens's reading as JSON."""
    shared, own = prompts.for_lens(lens)
    example = say("prompts.example")
    shared = shared.replace(example[example.index("label:") :], json.dumps(EXAMPLE) + "\n")
    shared = shared.replace("one field to a line", "in JSON").replace("Write none", "Write null")
    turns = {"system": shared + own if shared_first else f"{own}\n{shared}"}
    turns["user"] = prompts.about_entry(text, ())
    return {
        "messages": [{"role": role, "content": content} for role, content in turns.items()],
        "response_format": {"type": "json_object", "schema": schema(lens)},
        "temperature": 0,
        "max_tokens": 400,
    }


def timed(read: Callable[[str], list[dict]], texts: list[str]) -> tuple[float, str]:
    """The mean seconds for an entry, and the mean tokens of a call."""
    read(WARM_UP)
    started = time.perf_counter()
    usage = [reply["usage"] for text in texts for reply in read(text)]
    elapsed = time.perf_counter() - started
    means = (
        sum(u[f"{kind}_tokens"] for u in usage) // len(usage) for kind in ("prompt", "completion")
    )
    return elapsed / len(texts), "{} in, {} out".format(*means)


def plain_calls(weights: Path, texts: list[str], *, shared_first: bool) -> tuple[float, str]:
    """Time the three lenses as plain llama-cpp-python calls."""
    from llama_cpp import Llama

    threads = thread_count(large_model=True)
    options = {"n_ctx": 2048, "n_threads": threads, "n_threads_batch": threads, "verbose": False}
    with closing(Llama(str(weights), **options)) as llama:
        return timed(
            lambda text: [
                llama.create_chat_completion(**chat(lens, text, shared_first=shared_first))
                for lens in Lens
            ],
            texts,
        )


@contextmanager
def started(server: str, weights: Path) -> Iterator[str]:
    """Run a llama.cpp server for the length of the block, and yield its address."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = (
        f"--port {port} --parallel 3 --ctx-size 6144 --threads {thread_count(large_model=True)}"
    )
    argv = [server, "--model", weights, "--host", "127.0.0.1", *options.split()]
    with subprocess.Popen(argv, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                with suppress(requests.ConnectionError):
                    if requests.get(f"http://127.0.0.1:{port}/health", timeout=10).ok:
                        break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1/chat/completions"
        finally:
            process.terminate()


def served(server: str, weights: Path, texts: list[str]) -> tuple[float, str]:
    """Time the three lenses against a llama.cpp server.

    Each lens keeps a slot of its own, so that all of its instructions stay cached.
    """
    with started(server, weights) as address, ThreadPoolExecutor(len(Lens)) as pool:

        def call(slot: int, lens: Lens, text: str) -> dict:
            body = chat(lens, text) | {"cache_prompt": True, "id_slot": slot}
            (reply := requests.post(address, json=body, timeout=600)).raise_for_status()
            return reply.json()

        return timed(lambda text: list(pool.map(call, range(3), Lens, [text] * 3)), texts)


def profile_of(host: Host, weights: Path) -> GenerativeProfile:
    """Make a generative profile that runs these weights."""
    files, compact = ModelFiles(SMALL_CHAT.name, weights), CompactProfile(ModelCache(host.models))
    return GenerativeProfile(lambda: files, compact, host.home.with_name("prefixes"))


async def ours(host: Host, weights: Path, texts: list[str]) -> tuple[float, list[float]]:
    """Time Vestige's decoder: warm, then just started without and with the saved prefix."""
    cold = []
    for warm in ([], texts):
        with closing(profile_of(host, weights)) as profile:
            cold.append(await seconds(read_together, profile, WARM_UP))
            elapsed = [await seconds(read_together, profile, text) for text in warm]
    return sum(elapsed) / len(texts), cold


async def whole_engine(host: Host, weights: Path, texts: list[str]) -> None:
    """Read entries through the engine, and print its time and memory as it goes."""
    profile, rows, elapsed = profile_of(host, weights), [], 0.0
    async with open_engine(host, Duty.CAPTURES, profile) as engine:
        for count, text in enumerate(texts, 1):
            elapsed += await seconds(add, engine, text)
            if count % max(len(texts) // 5, 1) == 0:
                rows.append(
                    (
                        count,
                        f"{elapsed / count:.1f}",
                        int(megabytes()),
                        int(megabytes(profile.process.pid)),
                    )
                )
    report(("Entries, with their lines written", "Seconds each", "Engine, MB", "Model, MB"), rows)


@click.command(help=__doc__)
@click.option("--server", "servers", multiple=True, default=["llama-server"])
@click.option("--entries", default=10)
@click.option("--memory", default=0, help="Instead, watch the memory over this many entries.")
def main(servers: list[str], entries: int, memory: int) -> None:
    texts = [row["text"] for row in examples(*WRITERS)][: memory or entries]
    with throwaway_host() as host:
        (shelf := ModelCache(host.models)).get(
            [SMALL_CHAT], lambda progress: None, threading.Event()
        )
        weights = shelf.path(SMALL_CHAT)
        if memory:
            return trio.run(whole_engine, host, weights, texts)
        if not all(map(shutil.which, servers)):
            raise click.UsageError("llama-server wasn't found. Name it with --server.")
        warm, cold = trio.run(ours, host, weights, texts)
        ways = {
            "Vestige": (warm, ""),
            **{server: served(server, weights, texts) for server in servers},
            "three create_chat_completion calls": plain_calls(weights, texts, shared_first=False),
            "the same, ordered to reuse a prefix": plain_calls(weights, texts, shared_first=True),
        }
    rows = [(way, f"{s:.2f}", f"{s / warm:.1f}", tokens) for way, (s, tokens) in ways.items()]
    report(("Three lenses, warm", "Seconds an entry", "Against Vestige", "Tokens a call"), rows)
    print("A first reading: {:.1f} s, or {:.1f} s with the prefix on disk".format(*cold))
    return None


if __name__ == "__main__":
    main()
