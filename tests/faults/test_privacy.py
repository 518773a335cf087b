"""The user's words stay in the data folder, where only the user can read them."""

import os
import resource
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from tests.exchange.files import holders
from tests.faults.diary import SECRET, zero_pages
from vestige.api.captures import AddAudio, AddText
from vestige.api.exchange import KeepExport
from vestige.api.search import Search
from vestige.api.waiting import CatchUp
from vestige.demo import CLIP
from vestige.remote.client import open_remote
from vestige.remote.parent import spawn
from vestige.remote.simulator import Simulation

ELSEWHERE = ("HOME", "TMPDIR", "SQLITE_TMPDIR", "XDG_CACHE_HOME", "XDG_DATA_HOME", "WATCHED")
SPOKEN = "outline"  # in the demo's clip


@pytest.fixture
def outside(tmp_path, monkeypatch):
    """Has each process watched, and gives a folder with every other place that it might write."""
    for name in ELSEWHERE:
        (folder := tmp_path / "outside" / name).mkdir(parents=True)
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).with_name("watch")))
    monkeypatch.chdir(folder.parent)
    usual = os.umask(0)
    yield folder.parent
    os.umask(usual)


async def test_a_full_run_uses_no_network_and_leaves_words_only_in_private_files(
    real_models, outside, vestige, monkeypatch, tmp_path, capfd
):
    untouched = (outside / "SQLITE_TMPDIR").stat().st_mtime_ns  # SQLite unlinks its files at once
    for name, value in vestige.environment.items():
        monkeypatch.setenv(name, value)
    (exports := tmp_path / "exports").mkdir(mode=0o700)
    async with open_remote(partial(spawn, Simulation.__module__, "{}")) as app:
        await app.ask(KeepExport(str(exports)))
        await app.ask(AddText(f"Wiped out after the {SECRET} meeting."))
        await app.ask(AddAudio(str(CLIP)))
        await app.ask(CatchUp())
        assert (await app.ask(Search(f"{SECRET} meeting"))).found
    entry = vestige.json("add", "-", stdin=f"I'll ring {SECRET} tomorrow.".encode())
    vestige.shows("export", exports / "out.zip")
    vestige.shows("delete", entry["id"], "--yes")
    zero_pages(vestige.home, 1)
    assert vestige.json("doctor", "--recover")["recovered"]["entries"] == 2

    assert Simulation.__module__ in (outside / "WATCHED/processes").read_text()
    assert not (outside / "WATCHED/network").exists()
    assert (outside / "SQLITE_TMPDIR").stat().st_mtime_ns == untouched
    for word in (SECRET, SPOKEN):
        assert holders(vestige.home, word) and not holders(outside, word)
        assert word not in "".join(capfd.readouterr())
    paths = [vestige.home, *vestige.home.rglob("*"), *exports.iterdir()]
    assert [path for path in paths if path.stat().st_mode & 0o077] == []


def test_the_watch_does_see_a_download_being_tried(outside, modelless):
    modelless.run("models", "get", "compact")
    assert "socket.connect ('127.0.0.1'" in (outside / "WATCHED/network").read_text()


async def test_a_store_that_was_copied_here_is_made_private(diary, host, start):
    (host.home / "vestige.db").chmod(0o644)
    async with start():
        assert {path.stat().st_mode & 0o777 for path in host.home.glob("vestige.db*")} == {0o600}


def test_a_traceback_shows_where_and_never_what(modelless):
    program = """
import threading
from vestige.cli.main import main
from vestige.store import entries

async def save(db, batch):
    thread = threading.Thread(target=int, args=[batch[0].text])
    thread.start(), thread.join()
    float(batch[0].text)

entries.save = save
main()"""
    command = [sys.executable, "-c", program, "add", SECRET]
    ran = subprocess.run(command, env=modelless.environment, capture_output=True, text=True)
    assert ran.stderr.count("ValueError") == 2 and "in save" in ran.stderr
    assert SECRET not in ran.stderr + ran.stdout


def test_a_native_crash_dumps_no_memory(modelless, tmp_path):
    def allow_dumps():
        resource.setrlimit(resource.RLIMIT_CORE, resource.getrlimit(resource.RLIMIT_CORE)[1:] * 2)

    with modelless.start("add", "-", preexec_fn=allow_dumps, cwd=tmp_path) as process:
        process.stdin.write(SECRET.encode() * 30_000)  # more than a pipe holds
        process.stdin.flush()
        assert resource.prlimit(process.pid, resource.RLIMIT_CORE) == (0, 0)
        assert int(Path(f"/proc/{process.pid}/coredump_filter").read_text(), 16) == 0
        process.send_signal(signal.SIGABRT)
        assert process.wait() == -signal.SIGABRT
    assert not holders(tmp_path, SECRET)
