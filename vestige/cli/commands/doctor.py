"""The command for the check-up, backups and recovery."""

from collections.abc import Iterator, Sequence

import click
from msgspec import to_builtins
from msgspec.structs import asdict
from rich.console import Group, RenderableType

from vestige.api.counters import GetCounters
from vestige.api.doctor import BackUp, Examine, Finding, Health
from vestige.cli.counter_views import counters_view
from vestige.cli.session import Session, session_command
from vestige.cli.terminal import grid, print_hint, text
from vestige.core.counters import Counters
from vestige.core.errors import Refused, StoreTrouble
from vestige.core.recovery import Recovery
from vestige.device.host import Host
from vestige.engine import Duty, open_engine
from vestige.handlers import doctor as first_aid
from vestige.self_check.report import MARKS, CheckResult, as_text, gather, on_this_computer
from vestige.wording import say


@click.command()
@click.option("--recover", is_flag=True, help="Set a damaged store aside, and rebuild it.")
@click.option("--back-up", is_flag=True, help="Back the store up now.")
@click.option(
    "--self-check",
    is_flag=True,
    help="Time each library, the models and the microphone on samples, for a report to share.",
)
@session_command
async def doctor(session: Session, recover: bool, back_up: bool, self_check: bool) -> None:
    """Check the store, its backups, the models and the microphone."""
    if self_check:
        if recover or back_up:
            raise click.UsageError(say("self_check.alone"))
        results = await gather(on_this_computer)
        checks = [asdict(result) for result in results]
        session.print_result(lambda: {"checks": checks}, lambda: text(as_text(results)))
        _refuse_if_broken(results)
        return
    recovery = await first_aid.recover(session.host) if recover else None
    if recover and not recovery:
        print_hint(say("doctor.nothing_to_recover"))
    if back_up:
        async with open_engine(session.host, Duty.NONE) as engine:
            await engine.ask(BackUp())
        session.print_result(dict, lambda: text(say("doctor.backups.made")))
        return
    findings, stages = await _examine(session.host)
    recovered = recovery and {"entries": recovery.entries, **to_builtins(recovery)}
    session.print_result(
        lambda: {"findings": findings, "counters": stages, "recovered": recovered},
        lambda: Group(*_view(recovery, findings, stages)),
    )
    _refuse_if_broken(findings)


def _refuse_if_broken(findings: Sequence[Finding | CheckResult]) -> None:
    """Raise Refused, naming the first finding or check that is broken, if any is."""
    for finding in findings:
        if finding.health is Health.BROKEN:
            raise Refused("errors.relayed", line=f"{finding.part}: {finding.detail}")


async def _examine(host: Host) -> tuple[list[Finding], list[Counters]]:
    """Return the check-up's findings and each stage's counters.

    If the store won't open, the findings are those that can be made without it, and there are no
    counters.
    """
    try:
        async with open_engine(host, Duty.NONE) as engine:
            return await engine.ask(Examine()), await engine.ask(GetCounters())
    except StoreTrouble as trouble:
        return await first_aid.examine_unopened(host, trouble), []


def _view(
    recovery: Recovery | None, findings: list[Finding], stages: list[Counters]
) -> Iterator[RenderableType]:
    """Yield the doctor's output: any recovery, the findings and the counters."""
    if recovery:
        yield from map(text, [*recovery.lines(), ""])
    yield grid(*((text(MARKS[f.health], f.health), text(f.part), text(f.detail)) for f in findings))
    if stages:
        yield from (text(""), counters_view(stages))


COMMANDS = [doctor]
