"""Running one step of the set-up, and telling the user how it is going."""

import re
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

BAR_WIDTH = 24
SHOWN_ON_FAILURE = 20
_BUILD_PROGRESS = re.compile(r"\s*\[(?:(?P<done>\d+)/(?P<total>\d+)| *(?P<percent>\d+)%)\] ")

Command = Sequence[str | Path]


class SetupFailed(Exception):
    """Raised when a step of the set-up fails, with what to tell the user."""


def tell(text: str, end: str = "\n") -> None:
    """Print a message to standard error.

    Standard output belongs to the command being run, which may be printing JSON.
    """
    print(text, end=end, file=sys.stderr, flush=True)


def succeeds(command: Command) -> bool:
    """Run a command silently, and return whether it exited with 0."""
    try:
        return subprocess.run(command, capture_output=True, check=False).returncode == 0
    except OSError:
        return False


def step(title: str, command: Command, log: Path, env: Mapping[str, str] | None = None) -> None:
    """Run a command with its output in `log`, showing one line of progress in its place."""
    with (
        log.open("w", encoding="utf-8") as record,
        _Progress(title) as progress,
        subprocess.Popen(
            command,
            env=env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as process,
    ):
        for line in process.stdout or ():
            record.write(line)
            progress.read(line)
    if process.returncode:
        tail = log.read_text(encoding="utf-8").splitlines()[-SHOWN_ON_FAILURE:]
        advice = f"{title} failed. The whole output is in {log}; run this again once it is mended."
        raise SetupFailed("\n".join([*tail, advice]))


class _Progress:
    """On a terminal, one line that is redrawn; elsewhere, a new line at each tenth."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._percent: int | None = None
        self._started = time.monotonic()
        self._live = sys.stderr.isatty()
        self._over = threading.Event()
        self._clock = threading.Thread(target=self._tick, daemon=True)

    def __enter__(self) -> "_Progress":
        if self._live:
            self._clock.start()
        else:
            tell(self._title)
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._over.set()
            self._clock.join()
            tell(f"\r{self._line()}")

    def read(self, line: str) -> None:
        """Follow a build by Ninja's "[12/102]" or Make's "[ 12%]"."""
        if found := _BUILD_PROGRESS.match(line):
            percent = int(found["percent"] or 100 * int(found["done"]) // int(found["total"]))
            tenths_before, self._percent = (self._percent or 0) // 10, percent
            if not self._live and percent // 10 > tenths_before:
                tell(self._line())

    def _tick(self) -> None:
        while not self._over.is_set():
            tell(f"\r{self._line()}", end="")
            self._over.wait(0.5)

    def _line(self) -> str:
        minutes, seconds = divmod(int(time.monotonic() - self._started), 60)
        line = f"{self._title}  {minutes}:{seconds:02}"
        if self._percent is None:
            return line
        bar = "#" * (BAR_WIDTH * self._percent // 100)
        return f"{line}  [{bar:.<{BAR_WIDTH}}] {self._percent:3}%"
