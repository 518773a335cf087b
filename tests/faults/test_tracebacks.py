"""A crash tells all that it can without quoting an entry."""

import ctypes
import sqlite3
import subprocess
import sys
from contextlib import closing
from importlib import import_module
from pathlib import Path

import pytest

from vestige.core.errors import ModelTrouble
from vestige.device.crashes import redacted_traceback
from vestige.models.generative.process import ModelProcess
from vestige.models.profile import ModelFiles

WORDS = "marker"


def query(sql):
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(sql)


def wrapped():
    try:
        ctypes.CDLL("libabsent.so")
    except OSError as error:
        raise ExceptionGroup(WORDS, [RuntimeError(WORDS)]) from error


@pytest.mark.parametrize(
    ("fault", "kept"),
    [
        (wrapped, "libabsent.so"),
        (lambda: import_module("absent"), "No module named 'absent'"),
        (lambda: query("CREATE VIRTUAL TABLE t USING fts9(a)"), "no such module: fts9"),
        (lambda: query(f"SELECT {WORDS}"), "OperationalError: SQLITE_ERROR"),
        (lambda: Path(WORDS).read_text(), "FileNotFoundError: No such file or directory"),
        (lambda: WORDS.lacking, "str has no lacking"),
        (lambda: getattr(sys, WORDS), "AttributeError"),
        (lambda: int(f"dlopen {WORDS}"), "ValueError"),
        (lambda: {}[WORDS], "KeyError"),
    ],
)
def test_a_traceback_keeps_what_the_code_or_the_system_said(fault, kept):
    with pytest.raises(Exception) as raised:
        fault()
    told = redacted_traceback(raised.value)
    assert any(kept in line for line in told.splitlines() if not line.startswith(" "))
    assert WORDS not in told


def test_the_last_crash_is_kept_for_the_self_check(tmp_path):
    code = """import pathlib, sys, vestige.device.crashes as crashes
crashes.redact_crashes(pathlib.Path(sys.argv[1]))
int(sys.argv[2])"""
    command = [sys.executable, "-c", code, tmp_path / "crash.txt", WORDS]
    printed = subprocess.run(command, capture_output=True, text=True).stderr
    assert (tmp_path / "crash.txt").read_text() == printed
    assert "ValueError" in printed and WORDS not in printed


async def test_a_models_child_that_cannot_load_passes_on_the_linkers_line(tmp_path, monkeypatch):
    monkeypatch.setenv("LLAMA_CPP_LIB_PATH", str(tmp_path))
    for name in ("libllama.so", "libllama.dylib"):
        (tmp_path / name).write_text("not a library")
    files = ModelFiles("Gemma", tmp_path / "gemma.gguf", None)
    with (
        closing(ModelProcess(lambda: files, tmp_path)) as process,
        pytest.raises(ModelTrouble, match=r"Gemma crashed \(.*libllama"),
    ):
        await process.load()
