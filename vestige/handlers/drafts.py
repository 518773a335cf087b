"""Calls about the words that have been typed and not yet saved as an entry."""

from vestige.api.drafts import GetDraft, KeepDraft
from vestige.runtime.context import EngineContext
from vestige.store import drafts


async def get_draft(call: GetDraft, context: EngineContext) -> str:
    """Return the unsaved text, or an empty string."""
    return await context.store.read(drafts.load)


async def keep_draft(call: KeepDraft, context: EngineContext) -> None:
    """Save the unfinished text in place of the last draft."""
    await context.store.write(drafts.save, call.text)
