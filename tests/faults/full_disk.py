"""Vestige on a disk that really fills up. It is given a small one, and a folder on another."""

import errno
import os
import sys
from pathlib import Path

import pytest
import trio

from tests.exchange.files import holders, texts
from tests.faults.diary import SECRET, engine_in, zero_pages
from tests.released.make import host_at
from vestige.api.captures import AddText
from vestige.api.doctor import BackUp
from vestige.api.entries import Edit
from vestige.api.erasure import Delete, IsScrubDue
from vestige.api.exchange import Export
from vestige.core.errors import Refused, StoreTrouble
from vestige.handlers.doctor import diagnose, recover
from vestige.store.integrity import backups


def fill(disk):
    with (disk / "filler").open("ab", buffering=0) as filler:
        try:
            while True:
                filler.write(bytes(4096))
        except OSError as error:
            assert error.errno == errno.ENOSPC


def free(disk):
    (disk / "filler").unlink()


async def main(disk, elsewhere):
    host, full = host_at(disk / "home"), pytest.raises(StoreTrouble, match="disk is full")
    async with engine_in(disk) as engine:
        await engine.ask(AddText("before"))
        secret = await engine.ask(AddText(SECRET))
        await engine.ask(BackUp())
        fill(disk)
        with full:
            await engine.ask(AddText("refused"))
        with full:
            await engine.ask(BackUp())
        with pytest.raises(Refused, match="space"):
            await engine.ask(Export(str(disk / "out.zip")))
        assert not list(disk.glob("*.zip")) + list(disk.glob(".*"))
        assert backups.newest_sound(host.home)
        free(disk)
        await engine.ask(AddText("after"))

    fill(disk)
    async with engine_in(disk) as engine:  # it still opens, and the diary can be taken elsewhere
        assert await texts(engine) == ["after", "before", SECRET]
        assert (await engine.ask(Export(str(elsewhere / "out.zip")))).entries == 3
        fill(disk)
        with full:
            await engine.ask(Delete(secret.id))
    free(disk)
    async with engine_in(disk) as engine:
        await engine.ask(Delete(secret.id))
    assert not holders(host.home, SECRET) and await diagnose(host) is None

    zero_pages(host.home, 1)
    fill(disk)
    with full:
        await recover(host)
    free(disk)
    assert (await recover(host)).entries == 2
    await delete_with_little_room(disk)


async def delete_with_little_room(disk):
    """There is room for a deletion or an edit, and none for a new backup."""
    home = disk / "home"
    async with engine_in(disk) as engine:
        for n in range(8):
            await engine.ask(AddText(f"{n} " + "tea " * 20_000))
        secret = await engine.ask(AddText(SECRET))
        await engine.ask(BackUp())
    async with engine_in(disk) as engine:
        fill(disk)
        os.truncate(disk / "filler", (disk / "filler").stat().st_size - 500_000)
        assert (await engine.ask(Delete(secret.id))).entry.text == SECRET
        assert await engine.ask(IsScrubDue()) and backups.newest_sound(home)
    free(disk)
    async with engine_in(disk) as engine:
        assert not await engine.ask(IsScrubDue()) and not holders(home, SECRET)
        secret = await engine.ask(AddText(SECRET))
    async with engine_in(disk) as engine:
        fill(disk)
        os.truncate(disk / "filler", (disk / "filler").stat().st_size - 500_000)
        await engine.ask(Edit(secret.id, "tea"))
        assert await engine.ask(IsScrubDue())
    free(disk)
    async with engine_in(disk) as engine:
        assert not await engine.ask(IsScrubDue()) and not holders(home, SECRET)


if __name__ == "__main__":
    trio.run(main, *map(Path, sys.argv[1:]))
