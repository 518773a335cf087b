"""Calls about settings, models and the health of it all."""

import threading

import trio

from vestige.actors.parts import Parts
from vestige.answers.exports import examine_kept_export
from vestige.answers.registry import answer
from vestige.api.events import FetchingModel, PatternsChanged
from vestige.api.upkeep import (
    Examine,
    Finding,
    GetModels,
    GetSettings,
    Health,
    ListModels,
    RemoveModels,
    SetSetting,
)
from vestige.core.errors import DeviceTrouble
from vestige.core.model_status import Fetching, ModelState, ModelStatus
from vestige.core.settings import Settings
from vestige.models.catalogue import COMPACT, TEXT
from vestige.store import queue, revisions, settings
from vestige.store.sql import scalar
from vestige.wording import amount, say

_MODEL_HEALTH = {
    ModelState.READY: Health.FINE,
    ModelState.MISSING: Health.NOTE,
    ModelState.DAMAGED: Health.BROKEN,
}


@answer.register
async def _settings(call: GetSettings, parts: Parts) -> Settings:
    return await parts.store.read(settings.load)


@answer.register
async def _set(call: SetSetting, parts: Parts) -> Settings:
    changed = await parts.store.write(revisions.set_setting, call.key, call.value, parts.host.now())
    parts.events.publish(PatternsChanged())
    return changed


@answer.register
async def _models(call: ListModels, parts: Parts) -> list[ModelStatus]:
    return await trio.to_thread.run_sync(list, map(parts.shelf.status, COMPACT))


@answer.register
async def _get_models(call: GetModels, parts: Parts) -> None:
    token, stop = trio.lowlevel.current_trio_token(), threading.Event()

    def report(progress: Fetching) -> None:
        token.run_sync_soon(parts.events.publish, FetchingModel(progress))

    models = COMPACT if call.speech else TEXT
    wanted = (m for m in models if call.mend or parts.shelf.status(m).state is ModelState.MISSING)
    try:
        await trio.to_thread.run_sync(parts.shelf.get, wanted, report, stop, abandon_on_cancel=True)
    finally:
        stop.set()
    for bell in parts.bells.values():
        bell.ring()


@answer.register
async def _remove_models(call: RemoveModels, parts: Parts) -> None:
    await trio.to_thread.run_sync(parts.shelf.remove, COMPACT)


@answer.register
async def _examine(call: Examine, parts: Parts) -> list[Finding]:
    models = [
        Finding(model.name, _MODEL_HEALTH[model.state], say(f"doctor.models.{model.state}"))
        for model in await _models(ListModels(), parts)
    ]
    store = [*await _examine_store(parts), *await examine_kept_export(parts)]
    return [*store, *models, await _examine_microphone(parts)]


async def _examine_store(parts: Parts) -> list[Finding]:
    def finding(health: Health, key: str, **slots: object) -> Finding:
        return Finding(say("doctor.store"), health, say(f"doctor.{key}", **slots))

    folder = parts.host.home
    verdict = await parts.store.read(scalar, "PRAGMA integrity_check(1)")
    if verdict != "ok":
        return [finding(Health.BROKEN, "damaged", folder=folder, verdict=verdict.splitlines()[-1])]
    census = await parts.store.read(queue.census)
    total = amount(census.done + census.waiting + census.failed, "entry")
    findings = [finding(Health.FINE, "sound", entries=total, folder=folder)]
    for key, count in (("waiting", census.waiting), ("failed", census.failed)):
        if count:
            findings.append(finding(Health.NOTE, key, entries=amount(count, "entry")))
    for held in census.recordings:
        key = "unheard" if held.unheard else "failed" if held.failed else "waiting"
        slots = {"id": held.id[:8], "when": held.moment.isoformat(), "error": held.last_error}
        findings.append(finding(Health.NOTE, f"recordings.{key}", **slots))
    return findings


async def _examine_microphone(parts: Parts) -> Finding:
    try:
        return Finding(say("doctor.microphone"), Health.FINE, await parts.host.microphone.name())
    except DeviceTrouble as trouble:
        return Finding(say("doctor.microphone"), Health.NOTE, str(trouble))
