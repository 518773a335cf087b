"""What was stored or exported by any release opens, whole, in this one."""

import json
import shutil

import pytest

from tests.released.make import HERE, PIN, host_at, seen, write_import
from tests.scripted import ScriptedProfile
from vestige.api.activity import Consent, ImportActivity
from vestige.api.entries import History
from vestige.api.exchange import Import
from vestige.api.learning import VerifyLedger
from vestige.api.lock import CheckPin, GetLock
from vestige.api.patterns import Undo
from vestige.api.search import Search
from vestige.api.waiting import CatchUp
from vestige.core.lock import Lock
from vestige.engine import Duty, open_engine
from vestige.store.migrations import MIGRATIONS

FORMATS = sorted(HERE.glob("format-*"))


def as_far_as(then, now):
    """`now` without the keys that have been added since `then`."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: as_far_as(then[key], now[key]) for key in then if key in now}
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return list(map(as_far_as, then, now))
    return now


def test_the_current_format_is_among_them():
    assert HERE / f"format-{len(MIGRATIONS)}" in FORMATS


@pytest.mark.parametrize("release", FORMATS, ids=lambda folder: folder.name)
@pytest.mark.parametrize("kept_as", ["store", "export"])
async def test_a_released_diary_opens_whole_and_goes_on(release, kept_as, tmp_path):
    host, then = host_at(tmp_path / "home"), json.loads((release / "seen.json").read_bytes())
    if kept_as == "store":
        shutil.copytree(release / "home", host.home)
    async with open_engine(host, Duty.NONE, ScriptedProfile()) as engine:
        if kept_as == "export":
            await engine.ask(Import(str(release / "export.zip")))
        if kept_as == "export" and "activity" in then:
            await engine.ask(Consent())
            await engine.ask(ImportActivity(str(release / "export.zip")))
        if kept_as == "store" and release.name != "format-1":
            assert await engine.ask(GetLock()) is Lock.PIN
            await engine.ask(CheckPin(PIN))
        assert await engine.ask(VerifyLedger()) == len(then.get("ledger", ()))
        assert as_far_as(then, await seen(engine)) == then
        assert [found.entry.id for found in (await engine.ask(Search("cafe"))).found] == ["old"]
        assert (await engine.ask(write_import(tmp_path / "again.jsonl"))).added == 0
        assert (await engine.ask(Undo())).life.state == "active"
    async with open_engine(host, profile=ScriptedProfile()) as engine:
        await engine.ask(CatchUp())
        read = {entry.text for entry in await engine.ask(History()) if entry.status == "done"}
    assert "words that wait" in read
    assert ("audio that waits" in read) == (kept_as == "store")
