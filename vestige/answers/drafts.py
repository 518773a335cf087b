"""Calls about the words that have been typed and not yet saved as an entry."""

from vestige.actors.parts import Parts
from vestige.api.drafts import GetDraft, KeepDraft
from vestige.store import drafts


async def get_draft(call: GetDraft, parts: Parts) -> str:
    """Return the unsaved text, or an empty string."""
    return await parts.store.read(drafts.load)


async def keep_draft(call: KeepDraft, parts: Parts) -> None:
    """Save the unfinished text in place of the last draft."""
    await parts.store.write(drafts.save, call.text)
