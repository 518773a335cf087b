"""The phone's calls into Java: their types, and then the calls themselves on a JVM."""

import os
import subprocess
import sys

import pytest

from tests.phone.jdk import ROOT, compile_java


def python(*arguments, **environment):
    command = [sys.executable, "-m", *map(str, arguments)]
    return subprocess.run(
        command, cwd=ROOT, env=os.environ | environment, capture_output=True, text=True
    )


@pytest.mark.extra(group="jvm")
def test_the_java_compiles_and_the_device_code_runs_through_pyjnius(tmp_path):
    options = "-o", "python_files=check_*.py", "-p", "no:faulthandler", "-p", "no:cacheprovider"
    ran = python(
        "pytest",
        "-q",
        *options,
        "tests/phone/on_jvm",
        DOUBLES=str(compile_java(tmp_path)),
        LC_ALL="C.UTF-8",
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr


def test_mypy_passes_the_java_calls_and_catches_a_wrong_name_or_argument(tmp_path):
    source = (ROOT / "vestige/device/android/microphone.py").read_text()
    wrong = source.replace(".startRecording()", ".beginRecording()").replace(
        "room), 0,", 'room), "",'
    )
    (tmp_path / "wrong.py").write_text(wrong)
    checked = "vestige/device/android", tmp_path / "wrong.py"
    cache = ROOT / ".mypy_cache/phone"
    found = python("mypy", "--follow-imports=silent", f"--cache-dir={cache}", *checked).stdout
    errors = [line for line in found.splitlines() if ": error: " in line]
    assert all("wrong.py" in error for error in errors), found
    assert 'has no attribute "beginRecording"' in errors[0]
    assert 'No overload variant of "read"' in errors[1]
