"""The groups of tests that only `run test --all` runs, and what each needs of the machine."""

import ctypes.util
import shutil
import sys
from dataclasses import dataclass


@dataclass(frozen=True)
class Extra:
    """A group of tests that needs a system package or a download."""

    about: str
    programs: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()
    downloads: str = ""

    def missing(self) -> list[str]:
        """Return the names of what the group needs and this machine lacks."""
        if sys.platform != "linux" and (self.programs or self.libraries):
            return ["Linux"]
        programs = [name for name in self.programs if not shutil.which(name)]
        libraries = [name for name in self.libraries if not ctypes.util.find_library(name)]
        return programs + [f"lib{name}" for name in libraries]


EXTRAS = {
    "window": Extra("the app, in a real window", ("Xvfb", "xdotool"), ("GL",)),
    "microphone": Extra("recording, through ALSA", libraries=("portaudio",)),
    "jvm": Extra("the phone's calls into Java", ("javac",)),
    "buildozer": Extra(
        "the Android build",
        ("cmake", "c++", "make", "patch"),
        downloads="buildozer, and the sources of llama.cpp and whisper.cpp",
    ),
    "conda": Extra(
        "the packed app and the workflows",
        ("micromamba",),
        downloads="the phone's Python, actionlint and ShellCheck",
    ),
    "activitywatch": Extra("ActivityWatch's own server", downloads="aw-server"),
    "generative": Extra("generative models", downloads="a 724 MB model, and llama.cpp's source"),
    "mounts": Extra("a full disk, in a user namespace", ("unshare", "mount")),
}


def describe_extras() -> str:
    """Return a line for each group: what it tests, needs and downloads, and what is missing."""
    lines = ["--all adds these tests. Downloads are kept in Vestige's cache."]
    for name, extra in EXTRAS.items():
        facts = {
            "needs": ", ".join([*extra.programs, *(f"lib{each}" for each in extra.libraries)]),
            "downloads": extra.downloads,
            "MISSING": ", ".join(extra.missing()),
        }
        said = [f"{verb} {what}" for verb, what in facts.items() if what]
        lines.append(f"  {name:15}{'; '.join([extra.about, *said])}")
    lines.append("A test that lacks something is skipped, or fails if CI=true.")
    return "\n".join(lines)
