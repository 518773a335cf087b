import shutil

import pytest
import trio

from vestige.api.captures import AddText, RecordTake
from vestige.api.doctor import BackUp
from vestige.api.entries import GetEntry, History
from vestige.api.erasure import Delete, Erase, Undelete
from vestige.api.events import LensFinished
from vestige.api.patterns import MovePattern, Undo
from vestige.api.search import Search
from vestige.api.upkeep import GetSettings, SetSetting
from vestige.api.waiting import CatchUp, GetQueue
from vestige.core.errors import ModelTrouble, Refused
from vestige.core.patterns.lifecycle import Move, PatternState
from vestige.core.reading.readings import Lens
from vestige.store import erasure
from vestige.store.database import FILE_NAME, open_store

SECRET = "crashed after #qzxvkw, *jjqqzz. I'll ring @wvwvxq"
MARKERS = (b"zxvkw", b"jqqzz", b"vwvxq")  # FTS5 drops the letters that a word shares with the last


def traces(host):
    files = [path for path in host.home.rglob("*") if path.is_file()]
    return {path.name for path in files if any(m in path.read_bytes().lower() for m in MARKERS)}


async def live_a_little(user, clock):
    """The secret in four entries, their patterns, callouts and undo records, amid page splits."""
    secrets = []
    for n in range(4):
        filler = ({"text": f"tea {n} {m} " * 40, "at": clock.ago(m)} for m in range(30))
        await user.bring_in(*filler)
        secrets.append(await user.add(SECRET, clock.ago(n)))
    await user.ask(CatchUp())
    for pattern in (await user.patterns()).values():
        await user.ask(MovePattern(pattern.id, Move.SKIP))
    return secrets


async def test_deleted_words_are_in_no_file_even_while_the_engine_runs(user, clock, host):
    secrets = await live_a_little(user, clock)
    await user.ask(BackUp())
    shutil.copy(host.home / f"{FILE_NAME}-wal", host.home / "backups/before-something.db")
    assert len(traces(host)) >= 2
    for entry in secrets:
        await user.ask(Delete(entry.id))
    assert traces(host) == set()
    assert len(await user.ask(History())) == 120
    assert "Crashed" not in await user.patterns(everything=True)
    assert len((await user.ask(Search("tea 3 29"))).found) == 1


async def test_erasing_leaves_only_the_settings(user, clock, host, microphone, model):
    await live_a_little(user, clock)
    await user.ask(SetSetting("persona", "editor"))
    model.speech_error = ModelTrouble("models.missing", name="whisper", profile="compact")
    microphone.will_hear(SECRET, seconds=30)
    await user.ask(RecordTake())
    assert await user.ask(Erase()) == 124
    assert traces(host) == set()
    assert (await user.ask(History()), await user.patterns(everything=True)) == ([], {})
    assert (await user.ask(GetQueue())).recordings == ()
    assert (await user.ask(GetSettings())).persona == "editor"
    with pytest.raises(Refused):
        await user.ask(Undo())
    assert (await user.add("life goes on")).status == "done"


async def test_a_deletion_cut_short_is_finished_at_the_next_start(start, clock, host):
    async with start() as user:
        entry = await user.add(SECRET)
    async with open_store(host.home) as store:
        await store.write(erasure.delete, entry.id, clock())
    assert traces(host)
    async with start():
        assert traces(host) == set()


async def test_a_deletion_counts_the_patterns_again_and_its_undo_restores_all(user, clock):
    entries = [await user.add("crashed #gym", clock.ago(days)) for days in (3, 2, 1)]
    before = await user.patterns()
    deleted = await user.ask(Delete(entries[0].id))
    assert (await user.patterns(True))["Crashed"].life.state is PatternState.BELOW_THRESHOLD
    restored = await user.ask(Undelete(deleted))
    assert (restored.text, restored.reading) == (entries[0].text, entries[0].reading)
    assert (await user.patterns())["Crashed"].entries == before["Crashed"].entries
    assert len((await user.ask(Search("gym"))).found) == 3


async def test_an_entry_deleted_while_it_is_read_never_returns(user, model):
    deleted = trio.Event()

    async def fault(lens, texts):
        if lens is Lens.SKEPTICAL:
            await deleted.wait()

    model.fault = fault
    with user.engine.events() as events:
        entry = await user.ask(AddText(SECRET))
        await user.until(LensFinished, events)
    await user.ask(Delete(entry.id))
    deleted.set()
    await user.add("tea")
    with pytest.raises(Refused, match="No entry"):
        await user.ask(GetEntry(entry.id))
