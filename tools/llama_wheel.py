"""llama-cpp-python is published only as source, so it is compiled once and its wheel kept."""

import os
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

from tools.steps import Command, SetupFailed, step, succeeds, tell

LEAN_HOOK = Path(__file__).resolve().with_name("lean-llama.cmake")


def wheels_folder() -> Path:
    """Return the folder for compiled wheels, beside the models in Vestige's cache."""
    if sys.platform == "win32":
        return Path(os.environ["LOCALAPPDATA"], "vestige", "vestige", "Cache", "wheels")
    default = Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache")
    return Path(os.environ.get("XDG_CACHE_HOME") or default, "vestige", "wheels")


def install(pip: Command, pin: str, log: Path) -> None:
    """Install `pin` from the kept wheels, compiling it first if pip can use none of them."""
    wheels = wheels_folder()
    wheels.mkdir(parents=True, exist_ok=True)
    kept: Command = ["--no-index", "--only-binary=:all:", "--find-links", wheels]
    from_kept = [*pip, "install", "--no-deps", *kept, pin]
    if not succeeds(from_kept):
        _compile(pip, pin, wheels, log)
        step("Installing llama.cpp", from_kept, log)


def _compile(pip: Command, pin: str, wheels: Path, log: Path) -> None:
    if not _has_compiler():
        raise SetupFailed(
            "No C++ compiler was found. Install one (Debian and Ubuntu: `sudo apt install g++`; "
            "macOS: `xcode-select --install`) and run this again."
        )
    tell("llama.cpp has to be compiled for this machine. That takes up to 12 minutes, once:")
    tell(f"the result is kept in {wheels}.")
    lean = shlex.quote(f"-DCMAKE_PROJECT_llama.cpp_INCLUDE={LEAN_HOOK.as_posix()}")
    env = os.environ | {"CMAKE_ARGS": f"{lean} {os.environ.get('CMAKE_ARGS', '')}"}
    with tempfile.TemporaryDirectory(dir=wheels) as staging:
        # pip's own cache may hold a wheel that was built with other options.
        options = ["--verbose", "--no-deps", "--no-cache-dir", "--wheel-dir", staging]
        step("Compiling llama.cpp", [*pip, "wheel", *options, pin], log, env)
        for wheel in Path(staging).glob("*.whl"):
            wheel.replace(wheels / wheel.name)


def _has_compiler() -> bool:
    found_by_cmake = sys.platform == "win32" or "CXX" in os.environ
    return found_by_cmake or any(map(shutil.which, ("c++", "g++", "clang++")))
