import datetime as dt
import json
import subprocess
import sys
import zipfile

import pytest

from tests.activity.conftest import bring_in, switch_on
from tests.activity.desk import CALL, CHAT, CODE, MIDNIGHT, NINE, Desk
from tests.cli.conftest import Vestige
from vestige.api.doctor import BackUp
from vestige.api.entries import GetEntry
from vestige.api.exchange import Export, Import, KeepExport
from vestige.api.patterns import GetRoast, MovePattern, Undo
from vestige.api.upkeep import SetSetting
from vestige.core.errors import Refused
from vestige.core.patterns.lifecycle import Move
from vestige.features.activity.api import (
    GetActivity,
    GetStretchBefore,
    GetTimeline,
    ImportActivity,
    ListModes,
    ListNoise,
    ListStretches,
    MarkNoise,
    RenameMode,
    UnmarkNoise,
    Withdraw,
)

TITLE = "Crashed: long meetings"


def at(instant):
    return dt.datetime.fromtimestamp(instant, dt.UTC).isoformat()


def month(after_calls="crashed"):
    """Two hours of calls every third day, and of code on the others. An entry after each."""
    desk, lines = Desk(), []
    for day in range(-24, 6):
        calls = day % 3 == 0
        desk.on_day(day).use(CHAT, 10).use(("zoom", "Xylophone talks") if calls else CODE, 120)
        label = after_calls if calls else "brain-dump"
        lines.append({"text": f"Day {day}.", "at": at(desk.at + 600), "label": label})
    return desk, lines


@pytest.fixture
async def seasoned(willing):
    desk, lines = month()
    await willing.bring_in(*lines)
    await bring_in(willing, desk.export())
    return willing


async def test_an_entry_shows_the_stretch_before_it_on_its_own_clock(willing, clock):
    await bring_in(willing, Desk().use(CODE, 30).use(CALL, 100).use(CHAT, 20).export())
    found = []
    for minutes in (-5, 20, 133, 140, 205, 215):
        entry = await willing.add("Hm.", at(NINE + 60 * minutes).replace("+00:00", "Z"))
        found.append(await willing.ask(GetStretchBefore(entry.id)))
    assert [s and s.work for s in found] == [None, "coding", "meeting", "other", "other", None]
    assert f"{found[1].start:%H:%M}" == "10:00"
    assert await willing.ask(GetStretchBefore((await willing.add("Hm.", "2027-03-13")).id)) is None


async def test_a_timeline_is_a_local_day_with_its_entries_and_its_neighbours(willing):
    desk = Desk(MIDNIGHT - 7200).use(CODE, 180).on_day(0).use(CALL, 60).on_day(3).use(CHAT, 30)
    await bring_in(willing, desk.export())
    entry = await willing.add("Hm.", "2027-03-13T10:30")
    day = await willing.ask(GetTimeline("2027-03-13"))
    assert ([s.work for s in day.stretches], day.seconds) == (["coding", "meeting"], 3 * 3600)
    assert ([e.id for e in day.entries], day.earlier.day, day.later.day) == ([entry.id], 12, 16)
    latest = await willing.ask(GetTimeline())
    assert (latest.date.day, latest.later) == (16, None)


async def test_crashed_after_long_meetings_is_found_among_entries_with_known_activity(seasoned):
    evenings = (at(NINE + 36_000 - n * 86_400) for n in range(9))
    await seasoned.bring_in(*({"text": when, "at": when, "label": "crashed"} for when in evenings))
    pattern = (await seasoned.patterns())[TITLE]
    assert (pattern.signature.kind, pattern.standing) == ("context", "clear")
    assert pattern.text.startswith(
        "Crashed in 10 of 10 entries that came after more than 90 minutes of meetings,"
        " and in 0 of the 20 others with known activity."
    )
    assert (await seasoned.ask(GetRoast())).lines
    await seasoned.ask(SetSetting("activity", "false"))
    assert TITLE not in await seasoned.patterns()


async def test_a_label_that_merely_comes_with_the_computer_is_no_link(willing):
    desk, lines = month()
    others = [
        {"text": f"{n}", "at": at(NINE - 9000 - n * 86_400), "label": "brain-dump"}
        for n in range(60)
    ]
    await willing.bring_in(*(line | {"label": "crashed"} for line in lines), *others)
    await bring_in(willing, desk.export())
    assert not any(p.signature.activity for p in (await willing.patterns()).values())


async def test_a_mode_takes_the_users_name_everywhere(willing):
    desk, lines = month("brain-dump")
    await willing.bring_in(
        *(line | {"label": "deep-space"} if n % 3 else line for n, line in enumerate(lines))
    )
    await bring_in(willing, desk.export())
    before = (await willing.patterns(everything=True))["Deep Space: Deep focus"]
    await willing.ask(RenameMode("deep focus", " Cave "))
    after = (await willing.patterns(everything=True))["Deep Space, after Cave"]
    assert after.id == before.id
    assert "after a stretch of Cave" in after.text
    assert "Cave" in {stretch.mode_name for stretch in await willing.ask(ListStretches())}
    with pytest.raises(Refused, match="Another mode"):
        await willing.ask(RenameMode("meetings", "cave"))
    assert (await willing.ask(RenameMode("Cave", ""))).name == "Deep focus"


