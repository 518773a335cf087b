"""The self-check's results: what crosses the socket, gathering it, and the text to share."""

from collections.abc import Callable, Iterable
from functools import partial

from vestige.api.doctor import Health
from vestige.remote.client import Connect
from vestige.remote.frames import Wire, WireFrame
from vestige.remote.parent import spawn
from vestige.wording import say

MARKS = {Health.FINE: "✓", Health.NOTE: "–", Health.BROKEN: "✗"}

on_this_computer: Connect = partial(spawn, "vestige.self_check")


class CheckBegan(WireFrame, frozen=True):
    """Names the check that is now running, so that a crash can be put down to it."""

    part: str


class CheckResult(WireFrame, frozen=True):
    """How one check went. `trace` has any tracebacks, for whoever is sent the report."""

    part: str
    health: Health
    detail: str
    seconds: float | None = None
    trace: str = ""


class ChecksEnded(WireFrame, frozen=True):
    """Every check has been run."""


CheckFrame = CheckBegan | CheckResult | ChecksEnded


async def gather(
    connect: Connect, on_frame: Callable[[CheckFrame], None] = lambda _: None
) -> list[CheckResult]:
    """Have the checks run, and return their results. If their process dies, the last says where."""
    results: list[CheckResult] = []
    part, failure = say("self_check.parts.start"), say("self_check.died")
    try:
        async with connect() as stream:
            async for frame in Wire[CheckFrame](stream, CheckFrame):
                on_frame(frame)
                match frame:
                    case CheckBegan():
                        part = frame.part
                    case CheckResult():
                        results.append(frame)
                    case ChecksEnded():
                        return results
    except OSError:
        failure = say("self_check.not_started")
    return [*results, CheckResult(part, Health.BROKEN, failure)]


def as_text(results: Iterable[CheckResult]) -> str:
    """Return results as plain text, with their tracebacks."""
    lines = []
    for result in results:
        took = f" ({duration(result)})" if result.seconds is not None else ""
        lines.append(f"{MARKS[result.health]} {result.part}{took}: {result.detail}")
        lines += (f"    {line}" for line in result.trace.splitlines())
    return "\n".join(lines)


def duration(result: CheckResult) -> str:
    """Return how long a check took, or "" if it didn't end."""
    return "" if result.seconds is None else say("self_check.seconds", seconds=result.seconds)
