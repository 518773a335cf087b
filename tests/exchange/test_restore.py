import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
import trio
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.exchange.files import another_store, exported, holders, saved, take, texts
from tests.scripted import Clock
from vestige.api.captures import AddText
from vestige.api.drafts import GetDraft, KeepDraft
from vestige.api.entries import Edit, GetEntry, History
from vestige.api.erasure import Delete
from vestige.api.exchange import Export, UndoImport
from vestige.api.patterns import MovePattern, Undo
from vestige.api.upkeep import GetSettings, SetSetting
from vestige.api.waiting import AwaitReading, CatchUp
from vestige.core.entries import Persona, Status
from vestige.core.errors import Refused
from vestige.core.patterns.lifecycle import Move, PatternState
from vestige.core.reading.corrections import Correction
from vestige.engine import Duty
from vestige.exchange import archive

MARKS = ["crashed", "#standup", "#Stand-ups", "*wiped", "~flat", "I'll ring @ana", "(quiet)"]
TEXT = st.builds(
    lambda marks, rest: " ".join([*marks, rest, "."]),
    st.lists(st.sampled_from(MARKS), max_size=5),
    st.text(max_size=12),
)
WHEN = st.tuples(st.integers(0, 20) | st.just(200), st.sampled_from(["01:30", "12:00", "23:10Z"]))
PICK = st.integers(0, 50)
STEP = st.one_of(
    st.tuples(st.sampled_from(["add", "add", "import"]), TEXT, WHEN),
    st.tuples(st.just("fly"), st.sampled_from(["Asia/Kolkata", "America/Los_Angeles"])),
    st.tuples(st.just("correct"), PICK, st.sampled_from(["", "deep-space"])),
    st.tuples(st.just("delete"), PICK),
    st.tuples(st.just("move"), PICK, st.sampled_from([Move.SKIP, Move.DROP, Move.RESTART])),
    st.tuples(st.just("set"), st.sampled_from([("persona", "editor"), ("small_hours", "off")])),
)


async def live(user, clock, step):
    entries, patterns = await user.ask(History()), [*(await user.patterns(True)).values()]
    match step:
        case "add", text, when:
            await user.add(text, clock.ago(*when))
        case "import", text, (days, _):
            await user.bring_in({"text": text, "at": clock.ago(days)[:10], "id": len(text)})
        case "fly", zone:
            clock.fly_to(zone)
        case "correct", n, label if entries:
            await user.ask(Edit(entries[n % len(entries)].id, correction=Correction(label)))
        case "delete", n if entries:
            await user.ask(Delete(entries[n % len(entries)].id))
        case "move", n, move if patterns:
            with suppress(Refused):
                await user.ask(MovePattern(patterns[n % len(patterns)].id, move))
        case "set", (key, value):
            await user.ask(SetSetting(key, value))


async def round_trip(folder, steps):
    clock = Clock()
    async with another_store(folder / "old", clock, Duty.EVERYTHING) as user:
        for days in range(3):
            await user.add("crashed #standup", clock.ago(days))
        for step in steps:
            await live(user, clock, step)
    async with another_store(folder / "old", clock) as user:
        await user.ask(AddText("never read"))
        first, entries = await exported(user, folder / "a.zip"), await user.ask(History())
    async with another_store(folder / "new", clock) as user:
        for added in (len(entries), 0):
            report = await take(user, folder / "a.zip")
            assert (report.added, report.skipped, report.notes) == (added, (), ())
            assert await exported(user, folder / "b.zip") == first
        assert await user.ask(History()) == entries


@settings(max_examples=15)
@given(st.lists(STEP, min_size=4, max_size=14))
def test_export_and_import_lose_nothing(steps):
    with tempfile.TemporaryDirectory() as folder:
        trio.run(round_trip, Path(folder), steps)


async def crash_thrice(user, clock, text="crashed"):
    entries = [await user.add(text, clock.ago(days)) for days in range(3)]
    return entries, (await user.patterns())["Crashed"]


async def test_failures_and_undo_travel_and_what_is_the_devices_does_not(
    user, model, clock, elsewhere, tmp_path
):
    async def fail(lens, texts):
        raise RuntimeError("no")

    _, pattern = await crash_thrice(user, clock)
    await user.ask(MovePattern(pattern.id, Move.DROP))
    model.fault = fail
    failed = await user.add("unreadable")
    await user.ask(KeepDraft("half a thought"))
    await user.ask(SetSetting("welcomed", "true"))
    await user.ask(Export(str(tmp_path / "a.zip")))
    async with elsewhere() as other:
        await take(other, tmp_path / "a.zip")
        assert (failed.status, await other.ask(GetEntry(failed.id))) == (Status.FAILED, failed)
        assert (await other.ask(Undo())).life.state is PatternState.ACTIVE
        assert (await other.ask(GetDraft()), (await other.ask(GetSettings())).welcomed) == (
            "",
            False,
        )


async def test_an_old_export_never_overwrites_newer_work(user, clock, tmp_path):
    entries, pattern = await crash_thrice(user, clock)
    await user.ask(MovePattern(pattern.id, Move.DROP))
    await user.ask(SetSetting("persona", "editor"))
    await user.ask(Export(str(tmp_path / "old.zip")))
    await user.ask(Undo())
    await user.ask(SetSetting("persona", "witness"))
    await user.ask(Edit(entries[0].id, text="crashed, badly"))
    await user.add("newer")
    await user.ask(CatchUp())
    await user.patterns()
    before = await exported(user, tmp_path / "now.zip")
    await take(user, tmp_path / "old.zip")
    assert await exported(user, tmp_path / "now.zip") == before


