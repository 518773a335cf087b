import os

import pytest

from tests.exchange.files import day_one, folder, saved, take, texts, zipped
from vestige.api.exchange import GetLastImport
from vestige.core.errors import Refused
from vestige.exchange import bundle

GOOD = {"A.json": day_one({"text": "tea " * 500})}


def cut_short(path):
    return saved(path, zipped(path, GOOD).read_bytes()[:-30])


def rotten(path):
    whole = zipped(path, GOOD | {"B.json": day_one({"text": "toast " * 500})}).read_bytes()
    spot = whole.index(b"B.json") + 40
    return saved(path, whole[:spot] + b"rot" + whole[spot + 3 :])


CASES = {
    "Day One.*jrnl.*Daylio.*Markdown.*Keep": lambda path: saved(path, "Dear diary,"),
    "Nothing in": lambda path: folder(path, {"cat.jpeg": b"\xff\xd8"}),
    "is empty": lambda path: saved(path, ""),
    "cut-short zip": cut_short,
    "damaged": rotten,
    "leads out": lambda path: zipped(path, GOOD | {"a/../../2025-01-01.md": "out"}),
    "out of the zip": lambda path: zipped(path, GOOD | {"C:\\2025-01-01.md": "out"}),
    "limit of 32": lambda path: zipped(path, GOOD | {"a/" * 40 + "2025-01-01.md": "deep"}),
    "100 times": lambda path: zipped(path, GOOD | {"a.json": bytes(130_000_000)}),
    "nested deeper": lambda path: saved(path, '{"entries":' + "[" * 100_000),
    "broken or cut short": lambda path: saved(path, '{"metadata": {}, "entries": [{"text": "a'),
    "zip inside": lambda path: zipped(path, {"a.zip": zipped(path, GOOD).read_bytes()}),
    "export a CSV": lambda path: zipped(path, {"backup.daylio": "e30="}),
    "Save it as UTF-8": lambda path: saved(path, "[2025-01-01 10:00] café".encode("cp1252")),
    "save it as UTF-8": lambda path: saved(path, "[2025-01-01 10:00] tea".encode("utf-16")),
    "Upgrade": lambda path: saved(path, {"format": "vestige.export", "version": 999}),
    "neither a file": os.mkfifo,
}


@pytest.mark.parametrize("cause", CASES)
async def test_a_refusal_names_its_cause_and_changes_nothing(user, tmp_path, cause):
    CASES[cause](tmp_path / "given")
    with pytest.raises(Refused, match=cause):
        await take(user, tmp_path / "given")
    assert (await texts(user), await user.ask(GetLastImport())) == ([], None)


async def test_too_many_files_are_refused(user, tmp_path, monkeypatch):
    monkeypatch.setattr(bundle, "MAX_FILES", 2)
    notes = folder(tmp_path / "notes", {f"2025-01-0{n}.md": "tea" for n in (1, 2, 3)})
    with pytest.raises(Refused, match="limit of 2 files"):
        await take(user, notes)


async def test_one_broken_file_in_a_folder_is_named_and_the_rest_come_in(user, tmp_path):
    files = {"2025-01-01.md": "café".encode("cp1252"), "2025-01-02.md": "tea", "x.json": '{"a'}
    report = await take(user, folder(tmp_path / "notes", files))
    assert await texts(user) == ["tea"]
    assert [skipped.where for skipped in report.skipped] == ["2025-01-01.md", "x.json"]
