"""Opening the app. Kivy reads its settings as it is imported, so they come first."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from io import StringIO

import trio

from vestige.core.errors import DeviceTrouble
from vestige.device.handset import Handset
from vestige.remote.client import Connect, open_remote
from vestige.ui import theme

_ENVIRONMENT = {
    "KIVY_NO_ARGS": "1",
    "KIVY_NO_CONFIG": "1",
    "KIVY_NO_FILELOG": "1",
    "KIVY_LOG_MODE": "PYTHON",  # any other mode opens every logger, and some log what they store
    "KIVY_WINDOW": "sdl2",
    "KIVY_TEXT": "sdl2",
    "KIVY_IMAGE": "sdl2",
}
ENGINE_HEAD_START = 0.02


async def launch(connect: Connect, zoom: float = 1, handset: Handset | None = None) -> None:
    """Connect to the engine, and show the app until its window is closed.

    A desktop's window is shaped like a phone. Raises DeviceTrouble if no window can be opened.
    """
    if sys.platform == "linux":
        if not {"DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"} & set(os.environ):
            raise DeviceTrouble("app.no_display")
        os.environ.setdefault("SDL_VIDEODRIVER", "x11,wayland")  # never an unseen window
    async with open_remote(connect) as engine:
        await trio.sleep(ENGINE_HEAD_START)  # its process starts up while this one loads Kivy
        with _loading_kivy():
            _open_window(zoom)
            from vestige.ui.app import Vestige

        await Vestige(engine, handset).live()


@contextmanager
def _loading_kivy() -> Iterator[None]:
    """Make Kivy's log the cause of a failure in the block, and afterwards turn that log off.

    Only the log says why a provider didn't load. Later on, it can quote the text being drawn.
    """
    logger, handler = logging.getLogger("kivy"), logging.StreamHandler(said := StringIO())
    handler.setLevel(logging.WARNING)
    logger.addHandler(handler)
    try:
        yield
    except (DeviceTrouble, SystemExit):  # Kivy exits if it has no provider for text or images
        raise DeviceTrouble("app.no_window") from ImportError(said.getvalue().strip())
    finally:
        logger.disabled = True


def _open_window(zoom: float) -> None:
    """Configure Kivy and create its window, or raise DeviceTrouble if none can be made."""
    os.environ.update(_ENVIRONMENT)
    if zoom != 1:
        os.environ["KIVY_METRICS_DENSITY"] = str(zoom)
    from kivy.config import Config

    Config.set("graphics", "multisamples", 0)
    Config.setall("kivy", {"exit_on_escape": 0, "window_icon": theme.ASSETS / "icon.png"})
    if sys.platform != "android":
        width, height = (round(side * zoom) for side in theme.PHONE)
        least = {"minimum_width": round(320 * zoom), "minimum_height": height // 2}
        Config.setall("graphics", {"width": width, "height": height, **least})
        Config.remove_section("input")  # a touchpad would be read as a touch screen
        Config.add_section("input")
        Config.set("input", "mouse", "mouse,disable_multitouch")
    if import_module("kivy.core.window").Window is None:
        raise DeviceTrouble("app.no_window")
