"""Calls about the words that have been typed and not yet saved as an entry."""

from vestige.actors.parts import Parts
from vestige.answers.registry import answer
from vestige.api.drafts import GetDraft, KeepDraft
from vestige.store import drafts


@answer.register
async def _get(call: GetDraft, parts: Parts) -> str:
    return await parts.store.read(drafts.load)


@answer.register
async def _keep(call: KeepDraft, parts: Parts) -> None:
    await parts.store.write(drafts.save, call.text)