async def test_noise_is_left_out_of_modes_and_patterns_until_it_is_undone(seasoned):
    async def standing():
        return await seasoned.ask(ListModes()), await seasoned.ask(ListStretches())

    before = await standing()
    assert {mode.id for mode in before[0] if mode.state == "active"} == {"deep-focus", "meetings"}
    marked = await seasoned.ask(MarkNoise("2027-02-01", "2027-03-10"))
    modes, stretches = await standing()
    assert {mode.id for mode in modes if mode.state == "active"} == {"deep-focus"}
    assert all(stretch.noise == (stretch.end < marked.end) for stretch in stretches)
    assert TITLE not in await seasoned.patterns()
    assert await seasoned.ask(UnmarkNoise()) == [marked]
    assert (await standing(), await seasoned.ask(ListNoise())) == (before, [])
    assert TITLE in await seasoned.patterns()
    for call in (UnmarkNoise(), MarkNoise("2027-03-02", "2027-03-01T10:00")):
        with pytest.raises(Refused):
            await seasoned.ask(call)


async def test_a_callout_waits_for_deep_focus_to_end_and_starts_no_rest(willing, clock):
    await willing.bring_in(
        *({"text": f"{n}", "at": clock.ago(n), "label": "crashed"} for n in (1, 2, 3))
    )
    await bring_in(willing, Desk(clock().timestamp() - 1800).use(CODE, 30).export())
    held = await willing.add("crashed")
    assert (held.callout, bool(held.recurrence_link)) == (None, True)
    clock.advance(minutes=6)
    await willing.ask(ListStretches())
    assert "Crashed in 4 entries" in (await willing.ask(GetEntry(held.id))).callout.text
    assert (await willing.add("crashed again")).callout


async def test_withdrawal_leaves_nothing_of_the_activity_in_any_file(
    seasoned, clock, host, tmp_path
):
    def files_with(words):
        files = [path for path in host.home.rglob("*") if path.is_file()]
        found = [path.name for path in files if words in path.read_bytes()]
        with zipfile.ZipFile(kept.path) as export:
            return found + [name for name in export.namelist() if words in export.read(name)]

    await bring_in(seasoned, Desk(clock().timestamp() - 7200).use(CALL, 115).export())
    entry = await seasoned.add("crashed")
    assert "90 minutes of meetings" in entry.callout.text
    await seasoned.ask(MovePattern(entry.callout.pattern, Move.SKIP))
    await seasoned.ask(RenameMode("meetings", "Quagmire"))
    await seasoned.ask(BackUp())
    kept = await seasoned.ask(KeepExport(str(tmp_path)))
    private = b"Xylophone", b"Quagmire", b"minutes of meetings", entry.callout.pattern.encode()
    assert all(len(files_with(words)) > 1 for words in private)

    await seasoned.ask(Withdraw())
    assert [files_with(words) for words in private] == [[]] * len(private)
    assert (await seasoned.ask(GetEntry(entry.id))).text == "crashed"
    for call in (Undo(), ListStretches()):
        with pytest.raises(Refused):
            await seasoned.ask(call)


async def test_an_export_carries_stretches_and_names_but_never_the_consent(
    seasoned, elsewhere, tmp_path
):
    await seasoned.ask(RenameMode("meetings", "Calls"))
    path = (await seasoned.ask(Export(str(tmp_path)))).path
    async with elsewhere() as other:
        report = await other.ask(Import(path))
        assert (report.skipped, "needs your consent" in report.notes[0]) == ((), True)
        assert (await other.ask(GetActivity())).consented is None
        await switch_on(other)
        assert [(await other.ask(ImportActivity(path))).days for _ in range(2)] == [30, 0]
        assert await other.ask(ListStretches()) == await seasoned.ask(ListStretches())
        assert TITLE in await other.patterns()
        assert (await bring_in(other, month()[0].export())).added == 0


def test_the_command_line_from_consent_to_withdrawal(tmp_path):
    vestige = Vestige(tmp_path / "home", tmp_path / "models")
    (path := tmp_path / "export.json").write_text(json.dumps(Desk().use(CALL, 100).export()))
    assert "No consent" in vestige.refuses("activity", "consent", stdin=b"n\n")
    vestige.shows("activity", "consent", stdin=b"y\n")
    vestige.shows("settings", "activity", "true")
    assert vestige.json("activity", "import", path)["added"] == 2
    vestige.bring_in([{"id": "one", "text": "Flat.", "at": "2027-03-13T02:45", "label": "crashed"}])
    [stretch] = vestige.json("activity", "stretches")
    assert (stretch["start"], stretch["work_type"]) == ("2027-03-13T01:00:00-08:00", "meeting")
    assert vestige.json("show", "one")["stretch"] == stretch
    day = vestige.shows("activity", "timeline", "2027-03-13")
    assert "01:00–02:40 ┃ Meetings · 1 h 40 min" in day
    assert "02:45 ● Crashed" in day
    assert vestige.json("activity", "withdraw", "--yes") == {}
    assert vestige.json("show", "one")["stretch"] is None


def test_the_engine_and_the_command_line_load_no_numpy_for_it():
    code = "import sys, vestige.cli.main, vestige.engine; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
