"""Calls about the words that have been typed and not yet saved as an entry."""

from vestige.actors.parts import Parts
from vestige.api.drafts import GetDraft, KeepDraft
from vestige.store import drafts


async def get_draft(call: GetDraft, parts: Parts) -> str:
    return await parts.store.read(drafts.load)


async def keep_draft(call: KeepDraft, parts: Parts) -> None:
    await parts.store.write(drafts.save, call.text)
