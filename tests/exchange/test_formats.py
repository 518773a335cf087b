import pytest

from tests.exchange.files import day_one, diary, folder, saved, take, texts, zipped
from vestige.api.entries import History
from vestige.core.patterns.lifecycle import PatternState
from vestige.core.reading.readings import Label

DAYLIO = "full_date,date,weekday,time,mood,activities,note_title,note\n"


async def test_day_one_keeps_each_entrys_own_clock_and_drops_only_markup(user, tmp_path):
    journal = day_one(
        {"text": "All day", "creationDate": "2024-04-16T23:00:00Z", "isAllDay": True},
        {"text": r"C:\\temp\. a\b![](dayone-moment://A1) \(so\)", "timeZone": "Asia/Tokyo"},
        {"text": "![](dayone-moment:/video/B2)", "videos": [{}]},
        {"text": {"not": "text"}},
        {"text": "\ud83d 😀 \\ud83d", "creationDate": "2024-05-01T10:00:00Z"},
    )
    second = day_one({"text": "Nowhere", "uuid": "F" * 32, "timeZone": "Mars/Olympus"})
    files = {"Journal.json": journal, "Work.json": second, "photos/a.jpeg": b"\xff\xd8"}
    report = await take(user, zipped(tmp_path / "export.zip", files))
    assert await diary(user) == [
        ("2024-04-17", "All day"),
        ("2024-04-20T06:48:36+09:00", r"C:\temp. a\b (so)"),
        ("2024-04-19T23:48:36+02:00", "Nowhere"),
        ("2024-05-01T11:00:00+01:00", "\ufffd 😀 \\ud83d"),
    ]
    assert [s.where for s in report.skipped] == [f"Journal.json, entry {n}" for n in (3, 4)]
    assert "unknown time zone" in report.notes[0]


@pytest.mark.parametrize(
    "header",
    [
        "[2025-09-18 09:47:00 PM]",
        "[2025-09-18 21:47]",
        "[2025-09-18 9:47\u202fp.m.]",
        "[18/09/2025 21:47]",
        "[09/18/2025 09:47 PM]",
        "[Thursday, 18 September 2025 21:47]",
        "2025-09-18 21:47",
    ],
)
async def test_jrnl_splits_only_at_a_header_in_any_time_format(user, tmp_path, header):
    body = "[x] task\r\n[2024-12-30](link)\r\n\r\nsee [2025-08-19 10:00] there *"
    await take(user, saved(tmp_path / "journal", f"\ufeff{header} One *\r\n{body}\r\n{header} Two"))
    when = "2025-09-18T21:47:00+02:00"
    assert await diary(user) == [(when, f"One\n{body}".replace("\r", "")), (when, "Two")]


async def test_a_journals_text_and_its_json_are_the_same_entries(user, tmp_path):
    await take(user, saved(tmp_path / "j.txt", "[2025-10-02 06:30:12 PM] Dentist. Then café"))
    entry = {"title": "Dentist.", "body": "Then café", "date": "2025-10-02", "time": "18:30"}
    files = {"all.json": {"tags": {}, "entries": [entry]}, "one.json": entry | {"body": ""}}
    report = await take(user, folder(tmp_path / "jrnl", files))
    assert (report.added, report.duplicates) == (1, 1)


async def test_a_file_is_not_taken_for_a_format_that_it_only_quotes(user, tmp_path):
    quoted = 'my mood, and the full date\n{"text": "tea", "at": "2027-03-01"}'
    files = {"2027-03-02.md": quoted, "journal.txt": f"[2027-03-03 10:00] {quoted}"}
    await take(user, folder(tmp_path / "notes", files))
    assert await texts(user) == [quoted, quoted]


async def test_a_time_that_never_existed_is_kept_and_moved_forward(user, tmp_path, clock):
    clock.fly_to("America/New_York")
    await take(user, saved(tmp_path / "j.txt", "[2026-03-08 02:30] up"))
    assert await diary(user) == [("2026-03-08T03:30:00-04:00", "up")]


async def test_daylio_takes_notes_and_loses_only_the_row_that_is_broken(user, tmp_path):
    rows = [
        '2026-02-13,,,12:46\u00a0am,meh,,Title,"a, ""b""<br><b>c</b> 1 < 2 & d\ne"',
        "2026-02-12,,,8:00,good,walk,,",
        '2026-02-11,,,8:00,bad,,,"never closed',
        '2026-02-10,,,18:52,bad,,"",R&amp;D&nbsp;',
        "2026-02-09,,,18:52,bad,,,one,comma too many",
    ]
    report = await take(user, saved(tmp_path / "d.csv", "\ufeff" + DAYLIO + "\r\n".join(rows)))
    assert await diary(user) == [
        ("2026-02-10T18:52:00+01:00", "R&D"),
        ("2026-02-13T00:46:00+01:00", 'Title\na, "b"\nc 1 < 2 & d\ne'),
    ]
    assert [skipped.where for skipped in report.skipped] == ["line 4", "line 5", "line 7"]


async def test_a_spreadsheets_dates_are_read_only_when_they_leave_no_doubt(user, tmp_path):
    header, row = DAYLIO.replace(",", ";"), "{};;;8:00:00 PM;meh;;;tea\n".format
    report = await take(user, saved(tmp_path / "d.csv", header + row("01/02/2026")))
    assert "day first or month first" in report.skipped[0].why
    await take(user, saved(tmp_path / "d.csv", header + row("01/02/2026") + row("13/02/2026")))
    assert [when[:10] for when, _ in await diary(user)] == ["2026-02-01", "2026-02-13"]


