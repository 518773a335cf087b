import io
import os
import shutil
import struct
import wave
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import quote

import numpy as np
import pytest

from tests.engine.conftest import User
from tests.exchange.files import diary, folder, saved, speech, take, texts
from tests.scripted import ScriptedProfile
from vestige.api.captures import AddText
from vestige.api.erasure import Erase
from vestige.api.exchange import Export, GetKeptExport, KeepExport
from vestige.api.waiting import CatchUp
from vestige.core.errors import Refused
from vestige.device.android.documents import STORAGE
from vestige.device.android.host import this_phone
from vestige.device.audio_files import decode
from vestige.engine import open_engine


@pytest.fixture
async def user():
    async with open_engine(host := this_phone(), profile=ScriptedProfile()) as engine:
        yield User(engine, host)


@pytest.fixture
def pick(phone, handset, tmp_path):
    async def pick(name):
        is_folder = (tmp_path / "documents" / name).is_dir()
        phone.picked = f"content://some.app/{'tree' if is_folder else 'document'}/{quote(name)}"
        return await handset.pick_to_read(is_folder)

    return pick


def left_behind(tmp_path):
    return list(tmp_path.glob("cache/*/*"))


async def test_a_picked_folder_is_imported_whole_and_its_copy_goes(user, pick, tmp_path):
    files = {
        "2025-01-02.md": "Tea 🍵",
        "2025-01-02.md#of the same name": "More tea",
        "deep/er/2025-01-03.md": "Deep",
        ".trash/2025-01-04.md": "Binned",
        "a|..|..|2025-01-05.md": "Climbs",
    }
    folder(tmp_path / "documents/notes", files)
    await take(user, await pick("notes"))
    assert await texts(user) == ["Climbs", "Deep", "More tea", "Tea 🍵"]
    assert left_behind(tmp_path) == []


async def test_a_picked_memo_is_heard_and_dated_without_ffmpeg(user, pick, tmp_path):
    os.utime(saved(tmp_path / "documents/mémo.wav", speech("tea")), (0, 1_600_000_000))
    await take(user, name := await pick("mémo.wav"))
    await user.ask(CatchUp())
    assert Path(name).name == "mémo.wav"
    assert await diary(user) == [("2020-09-13T12:26:40+00:00", "tea")]


async def test_a_refusal_names_the_document_and_not_its_copy(user, pick, tmp_path, monkeypatch):
    folder(tmp_path / "documents", {"cut.zip": b"PK\3\4", "far.md#withheld": "x"})
    with pytest.raises(Refused, match=r"^cut\.zip "):
        await take(user, await pick("cut.zip"))
    with pytest.raises(Refused, match=r"far\.md: the app that holds it didn't hand it over"):
        await take(user, await pick("far.md#withheld"))
    with pytest.raises(Refused, match="what you chose"):
        await pick("gone.md")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=7))
    with pytest.raises(Refused, match="hasn't room"):
        await take(user, await pick("cut.zip"))
    assert left_behind(tmp_path) == []


async def test_the_kept_export_of_an_earlier_install_is_offered(user, phone, handset, tmp_path):
    (kept := tmp_path / "storage/Documents/kept").mkdir(parents=True)
    await user.ask(AddText("from before"))
    # It is where the picker's grant leads, and can't be seen by path.
    (granted := tmp_path / "documents/primary:Documents/kept").mkdir(parents=True)
    await user.ask(Export(str(granted / "vestige-kept-0ld.zip")))
    await user.ask(Erase())
    phone.storage = str(tmp_path / "storage")
    phone.picked = f"content://{STORAGE}/tree/{quote('primary:Documents/kept', safe='')}"
    assert await handset.pick_to_write() == str(kept)
    shutil.copy((await user.ask(KeepExport(str(kept)))).path, granted)
    [other] = (await user.ask(GetKeptExport())).others
    assert Path(other).name == "vestige-kept-0ld.zip"
    await take(user, other)
    assert await texts(user) == ["from before"]


async def test_a_model_is_read_in_place_and_a_killed_imports_copy_goes(pick, tmp_path):
    folder(tmp_path, {"documents/big.gguf": b"GGUF...", "cache/picked-1/old/diary.md": "words"})
    with this_phone().files.open(await pick("big.gguf")) as file:
        assert os.fstat(file.fileno()) == (tmp_path / "documents/big.gguf").stat()
        assert left_behind(tmp_path) == []
        assert file.read() == b"GGUF..."


@pytest.mark.parametrize(("rate", "kind"), [(44_100, "<i2"), (48_000, "<f4")])
def test_stereo_at_any_rate_is_decoded_to_vestiges_own_format(tmp_path, rate, kind):
    def tone(rate):
        return np.sin(np.arange(rate) * 2 * np.pi * 440 / rate) / 2

    stereo = np.stack([tone(rate), np.zeros(rate)], axis=1) * (32768 if kind == "<i2" else 1)
    with wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams((2, int(kind[-1]), rate, 0, "NONE", ""))
        sound.writeframes(stereo.astype(kind).tobytes())
    struct.pack_into("<h", file.getbuffer(), 20, 1 if kind == "<i2" else 3)
    blocks = decode(saved(tmp_path / "a.wav", file.getvalue()), this_phone().decoder)
    heard = np.frombuffer(b"".join(blocks), "<i2")
    assert np.abs(heard - tone(16_000) * 16384)[50:-50].max() < 8


def test_what_is_not_audio_is_refused(tmp_path):
    with pytest.raises(Refused, match="isn't audio"):
        next(decode(saved(tmp_path / "a.m4a", "words"), this_phone().decoder))
