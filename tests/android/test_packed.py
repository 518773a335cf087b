"""The files that the spec packs, run with nothing but the packages that it pins."""

import ast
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

from tests.ui.driver import virtual_display
from tools import apk
from vestige.demo import CLIP
from vestige.device.audio_files import decode

# These can't come from pip here, or not for Python 3.14, so the project's own copies stand in.
BORROWED = {"kivy": "kivy", "llama-cpp-python": "llama_cpp"}
ANDROID_ONLY = {"python3", "hostpython3", "sqlite3", "pyjnius"}
# What a packed module may import that the phone lacks, since only a computer gets that far.
DESKTOP_ONLY = {
    "vestige.device.audio_files": {"av"},
    "vestige.device.sound_card": {"av", "sounddevice"},
    "vestige.exchange.memo_tags": {"av"},
    "vestige.models.files.converters": {"vestige.models.conversion"},
    "vestige.models.files.cache": {"vestige.models.conversion", "vestige.models.files.download"},
}


def site_packages(environment):
    return next(environment.glob("lib/python3*/site-packages"))


def environment_for(python, pins):
    wanted = [f"{name}=={pins[name]}" for name in sorted(pins.keys() - ANDROID_ONLY - {*BORROWED})]

    def make(folder):
        subprocess.check_call([python, "-m", "venv", folder])
        install = ["install", "--quiet", "--no-deps", "--only-binary=:all:", *wanted]
        subprocess.check_call([folder / "bin/pip", *install])
        shutil.rmtree(site_packages(folder) / "pywhispercpp")  # as its recipe leaves it out
        for module in filter(find_spec, BORROWED.values()):
            (site_packages(folder) / module).symlink_to(Path(find_spec(module).origin).parent)

    return apk.kept("phone", f"{python} {sys.prefix} {wanted}", make)


@pytest.fixture(scope="module")
def phone(forge, pins):
    return environment_for(forge / "python", pins)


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


def test_whatever_has_no_recipe_is_pure_python_and_has_all_that_it_needs(phone, create, pins):
    installed = distributions(path=[str(site_packages(phone))])
    installed = {canonicalize_name(package.name): package for package in installed}
    android = {"python_full_version": pins["python3"], "sys_platform": "android", "extra": ""}
    android |= {"python_version": pins["python3"].rpartition(".")[0], "platform_system": "Android"}
    for package in (installed[canonicalize_name(name)] for name in create["pip"]):
        assert "-none-any" in package.read_text("WHEEL"), package.name
        for need in map(Requirement, package.requires or ()):
            if not need.marker or need.marker.evaluate(android):
                assert pins[canonicalize_name(need.name)] in need.specifier, package.name


def imports(file):
    """Those inside functions too, but not those that only a type checker follows."""
    nodes = [ast.parse(file.read_bytes())]
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module
        elif isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            nodes += node.orelse
        else:
            nodes += ast.iter_child_nodes(node)


def test_the_phone_has_every_module_that_a_packed_file_imports(phone, packed):
    there = {path.name.partition(".")[0] for path in site_packages(phone).iterdir()}
    there |= {*sys.stdlib_module_names, *BORROWED.values(), "android", "jnius"}
    there -= {"pywhispercpp", "pip", "bz2", "lzma"}  # the last two have recipes that aren't used
    modules = {
        ".".join(file.relative_to(packed).with_suffix("").parts).removesuffix(".__init__"): file
        for file in packed.rglob("*.py")
    }
    lacking = {
        (module, name)
        for module, file in modules.items()
        for name in imports(file)
        if name not in modules and name.partition(".")[0] not in there
        if not name.startswith(tuple(DESKTOP_ONLY.get(module, ())))
    }
    assert not lacking


def test_on_the_phones_python_the_engine_hears_reads_and_finds_with_the_bundled_models(
    run_packed, phone, tmp_path
):
    (speech := tmp_path / "speech").write_bytes(b"".join(decode(CLIP)))
    did = run_packed(phone, "engine", speech)
    assert "outline" in did["heard"]
    assert did["failed"] == 0
    assert did["found"] and did["patterns"] and did["roast"]


@pytest.mark.extra(group="window")
def test_the_app_opens_from_the_packed_files(run_packed, pins):
    if not find_spec("kivy"):
        pytest.skip("it needs Kivy")
    with virtual_display() as display:
        words = run_packed(environment_for(sys.executable, pins), "app", DISPLAY=display)
    assert "Continue" in words
