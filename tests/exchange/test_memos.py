import os

import pytest
import trio

from tests.exchange.files import day_one, diary, folder, holders, saved, speech, take, texts, zipped
from vestige.api.captures import AddAudio
from vestige.api.entries import History
from vestige.api.erasure import Delete
from vestige.api.exchange import ReviewImport, UndoImport
from vestige.api.waiting import AwaitTranscript, CatchUp, GetQueue
from vestige.core.entries import Origin
from vestige.engine import Duty

MD5 = "ab" * 16


@pytest.mark.parametrize(
    ("name", "when"),
    [
        ("20260111 135431-096B2196.m4a", "2026-01-11T13:54:31+01:00"),
        ("Recording 20250604073015.wav", "2025-06-04T07:30:15+02:00"),
        ("memo 2025-06-04 at 7.30.15 PM.wav", "2025-06-04T19:30:15+02:00"),
        ("PTT-20250605-WA0003.ogg", "2025-06-05"),
        ("AUD-20250605-0003.wav", "2025-06-05"),
        ("untitled.wav", "2020-09-13T14:26:40+02:00"),
    ],
)
async def test_a_memo_is_dated_from_itself_and_not_from_the_import(user, tmp_path, name, when):
    os.utime(saved(tmp_path / name, speech("tea")), (0, 1_600_000_000))
    report = await take(user, tmp_path / name)
    await user.ask(CatchUp())
    assert await diary(user) == [(when, "tea")]
    assert any("guess" in note for note in report.notes) == name.startswith("untitled")


async def test_a_memos_own_tag_outranks_its_name(start, tmp_path):
    import av

    path = tmp_path / "20200101_000000.m4a"
    with av.open(path, "w") as memo:
        memo.metadata["creation_time"] = "2025-06-03T01:14:58Z"
        stream, frame = memo.add_stream("aac", 16_000), av.AudioFrame("s16", "mono", 4096)
        frame.planes[0].update(bytes(8192))
        frame.rate = 16_000
        memo.mux([*stream.encode(frame), *stream.encode(None)])
    async with start(Duty.NONE) as user:
        await take(user, path)
        [recording] = (await user.ask(GetQueue())).recordings
    assert recording.moment.isoformat() == "2025-06-03T03:14:58+02:00"


async def test_memos_make_entries_once_with_nothing_said_back(user, tmp_path, host):
    files = {f"2027031{n}_120000.wav": speech(f"crashed {n}") for n in range(4)}
    files |= {"20270315_120000.wav": speech("help (urgent)"), "silence.wav": speech("")}
    memos = folder(tmp_path / "memos", files | {"broken.wav": b"RIFF....WAVEjunk"})
    report = await take(user, memos)
    assert (await take(user, memos)).recordings == 0
    await user.ask(CatchUp())
    report = await user.ask(ReviewImport(report))
    assert (report.added, [s.where for s in report.skipped]) == (5, ["broken.wav", "silence.wav"])
    entries = await user.ask(History())
    said = {(e.origin, e.follow_up, e.callout, e.safety_message) for e in entries}
    assert said == {(Origin.IMPORTED, None, None, None)}
    assert not list(host.home.glob("audio/*"))

    await user.ask(Delete(entries[0].id))
    again = await take(user, memos)
    assert (again.recordings, again.duplicates, again.deleted) == (0, 4, 1)


async def test_day_one_speech_joins_its_entry_and_is_not_heard_twice(user, tmp_path):
    journal = day_one(
        {"text": "Typed.", "audios": [{"md5": MD5}, {"md5": "gone"}]},
        {"audios": [{"md5": MD5}, {"md5": MD5}]},
    )
    path = zipped(tmp_path / "j.zip", {"J.json": journal, f"audios/{MD5}.m4a": speech("Said.")})
    for _ in range(2):
        await take(user, path)
        await user.ask(CatchUp())
        assert await texts(user) == ["Said.\n\nSaid.", "Typed.\n\nSaid."]
    assert (await user.ask(UndoImport())).entries == 0
    assert (await user.ask(UndoImport())).entries == 2


async def test_a_capture_does_not_wait_for_imported_audio(user, tmp_path, model):
    hear, released = model.transcribe, trio.Event()

    async def slowly(audio, **options):
        if "memo" in (heard := await hear(audio)).text:
            await released.wait()
        return heard

    model.transcribe = slowly
    await take(user, folder(tmp_path / "m", {f"{n}.wav": speech(f"memo {n}") for n in range(3)}))
    recording = await user.ask(AddAudio(str(saved(tmp_path / "now.wav", speech("now")))))
    assert (await user.ask(AwaitTranscript(recording))).text == "now"
    released.set()
    await user.ask(CatchUp())
    assert len(await texts(user)) == 4


async def test_queued_audio_outlives_a_stop_and_its_file_but_not_an_undo(start, tmp_path, host):
    async with start(Duty.NONE) as user:
        for word in ("kept", "qzxvkw"):
            await take(user, path := saved(tmp_path / f"{word}.wav", speech(word)))
            path.unlink()
        assert (await user.ask(UndoImport())).recordings == 1
        assert holders(host.home, "qzxvkw") == []
    async with start() as user:
        await user.ask(CatchUp())
        assert await texts(user) == ["kept"]
