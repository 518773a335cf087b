"""Calls that read and change the settings."""

from vestige.api.events import PatternsChanged
from vestige.api.upkeep import GetSettings, SetSetting
from vestige.core.settings import Settings
from vestige.runtime.context import EngineContext
from vestige.store import revisions, settings


async def get_settings(call: GetSettings, context: EngineContext) -> Settings:
    """Return the user's settings."""
    return await context.store.read(settings.load)


async def set_setting(call: SetSetting, context: EngineContext) -> Settings:
    """Change one setting, and return them all."""
    changed = await context.store.write(
        revisions.set_setting, call.key, call.value, context.host.now()
    )
    context.events.publish(PatternsChanged())
    return changed
