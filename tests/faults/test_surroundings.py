"""A disk that is full, a folder that can't be written, and others at work on the same store."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from functools import partial

import pytest
import trio

from tests.exchange.files import texts
from tests.faults.diary import contents, lines_file
from tests.ui.driver import ROOT
from vestige.api.captures import AddText
from vestige.api.entries import History
from vestige.api.exchange import Import
from vestige.api.waiting import CatchUp
from vestige.core.errors import Refused, StoreTrouble
from vestige.engine import Duty
from vestige.remote.client import open_remote
from vestige.remote.parent import spawn
from vestige.store import database, locks
from vestige.store.files import FILE_NAME

# Root may write anywhere, unless it gives that up.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] * (os.geteuid() == 0)


@pytest.mark.extra(group="mounts")
def test_a_full_disk_is_named_loses_nothing_and_locks_nobody_out(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    mount = 'mount -t tmpfs -o size=8m small "$0" && exec "$@"'  # seen by that process alone
    on_a_small_disk = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, disk]
    if subprocess.run([*on_a_small_disk, "true"]).returncode:
        pytest.skip("this system doesn't let a process mount a disk of its own")
    command = [sys.executable, "-m", "tests.faults.full_disk", disk, tmp_path]
    subprocess.run([*on_a_small_disk, *command], cwd=ROOT, check=True)


@pytest.mark.parametrize("barred", [".", FILE_NAME], ids=["folder", "file"])
def test_a_store_that_cannot_be_written_is_named_and_works_once_it_can(barred, diary, modelless):
    def run(*words):
        command = [*AS_A_USER, sys.executable, "-m", "vestige", *words]
        return subprocess.run(command, env=modelless.environment, capture_output=True, text=True)

    path = modelless.home / barred
    before, mode = contents(modelless.home)[FILE_NAME], path.stat().st_mode
    path.chmod(mode & 0o500)
    refused = run("add", "tea")
    path.chmod(mode)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert refused.stderr.startswith(f"Can't write to {modelless.home}")
    assert contents(modelless.home)[FILE_NAME] == before
    assert run("settings", "persona", "hardass").returncode == 0


async def test_a_store_that_another_program_has_locked_is_named_and_then_works(
    diary, host, start, monkeypatch
):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.05)
    with closing(sqlite3.connect(host.home / FILE_NAME)) as other:
        other.execute("BEGIN IMMEDIATE")
        async with start(Duty.NONE) as user:
            with pytest.raises(StoreTrouble, match="locked"):
                await user.ask(AddText("too soon"))
            other.rollback()
            await user.ask(AddText("now"))
            assert {"too soon", "now"} & {*await texts(user)} == {"now"}


async def test_a_start_does_not_wait_for_ever_on_one_that_is_stuck(host, start, monkeypatch):
    monkeypatch.setattr(locks, "BUSY_SECONDS", 0.05)
    with locks.exclusive(host.home, "opening"), pytest.raises(StoreTrouble, match="locked"):
        async with start():
            pass


def test_the_doctor_names_a_newer_store_and_will_not_recover_it(diary, modelless):
    with closing(sqlite3.connect(modelless.home / FILE_NAME)) as db:
        db.execute("PRAGMA user_version = 99")
    before = contents(modelless.home)
    assert "newer Vestige" in modelless.refuses("doctor", "--recover")
    assert contents(modelless.home) == before


async def test_the_apps_engine_and_several_commands_all_write_at_once(
    diary, modelless, monkeypatch, tmp_path
):
    monkeypatch.setenv("VESTIGE_HOME", str(modelless.home))
    monkeypatch.setenv("VESTIGE_MODELS", str(tmp_path / "models"))
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    imported = [f"imported {n}" for n in range(50)]
    commands = [
        ("import", lines_file(tmp_path, imported, id=None), "--no-read"),
        ("delete", "e3", "--yes"),
        ("export", tmp_path / "out.zip"),
        ("doctor",),
    ]
    typed = []
    async with open_remote(partial(spawn, "tests.remote.noisy")) as app:
        await app.ask(History())
        running = [modelless.start(*words) for words in commands]
        while any(process.poll() is None for process in running):
            typed.append((await app.ask(AddText(f"typed {len(typed)}"))).text)
            await trio.sleep(0.05)
        for process in running:
            _, complaint = process.communicate()
            assert process.returncode == 0, complaint
        await app.ask(CatchUp())
        entries = await app.ask(History())
    earlier = [entry["text"] for id_, entry in diary["entries"].items() if id_ != "e3"]
    assert sorted(entry.text for entry in entries) == sorted(earlier + imported + typed)
    assert {(entry.status, entry.attempts) for entry in entries} == {("done", 1)}


@pytest.mark.parametrize("given", [".", FILE_NAME], ids=["folder", "file"])
async def test_importing_the_data_folder_costs_no_later_entry(given, diary, host, start, modelless):
    async with start(Duty.NONE) as user:
        with pytest.raises(Refused):
            await user.ask(Import(str(host.home / given)))
        modelless.shows("settings")  # had our locks been dropped, it would delete the log
        saved = await user.ask(AddText("afterwards"))
        assert modelless.json("show", saved.id)["text"] == "afterwards"
