"""Calls that list, fetch, choose and remove models."""

import threading

import trio

from vestige.actors.parts import Parts
from vestige.answers.registry import answer
from vestige.api.events import FetchingModel
from vestige.api.models import ListModels, RemoveModels
from vestige.api.upkeep import GetModels
from vestige.core.model_status import Fetching, ModelState, ModelStatus
from vestige.models.catalogue import COMPACT, TEXT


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
