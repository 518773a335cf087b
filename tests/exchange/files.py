"""Files to import, and ways to look at what came of them."""

import io
import json
import wave
import zipfile
from contextlib import asynccontextmanager

from tests.engine.conftest import User
from tests.scripted import ScriptedMicrophone, ScriptedProfile
from vestige.api.entries import History
from vestige.api.exchange import Export, Import
from vestige.device.host import Host
from vestige.engine import Duty, open_engine


@asynccontextmanager
async def another_store(home, clock, duty=Duty.NONE):
    host = Host(home, home, ScriptedMicrophone(), clock)
    async with open_engine(host, duty, ScriptedProfile()) as engine:
        yield User(engine, host)


def as_bytes(content):
    if isinstance(content, dict):
        content = json.dumps(content)
    return content.encode() if isinstance(content, str) else content


def saved(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_bytes(content))
    return path


def folder(path, files):
    for name, content in files.items():
        saved(path / name, content)
    return path


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return path


def speech(words):
    """A WAV file in which the scripted model hears these words."""
    with wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, 16_000, 0, "NONE", ""))
        sound.writeframes(words.encode().ljust(3200, b"\0"))
    return file.getvalue()


def day_one(*entries):
    usual = {"creationDate": "2024-04-19T21:48:36Z", "timeZone": "Europe/London"}
    numbered = [usual | {"uuid": f"{n:032X}"} | entry for n, entry in enumerate(entries)]
    return {"metadata": {"version": "1.0"}, "entries": numbered}


async def take(user, path, **options):
    return await user.ask(Import(str(path), **options))


async def diary(user):
    """Each entry's time and text, oldest first."""
    return [(e.moment.isoformat(), e.text) for e in reversed(await user.ask(History()))]


async def texts(user):
    return sorted(entry.text for entry in await user.ask(History()))


def contents(path):
    with zipfile.ZipFile(path) as archive:
        files = {name: archive.read(name).decode() for name in archive.namelist()}
    whole = json.loads(files.pop("vestige.json"))
    del whole["exported_at"]
    return whole, files


async def exported(user, path):
    await user.ask(Export(str(path), overwrite=True))
    return contents(path)


def holders(home, word):
    """The files of a data folder that have a word in their name or their content."""
    files = [path for path in home.rglob("*") if path.is_file()]
    return [p.name for p in files if word in p.name or word.encode() in p.read_bytes().lower()]
