"""Runs `vestige` with a task beside it that says, when asked, what is on the screen.

The probe only looks. Touches and keys reach the app from the X server, as a user's do.
"""

import json
import os
import re
import sys
import time

import trio

from tests.ui.handset import staged_handset
from vestige.cli.main import main
from vestige.remote import parent
from vestige.ui import launch


def look():
    from kivy.core.window import Window

    from vestige.ui.widgets.controls import Tap
    from vestige.ui.widgets.fields import TextField
    from vestige.ui.widgets.scroll import Scroll
    from vestige.ui.widgets.text import Text

    def things(widget, low, high, inert=False):
        x, y = widget.to_window(*widget.pos)
        if isinstance(widget, Scroll):
            low, high = max(y, shell.toast.top if shell.toast else 0), y + widget.height
            inert = widget.inert
        middle = y + widget.height / 2
        place = {
            "x": round(x + widget.width / 2),
            "y": round(Window.height - middle),
            "inert": inert,
            "size": list(widget.size),
            "beyond": 1 if middle < low + 4 else -1 if middle > high - 4 else 0,
        }
        if isinstance(widget, Text):
            yield {"kind": "text", "words": " ".join(widget.words.split()), **place} | marks(widget)
        elif isinstance(widget, Tap):
            yield {"kind": "tap", "words": widget.name, **place}
        elif isinstance(widget, TextField):
            kind = "focus" if widget.focus else "field"
            yield {"kind": kind, "words": widget.text or widget.hint_text, **place}
        for child in reversed(widget.children):
            yield from things(child, low, high, inert)

    shell = Window.children[-1]
    return list(things(shell.sheet or shell, 0, Window.height))


def marks(text):
    return {"marked": re.findall(r"\[u\]\[color=#\w+\](.*?)\[/color\]", text.text)}


def held():
    """The words of every screen that the shell keeps, in sight or not."""
    from kivy.core.window import Window

    widgets = (widget for screen in Window.children[-1]._screens for widget in screen.walk(True))
    return " ".join(getattr(widget, "words", "") for widget in widgets)


def photograph(path):
    from kivy.core.window import Window
    from kivy.graphics.opengl import GL_RGBA, GL_UNSIGNED_BYTE, glReadPixels
    from PIL import Image

    Window.dispatch("on_draw")
    pixels = glReadPixels(0, 0, *Window.size, GL_RGBA, GL_UNSIGNED_BYTE)
    picture = Image.frombytes("RGBA", tuple(Window.size), pixels).convert("RGB")
    picture.transpose(Image.Transpose.FLIP_TOP_BOTTOM).save(path)


class Stopwatch:
    """When each turn of the event loop began, and when the last drawn frame was."""

    def __init__(self):
        from kivy.clock import Clock
        from kivy.core.window import Window

        self.turns, self.firsts = [], {}
        Clock.schedule_interval(self.turn, 0)
        Window.bind(on_flip=self.drawn)

    def turn(self, _):
        self.turns.append((time.monotonic(), time.process_time()))

    def drawn(self, _):
        for words in [words for words, when in self.firsts.items() if when is None]:
            if any(words in thing["words"] for thing in look()):
                self.firsts[words] = time.monotonic()

    def frames(self):
        turns, self.turns = self.turns, []
        return turns

    def watch_for(self, words):
        self.firsts[words] = None

    def first_drawn(self, words):
        return self.firsts[words]


async def answer_questions():
    while "vestige.ui.app" not in sys.modules:  # noqa: ASYNC110 (an import has no event)
        await trio.sleep(0.01)
    from kivy.core.window import Window

    from vestige.ui.screen import next_frame

    watch = Stopwatch()
    answers = {
        "turn": lambda: None,
        "look": look,
        "held": held,
        "photograph": photograph,
        "frames": watch.frames,
        "watch_for": watch.watch_for,
        "first_drawn": watch.first_drawn,
        "minimise": lambda: Window.dispatch("on_minimize"),
        "restore": lambda: Window.dispatch("on_restore"),
        "may_sleep": lambda: Window.allow_screensaver,
    }
    while True:
        await trio.lowlevel.wait_readable(0)
        if not (line := os.read(0, 65536)):
            os._exit(0)
        await next_frame()
        question, *values = json.loads(line)
        print(json.dumps(answers[question](*values)), flush=True)


async def probed(*arguments, launch=launch.launch):
    async with trio.open_nursery() as nursery:
        nursery.start_soon(answer_questions)
        await launch(*arguments, handset=staged_handset())
        nursery.cancel_scope.cancel()


def command(module, *arguments, command=parent.python_command):
    engine = module == "vestige.remote.simulator" and os.environ.get("PROBE_ENGINE")
    return command(engine or module, *arguments)


if __name__ == "__main__":
    launch.launch, parent.python_command = probed, command
    main()
