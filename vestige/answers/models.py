"""Calls that list, fetch, choose and remove models."""

import os
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import BinaryIO

import trio

from vestige.actors.parts import Parts
from vestige.api.events import FetchingModel
from vestige.api.models import (
    AdoptModels,
    ExamineProfile,
    GetProfile,
    ListModels,
    ListProfiles,
    RemoveModels,
    UseProfile,
)
from vestige.api.upkeep import GetModels
from vestige.core.errors import ModelTrouble, Refused
from vestige.core.model_status import Fetching, Inventory, ModelState, ModelStatus, ProfileStatus
from vestige.core.profiles import Choice, Shipped
from vestige.models import catalogue
from vestige.models.catalogue import Model
from vestige.models.profiles import needs
from vestige.models.shelf import Report
from vestige.wording import say


async def list_models(call: ListModels, parts: Parts) -> list[ModelStatus]:
    models = needs(parts.profiles.chosen())
    return await trio.to_thread.run_sync(list, map(parts.shelf.status, models))


async def list_profiles(call: ListProfiles, parts: Parts) -> Inventory:
    def take_stock() -> Inventory:
        chosen = parts.profiles.chosen()
        profiles = parts.profiles.statuses(dict.fromkeys([*map(Choice, Shipped), chosen]))
        return Inventory(tuple(profiles), chosen, parts.host.online, parts.shelf.free_bytes())

    return await trio.to_thread.run_sync(take_stock)


async def examine_profile(call: ExamineProfile, parts: Parts) -> ProfileStatus:
    choice = parts.profiles.named(call.profile)
    [status] = await trio.to_thread.run_sync(parts.profiles.statuses, [choice])
    return status


async def get_models(call: GetModels, parts: Parts) -> None:
    models = needs(parts.profiles.named(call.profile), speech=call.speech, search=call.search)
    wanted = (m for m in models if call.mend or (not m.ready_made and parts.shelf.lacks(m)))
    await _download(parts, wanted)


async def get_profile(call: GetProfile, parts: Parts) -> None:
    choice = parts.profiles.named(call.profile)
    if not choice.shipped:
        raise Refused("models.not_shipped")
    await _check_memory(parts, choice, call.anyway)
    await _download(parts, needs(choice))


async def adopt_models(call: AdoptModels, parts: Parts) -> None:
    def adopt(report: Report, stop: threading.Event) -> None:
        with ExitStack() as opened:
            parts.shelf.adopt(dict(_recognised(parts, call.files, opened)), report, stop)

    await _fetch(parts, adopt)


async def use_profile(call: UseProfile, parts: Parts) -> None:
    choice = parts.profiles.named(call.profile, call.projector)
    if choice.shipped is not Shipped.COMPACT:
        await trio.to_thread.run_sync(parts.profiles.locate, choice)  # it may be loaded, yet gone
        await _check_memory(parts, choice, call.anyway)
        await parts.profiles.of(choice).load()
    await trio.to_thread.run_sync(parts.profiles.choose, choice)
    _rouse(parts)


async def remove_models(call: RemoveModels, parts: Parts) -> None:
    choice = parts.profiles.named(call.profile)
    if choice.shipped is Shipped.COMPACT and not parts.host.online:
        raise Refused("models.built_in")
    await trio.to_thread.run_sync(parts.profiles.remove, choice)
    _rouse(parts)


async def _check_memory(parts: Parts, choice: Choice, anyway: bool) -> None:
    shortage = await trio.to_thread.run_sync(parts.profiles.shortage, choice)
    if shortage and not anyway:
        raise Refused("models.short_of_memory", shortage=shortage)


async def _download(parts: Parts, models: Iterable[Model]) -> None:
    if parts.host.online:
        await _fetch(parts, partial(parts.shelf.get, models))
    elif await trio.to_thread.run_sync(
        any, (parts.shelf.status(m).state is not ModelState.READY for m in models)
    ):
        raise ModelTrouble("models.no_network")


async def _fetch(parts: Parts, work: Callable[[Report, threading.Event], None]) -> None:
    """Do the shelf's work off the loop, with its progress as events."""
    token, stop = trio.lowlevel.current_trio_token(), threading.Event()

    def report(progress: Fetching) -> None:
        token.run_sync_soon(parts.events.publish, FetchingModel(progress))

    try:
        await trio.to_thread.run_sync(work, report, stop, abandon_on_cancel=True)
    finally:
        stop.set()
    _rouse(parts)


def _recognised(
    parts: Parts, names: Sequence[str], opened: ExitStack
) -> Iterable[tuple[Model, BinaryIO]]:
    """Each file, open, with the model that its size says it is. A stream has only its name."""
    for name in names:
        try:
            stream = opened.enter_context(parts.host.files.open(name))
        except OSError as error:
            raise ModelTrouble("models.file.unreadable", path=name, reason=error.strerror) from None
        size, pins = os.fstat(stream.fileno()).st_size, {m.files[0]: m for m in catalogue.GEMMA}
        fits = (pin for pin in pins if (size == pin.size if size else Path(name).name == pin.name))
        if not (pin := next(fits, None)):
            known = (say("models.file.pinned", name=pin.name, size=pin.size) for pin in pins)
            raise Refused("models.file.stranger", path=Path(name).name, files=" and ".join(known))
        yield pins[pin], stream


def _rouse(parts: Parts) -> None:
    """Work that stalled for want of a model can go on."""
    for bell in parts.bells.values():
        bell.ring()
