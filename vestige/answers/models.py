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
    """Return the state of each model that the chosen profile needs."""
    models = needs(parts.profiles.chosen())
    return await trio.to_thread.run_sync(list, map(parts.shelf.status, models))


async def list_profiles(call: ListProfiles, parts: Parts) -> Inventory:
    """Return the state of the shipped profiles and the chosen one."""

    def take_stock() -> Inventory:
        chosen = parts.profiles.chosen()
        profiles = parts.profiles.statuses(dict.fromkeys([*map(Choice, Shipped), chosen]))
        return Inventory(tuple(profiles), chosen, parts.host.online, parts.shelf.free_bytes())

    return await trio.to_thread.run_sync(take_stock)


async def examine_profile(call: ExamineProfile, parts: Parts) -> ProfileStatus:
    """Return the state of one profile and its models."""
    choice = parts.profiles.named(call.profile)
    [status] = await trio.to_thread.run_sync(parts.profiles.statuses, [choice])
    return status


async def get_models(call: GetModels, parts: Parts) -> None:
    """Download the compact models that a profile lacks, or with `mend` all that it needs."""
    models = needs(parts.profiles.named(call.profile), speech=call.speech, search=call.search)
    wanted = (m for m in models if call.mend or (not m.ready_made and parts.shelf.lacks(m)))
    await _download(parts, wanted)


async def get_profile(call: GetProfile, parts: Parts) -> None:
    """Download a shipped profile's models, after checking that there is memory to run it."""
    choice = parts.profiles.named(call.profile)
    if not choice.shipped:
        raise Refused("models.not_shipped")
    await _check_memory(parts, choice, call.anyway)
    await _download(parts, needs(choice))


async def adopt_models(call: AdoptModels, parts: Parts) -> None:
    """Copy Gemma's files into the model cache from wherever the user has them."""

    def adopt(report: Report, stop: threading.Event) -> None:
        with ExitStack() as opened:
            parts.shelf.adopt(dict(_open_model_files(parts, call.files, opened)), report, stop)

    await _run_with_progress(parts, adopt)


async def use_profile(call: UseProfile, parts: Parts) -> None:
    """Make a profile the chosen one, after a trial load if it is generative."""
    choice = parts.profiles.named(call.profile, call.projector)
    if choice.shipped is not Shipped.COMPACT:
        await trio.to_thread.run_sync(parts.profiles.locate, choice)  # it may be loaded, yet gone
        await _check_memory(parts, choice, call.anyway)
        await parts.profiles.of(choice).load()
    await trio.to_thread.run_sync(parts.profiles.choose, choice)
    _wake_stages(parts)


async def remove_models(call: RemoveModels, parts: Parts) -> None:
    """Delete a profile's downloaded models. Those built into the app are refused."""
    choice = parts.profiles.named(call.profile)
    if choice.shipped is Shipped.COMPACT and not parts.host.online:
        raise Refused("models.built_in")
    await trio.to_thread.run_sync(parts.profiles.remove, choice)
    _wake_stages(parts)


async def _check_memory(parts: Parts, choice: Choice, anyway: bool) -> None:
    """Raise Refused if the device has too little memory for a profile, unless `anyway`."""
    shortage = await trio.to_thread.run_sync(parts.profiles.shortage, choice)
    if shortage and not anyway:
        raise Refused("models.short_of_memory", shortage=shortage)


async def _download(parts: Parts, models: Iterable[Model]) -> None:
    """Download these models. With no network, raise ModelTrouble if one isn't ready."""
    if parts.host.online:
        await _run_with_progress(parts, partial(parts.shelf.get, models))
    elif await trio.to_thread.run_sync(
        any, (parts.shelf.status(m).state is not ModelState.READY for m in models)
    ):
        raise ModelTrouble("models.no_network")


async def _run_with_progress(parts: Parts, work: Callable[[Report, threading.Event], None]) -> None:
    """Run a download or copy on a thread, publishing its progress as events."""
    token, stop = trio.lowlevel.current_trio_token(), threading.Event()

    def report(progress: Fetching) -> None:
        token.run_sync_soon(parts.events.publish, FetchingModel(progress))

    try:
        await trio.to_thread.run_sync(work, report, stop, abandon_on_cancel=True)
    finally:
        stop.set()
    _wake_stages(parts)


def _open_model_files(
    parts: Parts, names: Sequence[str], opened: ExitStack
) -> Iterable[tuple[Model, BinaryIO]]:
    """Open each file, and yield it with the Gemma model that it is. Refuse any other file.

    A file is known by its size, or by its name if it is a stream.
    """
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


def _wake_stages(parts: Parts) -> None:
    """Wake every stage, so that work which stalled for want of a model goes on."""
    for bell in parts.bells.values():
        bell.ring()
