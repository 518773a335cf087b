"""A command's last step: the kept export and the backup, which no engine stays to renew."""

import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from vestige.api.doctor import BackUp, IsBackupDue
from vestige.api.exchange import GetKeptExport, RenewKeptExport
from vestige.api.waiting import GetQueue
from vestige.cli.terminal import hint
from vestige.core.errors import StoreTrouble, VestigeError
from vestige.engine import Engine
from vestige.wording import say

QUICK_ENTRIES = 500  # a larger diary is exported by a process that outlives the command


@asynccontextmanager
async def keeping_current(engine: Engine) -> AsyncIterator[None]:
    try:
        yield
    except VestigeError:  # an entry may have been saved all the same
        await _renew(engine)
        raise
    await _renew(engine)


async def _renew(engine: Engine) -> None:
    with suppress(StoreTrouble, OSError):
        if await engine.ask(IsBackupDue()):
            await engine.ask(BackUp())
    with suppress(StoreTrouble, OSError):
        kept = await engine.ask(GetKeptExport())
        if not kept or not kept.stale:
            return
        if (await engine.ask(GetQueue())).entries <= QUICK_ENTRIES:
            kept = await engine.ask(RenewKeptExport())
        elif Path(kept.path).parent.is_dir():
            _renew_apart()
        if kept and kept.trouble and kept.holds_deleted:
            hint(say("exports.doctor.holds_deleted", why=kept.trouble), "note")


def _renew_apart() -> None:
    command = [sys.executable, "-P", "-m", "vestige", "export", "--renew"]
    nothing = subprocess.DEVNULL
    subprocess.Popen(command, stdin=nothing, stdout=nothing, stderr=nothing, start_new_session=True)
