"""The files that the spec packs, run with nothing but the packages that it pins."""

import json
import os
import shutil
import subprocess
import sys
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.android.test_imports import outside_imports
from tests.android.test_recipes import locked
from tests.ui.driver import virtual_display
from tools import apk
from tools.environment import RUNTIME_LOCK
from vestige.demo import CLIP
from vestige.device.audio_files import decode

# It would have to be compiled, and suits any Python, so the project's own copy stands in.
BORROWED = "llama-cpp-python", "llama_cpp"
ANDROID_ONLY = {"python3", "hostpython3", "sqlite3", "pyjnius"}


def site_packages(environment):
    return next(environment.glob("lib/python3*/site-packages"))


@pytest.fixture(scope="module")
def phone(forge, pins):
    """An environment with the phone's Python and packages, but a Kivy that has a wheel for it."""
    pins = pins | {"kivy": locked(RUNTIME_LOCK)["kivy"]}
    wanted = [
        f"{name}=={pins[name]}" for name in sorted(pins.keys() - ANDROID_ONLY - {BORROWED[0]})
    ]

    def make(folder):
        subprocess.check_call([forge / "python", "-m", "venv", folder])
        install = ["install", "--quiet", "--no-deps", "--only-binary=:all:", *wanted]
        subprocess.check_call([folder / "bin/pip", *install])
        shutil.rmtree(site_packages(folder) / "pywhispercpp")  # as its recipe leaves it out
        for module in ("_bz2", "_lzma"):  # which the phone's Python lacks
            (site_packages(folder) / f"{module}.pth").write_text(
                f"import sys; sys.modules[{module!r}] = None"
            )
        (site_packages(folder) / BORROWED[1]).symlink_to(Path(find_spec(BORROWED[1]).origin).parent)

    return apk.kept("phone", f"{forge} {sys.prefix} {wanted}", make)


@pytest.fixture
def run_packed(packed, gradle, tmp_path):
    def run_packed(environment, part, *arguments, **variables):
        python, app = environment / "bin/python", shutil.copytree(packed, tmp_path / "app")
        subprocess.check_call([python, "-OO", "-m", "compileall", "-bq", app])
        for source in app.rglob("*.py"):
            source.unlink()
        variables |= {"HOME": tmp_path, "PYTHONPATH": ".", "PYTHONOPTIMIZE": "2"}
        variables |= {"PYTHONPYCACHEPREFIX": environment / "bytecode", "PATH": os.environ["PATH"]}
        script, libraries = Path(__file__).with_name("packed_run.py"), gradle / "libs/arm64-v8a"
        command = [python, "-P", script, part, libraries, *arguments]
        return json.loads(subprocess.check_output(command, cwd=app, env=variables, timeout=180))

    return run_packed


@pytest.fixture
def speech(tmp_path):
    """The demo's clip as raw sound, since the phone's packages have no decoder."""
    (tmp_path / "speech").write_bytes(b"".join(decode(CLIP)))
    return tmp_path / "speech"


def test_whatever_has_no_recipe_is_pure_python_and_has_all_that_it_needs(phone, create, pins):
    installed = distributions(path=[str(site_packages(phone))])
    installed = {canonicalize_name(package.name): package for package in installed}
    android = {"python_full_version": pins["python3"], "sys_platform": "android", "extra": ""}
    android |= {"python_version": pins["python3"].rpartition(".")[0], "platform_system": "Android"}
    for package in (installed[canonicalize_name(name)] for name in create["pip"]):
        assert "-none-any" in package.read_text("WHEEL"), package.name
        for need in map(Requirement, package.requires or ()):
            if (package.name, need.name) == ("fpdf2", "Pillow"):  # only for images
                continue
            if not need.marker or need.marker.evaluate(android):
                assert pins[canonicalize_name(need.name)] in need.specifier, package.name


def test_on_the_phones_python_the_engine_hears_reads_and_finds_with_the_bundled_models(
    run_packed, phone, speech
):
    did = run_packed(phone, "engine", speech)
    assert "outline" in did["heard"]
    assert did["failed"] == 0
    assert did["found"] and did["patterns"] and did["roast"]
    assert did["pdf"] == "%PDF"


def test_every_package_that_the_phone_imports_loads_with_only_its_packages(run_packed, phone, spec):
    needed = {name for _, name in outside_imports(spec) if not name.startswith(("jnius", "kivy"))}
    assert run_packed(phone, "load", *sorted(needed)) == len(needed)


def test_the_self_check_finds_nothing_broken_on_the_phones_python(run_packed, phone, speech):
    results = run_packed(phone, "self_check", speech)
    assert len(results) > 5
    assert [result for result in results if result["health"] != "fine"] == []


@pytest.mark.extra(group="window")
def test_the_app_opens_from_the_packed_files(run_packed, phone):
    with virtual_display() as display:
        assert "Continue" in run_packed(phone, "app", DISPLAY=display)
