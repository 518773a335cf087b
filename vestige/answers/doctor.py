"""Calls about the health of the store, the models and the microphone."""

from vestige.actors.parts import Parts
from vestige.answers.exports import examine_kept_export
from vestige.answers.registry import answer
from vestige.api.doctor import Examine, Finding, Health
from vestige.api.models import ListModels
from vestige.core.errors import DeviceTrouble
from vestige.core.model_status import ModelState
from vestige.store import queue
from vestige.store.sql import scalar
from vestige.wording import amount, say

_MODEL_HEALTH = {
    ModelState.READY: Health.FINE,
    ModelState.MISSING: Health.NOTE,
    ModelState.DAMAGED: Health.BROKEN,
}


@answer.register
async def _examine(call: Examine, parts: Parts) -> list[Finding]:
    models = [
        Finding(model.name, _MODEL_HEALTH[model.state], say(f"doctor.models.{model.state}"))
        for model in await answer(ListModels(), parts)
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
