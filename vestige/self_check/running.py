"""Running the checks one after another, and sending out each result as it comes."""

import os
import signal
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

import trio

from vestige.api.doctor import Health
from vestige.core.errors import VestigeError, unwrap_group
from vestige.device.crashes import redacted_traceback
from vestige.remote.connecting import listening
from vestige.remote.frames import Wire
from vestige.self_check.checks import Check, Checks, Remark
from vestige.self_check.report import CheckBegan, CheckFrame, CheckResult, ChecksEnded
from vestige.wording import say

HUNG_SECONDS = 180  # an alarm then ends the process, even inside a native call

Send = Callable[[CheckFrame], Awaitable[bool]]


async def serve(checks: Checks, where: str) -> None:
    """Run the checks for whoever is on a socket, given as a descriptor or a path to listen at."""
    if where.isdigit():
        stream = trio.SocketStream(trio.socket.socket(fileno=int(where)))
    else:
        signal.alarm(HUNG_SECONDS)
        with listening(Path(where)) as listener:
            stream = await listener.accept()
    async with stream:
        await run_checks(checks, Wire[CheckFrame](stream, CheckFrame).send)


async def run_checks(checks: Checks, send: Send) -> None:
    """Run every check, whatever the others find, and `send` each one's start and result.

    Stop early if `send` returns False. An alarm kills the process if a check takes HUNG_SECONDS.
    """
    for check in checks.in_order():
        part = say(f"self_check.parts.{check.__name__}")
        signal.alarm(HUNG_SECONDS)
        if not (await send(CheckBegan(part)) and await send(await _run(part, check))):
            return
    await send(ChecksEnded())


async def _run(part: str, check: Check) -> CheckResult:
    """Run and time one check. Its errors keep their messages, since it has read no diary."""
    began, trace = time.perf_counter(), ""
    try:
        health, detail = Health.FINE, await check()
    except Exception as raised:
        health, error = Health.BROKEN, unwrap_group(raised)
        if isinstance(error, Remark):
            health, detail, trace = Health.NOTE, str(error), error.trace
        elif isinstance(error, VestigeError):
            detail = str(error)
        else:
            detail, trace = f"{type(error).__name__}: {error}", redacted_traceback(error)
    seconds = round(time.perf_counter() - began, 3)
    return CheckResult(part, health, _without_home(detail.strip()), seconds, _without_home(trace))


def _without_home(text: str) -> str:
    """Put ~ for the home folder, whose path often has its owner's name."""
    home = os.environ.get("HOME", "").rstrip("/")
    return text.replace(f"{home}/", "~/") if home else text
