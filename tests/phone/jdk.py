"""Compiles the app's Java against the doubles.

A file in doubles/ holds many classes, without their imports. An overload that Vestige doesn't mean
to call is `native`, and so throws if pyjnius should choose it.
"""

import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
_IMPORTED = """android.app android.content android.content.pm android.database android.media
    android.net android.os android.text android.view android.view.inputmethod
    doubles org.kivy.android org.libsdl.app
    java.io java.net java.nio java.util java.util.concurrent"""
_IMPORTS = "import static java.nio.charset.StandardCharsets.UTF_8;" + "".join(
    f"import {package}.*;" for package in _IMPORTED.split()
)


def compile_java(folder):
    """Gives the folder of classes."""
    sources = list(ROOT.glob("android/java/**/*.java"))
    for page in Path(__file__).with_name("doubles").glob("*.txt"):
        _, *parts = re.split(r"(?m)^package (.*);", page.read_text())
        for package, text in zip(parts[::2], parts[1::2], strict=True):
            for source in re.split(r"(?m)^(?=public )", text)[1:]:
                name = re.search(r"(?:class|interface) (\w+)", source)[1]
                sources.append(folder / f"{name}.java")
                sources[-1].write_text(f"package {package};{_IMPORTS}\n{source}")
    subprocess.run(["javac", "-J-XX:TieredStopAtLevel=1", "-d", folder, *sources], check=True)
    return folder
