"""Uses the real app as a person would: in an X window, with the pointer and the keyboard."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]
PATIENCE = 25


@contextmanager
def virtual_display(width=390, height=780):
    """A display of exactly the window's size, so that the two share their coordinates."""
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0"]
    with subprocess.Popen(
        [*command, f"{width}x{height}x24"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


def _status(pid):
    """A process's state, then its parent's id, and so on; nothing if it is gone."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return []


def has_ended(pid):
    return _status(pid)[:1] in ([], ["Z"])


class App:
    def __init__(self, display, home, *options, engine="", **environment):
        self.log = Path(home).with_suffix(".log")
        self.environment = os.environ | environment
        self.environment |= {"DISPLAY": display, "VESTIGE_HOME": str(home), "PROBE_ENGINE": engine}
        paths = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
        self.environment |= {"PYTHONPATH": paths, "LC_ALL": "C.UTF-8"}
        self.environment.pop("SDL_VIDEODRIVER", None)
        self.last_engine = None
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "tests.ui.probe", "app", *map(str, options)],
                env=self.environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def kill(self):
        if self.process.returncode is None:
            self.last_engine = self.engine_pid
            self.process.kill()
            self.process.communicate()

    @property
    def engine_pid(self):
        pid = self.process.pid
        pids = (int(path.name) for path in Path("/proc").glob("[0-9]*"))
        return next((each for each in pids if _status(each)[1:2] == [str(pid)]), None)

    def probe(self, *question):
        print(json.dumps(question), file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        assert answer, f"The app has ended:\n{self.log.read_text()}"
        return json.loads(answer)

    def xdotool(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self.environment, check=True)

    def words(self):
        return [thing["words"] for thing in self.probe("look") if thing["words"]]

    def until(self, condition, what):
        deadline = time.monotonic() + PATIENCE
        while not (met := condition()):
            assert time.monotonic() < deadline, f"Never {what}. On screen: {self.words()}"
            time.sleep(0.03)
        return met

    def find(self, words, nth=0):
        """The thing with exactly these words or, failing that, with these among its words."""
        things = self.probe("look")
        found = [thing for thing in things if thing["words"] == words]
        found = found or [thing for thing in things if words in thing["words"]]
        return next(iter(found[nth:]), None)

    def sees(self, *lines):
        for words in lines:
            self.until(lambda words=words: self.find(words), f"saw {words!r}")

    def stops_seeing(self, words):
        self.until(lambda: not self.find(words), f"lost sight of {words!r}")

    def reach(self, words, nth=0):
        """Wheel a thing into sight, and give its place once it has come to rest."""

        def at_rest():
            thing = self.find(words, nth)
            if thing and thing["inert"]:
                return None
            if thing and thing["beyond"]:
                if thing == self.find(words, nth):  # a new sheet has no place for one frame
                    self.wheel(2 * thing["beyond"])
                return None
            time.sleep(0.1)  # long enough for a redraw that was under way
            return thing == self.find(words, nth) and thing

        return self.until(at_rest, f"reached {words!r}")

    def tap(self, *each, nth=0):
        for words in each:
            thing = self.reach(words, nth)
            self.xdotool("mousemove", thing["x"], thing["y"], "mousedown", 1, "mouseup", 1)
            self.probe("look")

    def wheel(self, steps):
        button = 5 if steps > 0 else 4
        self.xdotool("mousemove", 12, 390, "click", "--repeat", abs(steps), "--delay", 10, button)

    def drag(self, start, end):
        moves = [("mousemove", 200, round(start + (end - start) * n / 8)) for n in range(1, 9)]
        steps = [word for move in moves for word in (*move, "sleep", 0.02)]
        self.xdotool("mousemove", 200, start, "mousedown", 1)
        for _ in range(2):  # Kivy starts a touch wherever it has got to by the next frame
            self.probe("turn")
        self.xdotool(*steps, "mouseup", 1)

    def press(self, *keys):
        for key in keys:
            self.probe("look")
            self.xdotool("key", key)

    def type(self, text):
        self.until(lambda: any(t["kind"] == "focus" for t in self.probe("look")), "had a focus")
        self.xdotool("type", "--delay", 4, "--", text)

    def steps(self, *steps):
        """For each (name, taps, words): tap, wait for the words, and yield with that name."""
        for name, taps, arrival in steps:
            self.tap(*taps)
            self.sees(arrival)
            yield name, self

    def write(self, text):
        self.tap("Type")
        self.type(text)
        self.sees(text)
        self.tap("Save")
        self.stops_seeing("New entry")
