"""What was stored or exported by any release opens, whole, in this one."""

import json
import shutil

import pytest

from tests.released.make import HERE, PIN, host_at, seen, write_import
from tests.scripted import ScriptedProfile, marked
from vestige.api.entries import History
from vestige.api.exchange import Import
from vestige.api.lock import CheckPin, GetLock
from vestige.api.patterns import Undo
from vestige.api.search import Search
from vestige.api.waiting import CatchUp
from vestige.core.lock import Lock
from vestige.engine import Duty, open_engine
from vestige.features.activity.api import Consent, ImportActivity
from vestige.features.learning.api import VerifyLedger
from vestige.store.migrations import MIGRATIONS

FORMATS = sorted(HERE.glob("format-*"))


def seen_in(release):
    return json.loads((release / "seen.json").read_bytes())


def as_far_as(then, now):
    """`now` without the keys that have been added since `then`."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: as_far_as(then[key], now[key]) for key in then if key in now}
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return list(map(as_far_as, then, now))
    return now


def without_unscreened_lines(then):
    """What was seen, less the lines about entries whose care that release hadn't read."""
    for entry in then["entries"].values():
        if "care" not in entry:
            for name in ("observations", "follow_up", "callout"):
                del entry[name]
            for lens in entry["lenses"].values():
                del lens["care"]
                del lens["fact"]  # items took its place, and come when it is screened
    return then


def test_the_current_format_is_among_them():
    assert HERE / f"format-{len(MIGRATIONS)}" in FORMATS


@pytest.mark.parametrize("release", FORMATS, ids=lambda folder: folder.name)
@pytest.mark.parametrize("kept_as", ["store", "export"])
async def test_a_released_diary_opens_whole_and_goes_on(release, kept_as, tmp_path):
    host, then = host_at(tmp_path / "home"), without_unscreened_lines(seen_in(release))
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


@pytest.mark.parametrize("kept_as", ["store", "export"])
async def test_an_earlier_releases_lines_are_hidden_until_an_entry_proves_light(kept_as, tmp_path):
    async def doubt_the_standups(lens, texts):
        doubted = (text.replace("#standup", "#standup (plain)") for text in texts)
        return list(map(marked, doubted))

    def lines(entries):
        return {
            line
            for entry in entries
            for line in (*(o.text for o in entry.observations), entry.follow_up, entry.callout)
            if line
        }

    release, host, model = HERE / "format-6", host_at(tmp_path / "home"), ScriptedProfile()
    model.fault = doubt_the_standups
    if kept_as == "store":
        shutil.copytree(release / "home", host.home)
    async with open_engine(host, Duty.NONE, model) as engine:
        if kept_as == "export":
            await engine.ask(Import(str(release / "export.zip")))
        assert lines(await engine.ask(History())) == {"Saved."}
    async with open_engine(host, profile=model) as engine:
        await engine.ask(CatchUp())
        now = {entry.id: entry for entry in await engine.ask(History())}
    assert lines(entry for entry in now.values() if "#standup" in entry.text) == {"Saved."}
    [asked] = (entry for entry in seen_in(release)["entries"].values() if entry["follow_up"])
    assert now[asked["id"]].follow_up == asked["follow_up"]