VAULT = {
    ".obsidian/app.json": "{}",
    ".trash/2025-01-09.md": "binned",
    "Templates/Daily.md": "---\ndate: {{date}}\n---\n# Notes",
    "2023/January/2023-Jan-01.md": "[[Ruth Okafor|Ruth]], [[Van]] %%psst%%![[a.png]]\n\n---\nend",
    "2024/03/05.md": "\ufeff---\r\ncreated: 2024-03-05 21:40\r\n---\r\n#late",
    "Daily/2025-01-02 Thursday.md": "---\ncreated: 2025-01-03T08:00\n---\nwritten next morning",
    "Daily/2025-01-04.md": "---\ntags: [daily]\n---\n# 2025-01-04\n## Tasks\n- [ ] \n- ",
    "Daily/Trip.md": '---\ndate: "2025-01-05"\n---\nback on 2025-01-08',
}


async def test_daily_notes_are_dated_by_name_then_by_front_matter(user, tmp_path):
    report = await take(user, folder(tmp_path / "vault", VAULT))
    assert await diary(user) == [
        ("2023-01-01", "Ruth, Van psst\n\n---\nend"),
        ("2024-03-05T21:40:00+01:00", "#late"),
        ("2025-01-02", "written next morning"),
        ("2025-01-05", "back on 2025-01-08"),
    ]
    assert [s.where for s in report.skipped] == ["Templates/Daily.md", "Daily/2025-01-04.md"]


async def test_a_vault_is_known_again_from_a_zip_and_after_an_edit(user, tmp_path):
    await take(user, folder(tmp_path / "vault", VAULT))
    wrapped = zipped(tmp_path / "v.zip", {f"vault/{name}": text for name, text in VAULT.items()})
    assert (await take(user, wrapped)).added == 0
    report = await take(
        user, folder(tmp_path / "vault", {"Daily/2025-01-02 Thursday.md": "written"})
    )
    assert (report.added, report.duplicates) == (0, 4)
    assert any("other words" in note for note in report.notes)


async def test_keep_takes_lists_and_archived_notes_from_a_folder_of_any_name(user, tmp_path):
    ticks = [{"text": "milk", "isChecked": True}, {"text": "bread", "isChecked": False}]
    notes = {
        "a.json": {
            "title": "Shop",
            "listContent": ticks,
            "createdTimestampUsec": 1690372692 * 10**6,
        },
        "a.html": "<p>Shop</p>",
        "b.json": {"title": "Old", "isArchived": True, "userEditedTimestampUsec": 16 * 10**14},
        "c.json": {"title": "Gone", "isTrashed": True, "createdTimestampUsec": 15 * 10**14},
        "Labels.txt": "work",
    }
    files = {f"Takeout/Google Notizen/{name}": note for name, note in notes.items()}
    report = await take(user, zipped(tmp_path / "takeout.zip", files))
    assert await diary(user) == [
        ("2020-09-13T14:26:40+02:00", "Old"),
        ("2023-07-26T13:58:12+02:00", "Shop\n- [x] milk\n- [ ] bread"),
    ]
    assert ([skipped.why for skipped in report.skipped], report.notes) == (
        ["it is in the trash"],
        (),
    )


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("dismissed", PatternState.DROPPED),
        ("snoozed", PatternState.SKIPPED),
        ("resolved", PatternState.CLOSED),
    ],
)
async def test_the_android_export_brings_labels_and_states(user, tmp_path, clock, theirs, ours):
    def entry(days, label):
        return {
            "entry_id": f"{days}--first-words",
            "entry_text": f"day {days}",
            "follow_up_text": "And then?",
            "timestamp_epoch_ms": int(clock().timestamp() - days * 86_400) * 1000,
            "template_label": label,
        }

    entries = [entry(n, "aftermath" if n < 4 else "stalled") for n in range(1, 7)]
    ids = [each["entry_id"] for each in entries[:3]]
    pattern = {"kind": "template_recurrence", "state": theirs, "supporting_entry_ids": ids}
    whole = {"format": "vestige.full-export", "entries": entries, "patterns": [pattern]}
    files = {"vestige-export.json": whole, "entries/2027-03-19T12--first-words.md": "day 1"}
    await take(user, zipped(tmp_path / "vestige-entries.zip", files))
    assert await texts(user) == [f"day {n}" for n in range(1, 7)]
    assert len(await user.ask(History(label="crashed"))) == 3
    states = {
        pattern.signature.key.label: pattern.life.state
        for pattern in (await user.patterns(everything=True)).values()
        if pattern.signature.kind == "template_recurrence"
    }
    assert states == {Label.CRASHED: ours, Label.BUSY_STALLING: PatternState.ACTIVE}


async def test_a_newer_export_adds_only_its_new_entries_and_look_alikes_are_kept(user, tmp_path):
    old = [{"text": "tea"}, {"text": "toast"}, {"text": "tea", "creationDate": "2024-04-20T08:00Z"}]
    assert (await take(user, saved(tmp_path / "a.json", day_one(*old)))).added == 3
    report = await take(user, saved(tmp_path / "b.json", day_one(*old, {"text": "new"})))
    assert (report.added, report.duplicates) == (1, 3)
