import base64
import io
import json
import tarfile

import pytest

from tests.cli.conftest import Vestige
from tests.exchange.files import as_bytes, day_one, diary, folder, saved, take, texts, zipped
from tests.phone.test_without_ffmpeg import memo
from vestige.api.entries import History
from vestige.api.waiting import CatchUp
from vestige.core.errors import Refused

KEEP = {"textContent": "crashed", "createdTimestampUsec": 17 * 10**14, "labels": [{"name": "Boat"}]}


def tarred(path, files):
    with tarfile.open(path, "w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(as_bytes(content))
            archive.addfile(member, io.BytesIO(as_bytes(content)))
    return path


@pytest.mark.parametrize(
    "content",
    [
        day_one({"text": "crashed", "tags": ["Boat"]}),
        KEEP,
        "full_date,time,mood,activities,note\n2024-10-07,08:15,meh,boat | bad sleep ,crashed",
        '{"text": "crashed", "at": "2024-10-07", "tags": ["boat"]}',
        '[\n{"text": "crashed",\n"at": "2024-10-07", "tags": "boat, sea"}]',
        {"id": "1-a", "date_journal": 17 * 10**11, "text": "crashed", "tags": ["boat"]},
        '[{"date": "2024-10-07T08:15:00.1234567", "html": "<p>crashed</p>", "tags": ["boat"]}]',
    ],
)
async def test_the_users_own_tags_count_and_the_lenses_still_read(user, tmp_path, content):
    await take(user, saved(tmp_path / "export", content))
    await user.ask(CatchUp())
    [entry] = await user.ask(History(tag="boat"))
    assert (entry.text, bool(entry.lenses)) == ("crashed", True)
    assert entry.reading.tags.verdict != "user"


async def test_day_one_gives_rich_text_a_links_words_and_a_stated_offset(user, tmp_path):
    rich = {"contents": [{"text": "Only "}, {"embeddedObjects": []}, {"text": "rich."}]}
    linked = {"text": "As [then](dayone://view?entryId=1).", "timeZone": None}
    journal = day_one(
        {"richText": json.dumps(rich)}, linked | {"creationDate": "2024-10-07T22:15-08:00"}
    )
    await take(user, saved(tmp_path / "j.json", journal))
    assert await diary(user) == [
        ("2024-04-19T22:48:36+01:00", "Only rich."),
        ("2024-10-07T22:15:00-08:00", "As then."),
    ]


async def test_daylios_backup_and_its_older_csv_are_the_same_entries(user, tmp_path):
    entry = {"year": 2018, "month": 2, "day": 4, "hour": 20, "minute": 5}
    entry["timeZoneOffset"] = -5 * 3_600_000
    entries = [entry | {"note": "Rain<br>Soup", "tags": [7]}, entry | {"day": 5, "note": ""}]
    inside = base64.encodebytes(
        as_bytes({"dayEntries": entries, "tags": [{"id": 7, "name": "walk"}]})
    )
    files = {"backup.daylio": inside, "/assets/photos/2018/3/ab": b"\xff\xd8"}
    report = await take(user, zipped(tmp_path / "backup_2018.daylio", files))
    assert "no note made no entry (1)" in report.notes[0]
    older = (
        'year,date,weekday,time,mood,activities,note\n2018,4. März,So,8:05 pm,meh,,"Rain<br>Soup"'
    )
    assert (await take(user, saved(tmp_path / "d.csv", older))).duplicates == 1
    assert await diary(user) == [("2018-03-04T20:05:00-05:00", "Rain\nSoup")]
    assert len(await user.ask(History(tag="walk"))) == 1


async def test_apple_journal_gives_the_writers_words_and_no_time(user, tmp_path):
    page = """<html><head><style>p.p1 {margin: 0}</style></head><body>
<p class="p1"><span><div class='pageContainer'> <div class="pageHeader">Monday 7 October 2024</div>
<div class="assetGrid"><div class="gridItem assetType_genericMap"><div>Harbour</div></div></div>
<div class='reflectionPrompt'>What drained you?</div><div class='title'>Ferry</div>
<div class='bodyText'></span></p><p class="p2"><span>Missed it &amp; </span><span>swore.</span></p>
<ul>\n<li>taxi</li></ul><p><span></div></div></span></p></body></html>"""
    files = {
        "index.html": "<html>",
        "Entries/2024-10-07_Ferry.html": page,
        "Resources/A.json": "{}",
    }
    report = await take(user, folder(tmp_path / "AppleJournalEntries", files))
    assert await diary(user) == [("2024-10-07", "Ferry\nMissed it & swore.\n- taxi")]
    assert (report.skipped, len(report.notes)) == ((), 1)


async def test_journey_keeps_each_entrys_zone_and_names_an_encrypted_one(user, tmp_path):
    html = {"type": "html", "text": '<p dir="auto">One</p><p>Two</p>', "timezone": "Asia/Tokyo"}
    files = {
        "1-a.json": html | {"id": "1-a", "date_journal": 1_728_288_900_000},
        "b/b.json": html | {"id": "b", "dateOfJournal": "2024-10-08T08:15:00.000Z"},
        "c/c.json": {
            "id": "c",
            "dateOfJournal": "2024-10-09T08:15Z",
            "text": "x",
            "encrypted": True,
        },
    }
    report = await take(user, zipped(tmp_path / "journey.zip", files))
    assert await diary(user) == [(f"2024-10-0{n}T17:15:00+09:00", "One\nTwo") for n in (7, 8)]
    assert "encrypted" in report.skipped[0].why


async def test_a_tgz_is_read_as_a_zip_is(user, tmp_path):
    path = tarred(
        tmp_path / "t.tgz", {"Takeout/Keep/...so.json": KEEP, "Takeout/Keep/._so.json": "x"}
    )
    assert ((await take(user, path)).skipped, await texts(user)) == ((), ["crashed"])
    with pytest.raises(Refused, match="cut-short"):
        await take(user, saved(tmp_path / "cut.tgz", path.read_bytes()[:90]))
    with pytest.raises(Refused, match="leads out"):
        await take(user, tarred(path, {"../a.json": KEEP}))


@pytest.mark.parametrize(
    ("kind", "codec"),
    [("webm", "libopus"), ("caf", "pcm_s16le"), ("aiff", "pcm_s16be"), ("au", "pcm_s16be")],
)
async def test_a_memo_is_taken_in_any_container(elsewhere, tmp_path, kind, codec):
    async with elsewhere() as user:
        report = await take(user, saved(tmp_path / f"20241007_081500.{kind}", memo(kind, codec)))
    assert report.recordings == 1


@pytest.mark.parametrize(
    ("content", "told"),
    [
        ("gAAAAAB" + "x_-9" * 30, "encrypted"),
        (b"JRNLv3\0\x20{}", "encrypted"),
        ("\tDate:\t7 October 2024 at 08:15:00 CEST\n\nRain.", "Day One's plain-text"),
        ('<?xml version="1.0"?>\n<plist><dict><key>Creation Date</key>', "Day One Classic"),
        ('<html><body><div class="note DEFAULT"><div class="heading">', "HTML copy"),
        ('2024-10-07,7 de octubre,lunes,08:15,mal,"","Rain."', "header"),
        ({"buckets": {}}, "activity import"),
        (b"SQLite format 3\0", "database"),
        ({"metadata": {}, "entries": {"2024-10-07": {"text": "Rain."}}}, "known format"),
    ],
)
async def test_a_file_that_cannot_be_imported_is_told_what_it_is(user, tmp_path, content, told):
    name = "export.json" if isinstance(content, dict) else "export 2024-11-01.txt"
    with pytest.raises(Refused, match=told):
        await take(user, folder(tmp_path / "given", {name: content}))


def test_an_import_that_recognised_nothing_fails_and_names_the_option(tmp_path):
    vestige = Vestige(tmp_path / "home", tmp_path / "models")
    path = saved(tmp_path / "j.txt", "[03/10/2024 07:05] Rain.")
    assert "--day-first" in vestige.refuses("import", path, "--no-read")
    assert vestige.json("import", path, "--no-read", "--day-first")["added"] == 1
    assert vestige.json("history")[0]["date"] == "2024-10-03"