async def test_two_diaries_merge_and_the_merge_can_be_undone(user, clock, tmp_path):
    async with another_store(tmp_path / "other", clock, Duty.EVERYTHING) as other:
        _, pattern = await crash_thrice(other, clock, "crashed #stand-up")
        await other.ask(MovePattern(pattern.id, Move.DROP))
        await other.ask(SetSetting("persona", "editor"))
        await other.bring_in({"id": 1, "text": "theirs", "at": "2027-03-01"})
        await other.ask(Export(str(tmp_path / "a.zip")))
    await user.bring_in({"id": 1, "text": "ours", "at": "2027-03-02"})
    await crash_thrice(user, clock, "crashed #standup")
    assert [(await take(user, tmp_path / "a.zip")).added for _ in range(2)] == [4, 0]
    tagged = await user.ask(History(tag="standup"))
    assert [tag.name for entry in tagged for tag in entry.reading.counted_tags] == ["standup"] * 6
    assert (await user.patterns(True))["Crashed"].life.state is PatternState.DROPPED
    assert (await user.ask(GetSettings())).persona is Persona.WITNESS
    for _ in range(2):
        await user.ask(UndoImport())
    assert await texts(user) == [*["crashed #standup"] * 3, "ours"]
    assert "Crashed" in await user.patterns()


async def test_a_restore_brings_back_no_deleted_word(user, clock, host, elsewhere, tmp_path):
    secrets, _ = await crash_thrice(user, clock, "crashed #qzxvkw")
    await crash_thrice(user, clock)
    for pattern in (await user.patterns()).values():
        await user.ask(MovePattern(pattern.id, Move.SKIP))
    await user.ask(Export(str(tmp_path / "old.zip")))
    for entry in secrets:
        await user.ask(Delete(entry.id))
    await user.ask(Export(str(tmp_path / "new.zip")))
    assert (await take(user, tmp_path / "old.zip")).deleted == 3
    assert holders(host.home, "zxvkw") == []
    async with elsewhere() as other:
        await take(other, tmp_path / "new.zip")
        assert (await take(other, tmp_path / "old.zip")).deleted == 3
        assert (await take(other, tmp_path / "old.zip", bring_back=True)).added == 3


DAMAGE = {
    "blank": lambda entry, pattern: entry.update(text=" "),
    "id": lambda entry, pattern: entry.update(id="a\nb"),
    "no offset": lambda entry, pattern: entry["moment"].update(at="2027-03-18T12:00:00"),
    "another day": lambda entry, pattern: entry["moment"].update(date="0001-01-01"),
    "label": lambda entry, pattern: entry["reading"]["label"].update(value="happy"),
    "key": lambda entry, pattern: pattern["signature"].update(key={}),
    "hash": lambda entry, pattern: pattern.update(id="0" * 64),
    "endless skip": lambda entry, pattern: pattern.update(life={"state": "skipped"}),
}


@pytest.mark.parametrize("damage", DAMAGE)
async def test_a_damaged_record_is_skipped_and_the_store_works(
    user, clock, elsewhere, tmp_path, damage
):
    await crash_thrice(user, clock)
    await user.add("crashed")
    whole, _ = await exported(user, tmp_path / "a.zip")
    DAMAGE[damage](whole["entries"][0]["entry"], whole["patterns"][0])
    async with elsewhere() as other:
        assert len((await take(other, saved(tmp_path / "a.json", whole))).skipped) == 1
        assert "Crashed" in await other.patterns()


async def test_text_that_was_edited_in_the_file_is_read_again(user, clock, tmp_path):
    entry = await user.add("I'll ring @ana")
    whole, _ = await exported(user, tmp_path / "a.zip")
    whole["entries"][0]["entry"]["text"] = "tea"
    async with another_store(tmp_path / "other", clock, Duty.EVERYTHING) as other:
        await take(other, saved(tmp_path / "a.json", whole))
        assert (await other.ask(AwaitReading(entry.id))).reading.commitment.value is None


async def test_a_page_shows_its_text_and_obeys_none_of_it(user, clock, tmp_path):
    text = "---\n<script>x</script> ![](x.png)\n```\n# ../../a"
    clock.fly_to("America/Los_Angeles")
    await user.bring_in(*({"id": f"../{n}", "text": text, "at": "2027-03-01T21:00"} for n in "ab"))
    _, pages = await exported(user, tmp_path / "a.zip")
    assert list(pages) == [f"entries/2027/2027-03-01 2100{n}.md" for n in ("", " (2)")]
    for page in pages.values():
        [block] = MarkdownIt().parse(page.split("\n---\n", 1)[1])
        assert (block.type, block.content) == ("fence", f"{text}\n")


async def test_an_export_is_private_whole_and_replaces_nothing_unasked(user, tmp_path, monkeypatch):
    def fill_the_disk(file, *rest):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    path = saved(tmp_path / "out" / "a.zip", "precious")
    with pytest.raises(Refused, match="exists already"):
        await user.ask(Export(str(path)))
    with monkeypatch.context() as patch, pytest.raises(Refused, match="No space"):
        patch.setattr(archive, "write", fill_the_disk)
        await user.ask(Export(str(path), overwrite=True))
    assert (path.read_text(), list(path.parent.iterdir())) == ("precious", [path])
    await user.ask(Export(str(path), overwrite=True))
    assert path.stat().st_mode & 0o077 == 0
    with pytest.raises(Refused, match="data folder"):
        await user.ask(Export(str(user.host.home / "vestige.db"), overwrite=True))
