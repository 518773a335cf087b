"""Calls that read and change the settings."""

from vestige.actors.parts import Parts
from vestige.answers.registry import answer
from vestige.api.events import PatternsChanged
from vestige.api.upkeep import GetSettings, SetSetting
from vestige.core.settings import Settings
from vestige.store import revisions, settings


@answer.register
async def _settings(call: GetSettings, parts: Parts) -> Settings:
    return await parts.store.read(settings.load)


@answer.register
async def _set(call: SetSetting, parts: Parts) -> Settings:
    changed = await parts.store.write(revisions.set_setting, call.key, call.value, parts.host.now())
    parts.events.publish(PatternsChanged())
    return changed
