"""What the benchmarks share: a throwaway store, real entries, a stopwatch and a table."""

import datetime as dt
import json
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click
from msgspec.structs import replace
from rich import box
from rich.console import Console
from rich.table import Table

from vestige.device.host import Host, this_computer
from vestige.handlers import waiting
from vestige.models.files.cache import ModelCache
from vestige.models.files.catalogue import COMPACT

WRITERS = Path(__file__).parents[1] / "training" / "data"

quick_option = click.option(
    "--quick", is_flag=True, help="Smaller inputs, to finish in two minutes on two idle cores."
)


class Stopwatch:
    """The clock that `seconds` and `command` read: the wall's, unless `--cpu-time` is given."""

    cpu_time = False

    @classmethod
    def now(cls) -> float:
        """Return the clock's reading in seconds."""
        return time.process_time() if cls.cpu_time else time.perf_counter()


def _use_cpu_time(context: click.Context, option: click.Parameter, given: bool) -> None:
    """Switch to CPU time. Waiting polls by the wall clock, which a busy core would overcharge."""
    Stopwatch.cpu_time = given
    if given:
        waiting.LOOK_SECONDS *= 20


cpu_time_option = click.option(
    "--cpu-time",
    is_flag=True,
    expose_value=False,
    callback=_use_cpu_time,
    help="For a busy machine. Pin the run to one core, or idle threads count as work.",
)


@contextmanager
def throwaway_host() -> Iterator[Host]:
    """This computer, with its models fetched and an empty data folder."""
    host = this_computer()
    ModelCache(host.models).get(COMPACT, lambda progress: None, threading.Event())
    with tempfile.TemporaryDirectory(prefix="vestige-bench-") as folder:
        yield replace(host, home=Path(folder) / "home")


def examples(*writers: str) -> list[dict]:
    """Return the labelled training entries of some writers, or of all, in a fixed shuffle."""
    files = [WRITERS / f"{name}.jsonl" for name in writers] or sorted(WRITERS.glob("*.jsonl"))
    rows = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    random.Random(0).shuffle(rows)
    return rows


def long_entries(count: int) -> list[str]:
    """Return different entries of 400 words each, made of the training entries."""
    words = [word for row in examples() for word in row["text"].split()]
    return [" ".join(words[400 * n : 400 * (n + 1)]) for n in range(count)]


def diary_file(host: Host, rows: Sequence[dict], count: int, *, labelled: bool) -> str:
    """Write `count` entries over the last 1,000 days to a file to import, and return its path."""
    path, now = host.home.with_name("diary.jsonl"), host.now()
    with path.open("w") as file:
        for n in range(count):
            row = rows[n % len(rows)]
            at = now - dt.timedelta(days=1000 * (n + 1) / count)
            fields = ("text", "label", "tags", "tone") if labelled else ("text",)
            line = {name: row.get(name) for name in fields} | {"at": at.isoformat()}
            print(json.dumps(line), file=file)
    return str(path)


async def seconds(work: Callable[..., Awaitable[object]], *args: object) -> float:
    """Await a function, and return how long it took."""
    started = Stopwatch.now()
    await work(*args)
    return Stopwatch.now() - started


def command(host: Host, *words: str) -> tuple[float, float]:
    """Run one `vestige` command in a new process, and return its seconds and peak MB."""
    environment = os.environ | {"VESTIGE_HOME": str(host.home), "VESTIGE_MODELS": str(host.models)}
    # Through a small parent, since a child's peak starts at the size of the process that forked it.
    meter = (
        "import resource, subprocess, sys, time; started = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, capture_output=True);"
        "used = resource.getrusage(-1);"
        "print(time.perf_counter() - started, used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    argv = [sys.executable, "-c", meter, sys.executable, "-m", "vestige", *words]
    wall, cpu, kibibytes = subprocess.check_output(argv, env=environment).split()
    return float(cpu if Stopwatch.cpu_time else wall), int(kibibytes) * 1024 / 1e6


def megabytes(pid: int | str = "self") -> float:
    """Return a process's resident memory now. A peak would only show the models loading."""
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def report(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Print a table in Markdown."""
    table = Table(*columns, box=box.MARKDOWN)
    for row in rows:
        table.add_row(*map(str, row))
    Console(width=120, markup=False).print(table)
