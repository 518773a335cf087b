"""Calls that read and change the settings."""

from vestige.actors.parts import Parts
from vestige.api.events import PatternsChanged
from vestige.api.upkeep import GetSettings, SetSetting
from vestige.core.settings import Settings
from vestige.store import revisions, settings


async def get_settings(call: GetSettings, parts: Parts) -> Settings:
    """Return the user's settings."""
    return await parts.store.read(settings.load)


async def set_setting(call: SetSetting, parts: Parts) -> Settings:
    """Change one setting, and return them all."""
    changed = await parts.store.write(revisions.set_setting, call.key, call.value, parts.host.now())
    parts.events.publish(PatternsChanged())
    return changed
