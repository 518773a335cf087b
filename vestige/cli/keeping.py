"""A command's last step: the kept export and the backup, which no engine stays to renew."""

import subprocess
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from vestige.api.upkeep import RefreshCopies
from vestige.cli.terminal import print_hint
from vestige.core.errors import VestigeError
from vestige.engine import Engine
from vestige.interpreter import python_command
from vestige.wording import say


@asynccontextmanager
async def keeping_current(engine: Engine) -> AsyncIterator[None]:
    """Run a block, then update the backup and kept export, even after a VestigeError."""
    try:
        yield
    except VestigeError:  # an entry may have been saved all the same
        await _renew(engine)
        raise
    await _renew(engine)


async def _renew(engine: Engine) -> None:
    """Update the backup and kept export, leaving a slow export to a background process.

    Warn on stderr if the export couldn't be updated and still holds deleted words.
    """
    report = await engine.ask(RefreshCopies())
    with suppress(OSError):
        if report.renew_later:
            _renew_apart()
        if (kept := report.export) and kept.trouble and kept.holds_deleted:
            print_hint(say("exports.doctor.holds_deleted", why=kept.trouble), "note")


def _renew_apart() -> None:
    """Start a detached process that renews the kept export, and don't wait for it."""
    command = python_command("vestige", "export", "--renew")
    nothing = subprocess.DEVNULL
    subprocess.Popen(command, stdin=nothing, stdout=nothing, stderr=nothing, start_new_session=True)
