"""Calls about the health of the store, the models and the microphone.

The functions that take a Host need no engine, since a damaged store lets none start.
"""

from pathlib import Path

import trio

from vestige.actors import archivist
from vestige.api.doctor import BackUp, Examine, Finding, Health, IsBackupDue
from vestige.api.models import ExamineProfile
from vestige.core.errors import DeviceTrouble, StoreTrouble
from vestige.core.profiles import ModelState
from vestige.core.recovery import Recovery
from vestige.device.host import Host
from vestige.handlers.exports import examine_kept_export
from vestige.handlers.models import examine_profile
from vestige.runtime.context import EngineContext
from vestige.store import erasure, locks
from vestige.store.files import translating_errors
from vestige.store.integrity import backups, preflight
from vestige.store.work import queue
from vestige.wording import amount, say

_MODEL_HEALTH = {
    ModelState.READY: Health.FINE,
    ModelState.MISSING: Health.NOTE,
    ModelState.DAMAGED: Health.BROKEN,
}


async def diagnose(host: Host) -> StoreTrouble | None:
    """Read the whole store, and return its damage, if any. Other failures to open it are raised."""
    return await trio.to_thread.run_sync(preflight.diagnose, host.home)


async def recover(host: Host) -> Recovery | None:
    """Rebuild a damaged store from its remains and a backup. Return None if it was sound."""
    from vestige.store.integrity import recovery

    return await trio.to_thread.run_sync(recovery.recover, host.home, host.now())


async def examine_unopened(host: Host, trouble: StoreTrouble) -> list[Finding]:
    """Return the health findings that can be had when the store won't open."""
    store = Finding(say("doctor.store"), Health.BROKEN, str(trouble))
    kept = await trio.to_thread.run_sync(_examine_backups, host.home)
    return [store, *kept, await _examine_microphone(host)]


async def is_backup_due(call: IsBackupDue, context: EngineContext) -> bool:
    """Return whether the diary has changed enough to need a new backup."""
    return await archivist.is_due(context.store)


async def back_up(call: BackUp, context: EngineContext) -> None:
    """Make a backup now, and delete all but the newest two of the routine ones."""
    await context.store.beside(backups.rotate, context.host.home)


async def examine(call: Examine, context: EngineContext) -> list[Finding]:
    """Check the store, backups, kept export, models and microphone."""
    if damage := await diagnose(context.host):
        return await examine_unopened(context.host, damage)
    return [
        *await _examine_store(context),
        *await trio.to_thread.run_sync(_examine_backups, context.host.home),
        *await examine_kept_export(context),
        *await _examine_models(context),
        await _examine_microphone(context.host),
    ]


async def _examine_store(context: EngineContext) -> list[Finding]:
    """Return findings on the store's entries, owed scrub and waiting recordings."""

    def finding(health: Health, key: str, **slots: object) -> Finding:
        return Finding(say("doctor.store"), health, say(f"doctor.{key}", **slots))

    census = await context.store.read(queue.status)
    total = amount(census.done + census.waiting + census.failed, "entry")
    findings = [finding(Health.FINE, "sound", entries=total, folder=context.host.home)]
    for key, count in (("waiting", census.waiting), ("failed", census.failed)):
        if count:
            findings.append(finding(Health.NOTE, key, entries=amount(count, "entry")))
    if await context.store.read(erasure.scrub_owed):
        findings.append(Finding(say("doctor.store"), Health.NOTE, say("erasure.words_remain")))
    for held in census.recordings:
        slots = {"id": held.id[:8], "when": held.moment.isoformat(), "error": held.last_error}
        findings.append(finding(Health.NOTE, f"recordings.{held.state}", **slots))
    return findings


def _examine_backups(home: Path) -> list[Finding]:
    """Return findings on the newest sound backup, and on what recoveries set aside."""

    def finding(health: Health, key: str, **slots: object) -> Finding:
        return Finding(say("doctor.backups.part"), health, say(f"doctor.backups.{key}", **slots))

    try:
        with (
            translating_errors(home),
            locks.exclusive(home, "backups"),
        ):  # or one may go as it is read
            if (newest := backups.newest_sound(home)) is None:
                found = finding(Health.NOTE, "unsound" if backups.newest_first(home) else "none")
            else:
                when = f"{backups.made(newest).astimezone():%Y-%m-%d %H:%M}"
                found = finding(Health.FINE, "newest", when=when, folder=newest.parent)
    except StoreTrouble as trouble:
        found = finding(Health.NOTE, "unchecked", why=trouble)
    return [found, *(finding(Health.NOTE, "set_aside", folder=f) for f in backups.set_aside(home))]


async def _examine_models(context: EngineContext) -> list[Finding]:
    """Return findings on the chosen profile's models and memory."""
    profile = await examine_profile(ExamineProfile(), context)
    findings = [
        Finding(m.name, _MODEL_HEALTH[m.state], say(f"doctor.models.{m.state}", profile=m.profile))
        for m in profile.models
    ]
    troubles = (Health.BROKEN, profile.trouble), (Health.NOTE, profile.shortage)
    return findings + [Finding(profile.title, health, line) for health, line in troubles if line]


async def _examine_microphone(host: Host) -> Finding:
    """Return a finding with the microphone's name, or why there is none."""
    try:
        return Finding(say("doctor.microphone"), Health.FINE, await host.microphone.name())
    except DeviceTrouble as trouble:
        return Finding(say("doctor.microphone"), Health.NOTE, str(trouble))
