"""Handlers for calls about activity. Most commands run no segmenter, so these catch up first."""

import datetime as dt
from contextlib import suppress

import trio
from msgspec.structs import replace

from vestige.api.events import EntriesDeleted, Stage
from vestige.core.errors import Refused
from vestige.core.parsing.typed import typed_date
from vestige.core.search import Filter
from vestige.features.activity import operations as upkeep
from vestige.features.activity.api import (
    ActivityImportReport,
    ActivityStatus,
    Consent,
    DayTimeline,
    FollowActivity,
    GetActivity,
    GetStretchBefore,
    GetTimeline,
    GetTitleRules,
    ImportActivity,
    ListedMode,
    ListModes,
    ListNoise,
    ListStretches,
    MarkNoise,
    Period,
    RenameMode,
    SetTitleRules,
    SyncActivity,
    UnmarkNoise,
    Withdraw,
)
from vestige.features.activity.rules.config import ActivityRules
from vestige.features.activity.rules.context import StretchView
from vestige.features.activity.rules.inputs import KEPT_DAYS
from vestige.features.activity.rules.modes import Mode
from vestige.features.activity.rules.state import ActivityExport, ActivityState
from vestige.features.activity.rules.stretches import DAY, TRAITS, TimeSpan, parse_span
from vestige.features.activity.store import queries, updates
from vestige.handlers.registry import Route
from vestige.operations.exporting import update_kept_export
from vestige.runtime.context import EngineContext
from vestige.store import entries, erasure, settings

FOLLOW_SECONDS = 60
OVERLAP_SECONDS = 60  # a sync starts this far before the last event, which may have grown
RULES_BYTES = 100_000


async def get_activity(call: GetActivity, context: EngineContext) -> ActivityStatus:
    """Return whether activity is on, the period that is known, and the current mode."""
    read = context.store.read
    state, chosen = await read(queries.load_if_consented), await read(settings.load)
    status = ActivityStatus(
        state.consented if state else None, chosen.activity, not context.host.is_phone
    )
    if not state or not status.on:
        return status
    known, mode = (
        await read(updates.known_span),
        await read(queries.current_mode, context.host.now()),
    )
    return replace(
        status,
        known=_period(known, context) if known else None,
        current=state.modes.name(mode.id) if mode else None,
    )


async def consent(call: Consent, context: EngineContext) -> ActivityStatus:
    """Record the user's consent, wake the segmenter, and return the status."""
    await context.store.write(updates.record_consent, context.host.now())
    context.bells[Stage.SEGMENTING].ring()
    upkeep.announce_change(context)
    return await get_activity(GetActivity(), context)


async def withdraw(call: Withdraw, context: EngineContext) -> None:
    """Withdraw consent, and erase all activity from the store, its backups and the kept export."""
    await context.store.write(updates.erase_activity, context.host.now())
    context.events.publish(EntriesDeleted(()))  # so that screens out of sight drop what they hold
    upkeep.announce_change(context)
    await erasure.scrub(context.store)
    await update_kept_export(context)


async def import_activity(call: ImportActivity, context: EngineContext) -> ActivityImportReport:
    """Import ActivityWatch's export or the activity in Vestige's, and update the modes.

    Events with no windows among them are refused if all are older than raw events are kept.
    """
    from vestige.features.activity.exchange import activitywatch

    await context.store.read(queries.load_or_refuse)
    async with context.host.files.local_path(call.path) as path:
        found = await trio.to_thread.run_sync(
            activitywatch.read_export, path, upkeep.yield_to_others
        )
    if isinstance(found, ActivityExport):
        return await _restore_export(found, context)
    if not found.has_windows and max(found.days) < updates.first_day_with_events(
        context.host.now()
    ):
        raise Refused("activity.errors.old_without_windows", file=call.path, days=KEPT_DAYS)
    taken = await upkeep.add_events(context, found.days)
    taken = taken.out_of(found.events, found.skipped, found.first_fault)
    del found  # learning needs the memory
    await _catch_up(context)
    return taken


async def sync_activity(call: SyncActivity, context: EngineContext) -> ActivityImportReport:
    """Fetch new events from ActivityWatch on this computer, store them and update the modes.

    With `since`, it fetches from a day before that, not from the last sync. A phone refuses.
    """
    if context.host.is_phone:
        raise Refused("activity.errors.no_sync")
    from vestige.features.activity.exchange.activitywatch_server import fetch_events

    state, now = await context.store.read(queries.load_or_refuse), context.host.now().timestamp()
    starts, default = {name: at - OVERLAP_SECONDS for name, at in state.synced.items()}, 0
    if call.since:  # from a day before, so that nothing that was under way then is cut
        starts, default = (
            {},
            max(parse_span(call.since, call.since, context.host.now()).start - DAY, 0),
        )
    harvest, latest = await trio.to_thread.run_sync(
        fetch_events,
        call.port,
        call.api_key,
        starts,
        default,
        now,
        upkeep.yield_to_others,
        abandon_on_cancel=True,
    )
    taken = await upkeep.add_events(context, harvest.days)
    await context.store.write(updates.update_state, lambda k: replace(k, synced=k.synced | latest))
    await _catch_up(context)
    return taken.out_of(harvest.events, harvest.skipped, harvest.first_fault)


async def follow_activity(call: FollowActivity, context: EngineContext) -> None:
    """Wait a minute and sync with ActivityWatch, again and again until cancelled.

    A server that is down is tried again. Any other refusal ends it.
    """
    from vestige.features.activity.exchange.activitywatch_server import ServerDown

    while True:
        await trio.sleep(FOLLOW_SECONDS)
        with suppress(ServerDown):
            await sync_activity(SyncActivity(call.port, api_key=call.api_key), context)


async def list_stretches(call: ListStretches, context: EngineContext) -> list[StretchView]:
    """Return the stretches that overlap the times asked for, ready to show."""
    state, span = await _catch_up(context), parse_span(call.since, call.until, context.host.now())
    record = await context.store.read(queries.stretches_between, state, span.start, span.end)
    within = (stretch for stretch in record.stretches if stretch.overlap(span.start, span.end))
    return [record.shown(stretch, context.host.zone) for stretch in within]


async def get_timeline(call: GetTimeline, context: EngineContext) -> DayTimeline:
    """Return one day's stretches and entries, and the nearest other days with activity.

    With no date it is the latest day with activity, or else today.
    """
    read, zone, now = context.store.read, context.host.zone, context.host.now()

    def day_of(instant: int | None) -> dt.date | None:
        return dt.datetime.fromtimestamp(instant, zone).date() if instant else None

    latest, _ = await read(updates.nearest_activity, now.timestamp(), now.timestamp())
    date = typed_date(call.date, now.date()) if call.date else day_of(latest) or now.date()
    span, stretches = parse_span(f"{date}", f"{date}", now), ListStretches(f"{date}", f"{date}")
    shown = await list_stretches(stretches, context)
    written = await read(entries.history, Filter(since=date, until=date), None, 0)
    earlier, later = map(day_of, await read(updates.nearest_activity, span.start, span.end))
    seconds = round(sum(stretch.seconds_within(span) for stretch in shown))
    return DayTimeline(date, shown, written[::-1], seconds, earlier, later)


async def get_stretch_before(call: GetStretchBefore, context: EngineContext) -> StretchView | None:
    """Return the stretch that came before an entry, if it is known and activity is on."""
    if not (state := await context.store.read(queries.load_if_on)):
        return None
    if not (at := (await context.store.read(entries.find, call.entry)).moment.at):
        return None
    record = await context.store.read(
        queries.stretches_between, state, at.timestamp(), at.timestamp()
    )
    stretch = record.before(at.timestamp())
    return record.shown(stretch, at.tzinfo or dt.UTC) if stretch else None


async def list_modes(call: ListModes, context: EngineContext) -> list[ListedMode]:
    """Return the modes, after learning them again if that was asked for."""
    if call.relearn:
        await upkeep.refresh_modes(context, asked=True)
    state = await _catch_up(context)
    return await _list_modes(state.modes.listed(), state, context)


async def rename_mode(call: RenameMode, context: EngineContext) -> ListedMode:
    """Rename a mode, and return it as it is now listed."""
    await _catch_up(context)
    mode = await context.store.write(updates.rename_mode, call.mode, call.name, context.host.now())
    upkeep.announce_change(context)
    return (await _list_modes([mode], await context.store.read(queries.load_or_refuse), context))[0]


async def list_noise(call: ListNoise, context: EngineContext) -> list[Period]:
    """Return the periods that are marked as noise."""
    return [
        _period(span, context) for span in (await context.store.read(queries.load_or_refuse)).noise
    ]


async def mark_noise(call: MarkNoise, context: EngineContext) -> Period:
    """Mark a period as noise, and learn the modes anew without it."""
    span = parse_span(call.start, call.end, context.host.now())
    await context.store.write(updates.update_state, lambda state: state.with_noise(span))
    await upkeep.refresh_modes(context, anew=True)
    return _period(span, context)


async def unmark_noise(call: UnmarkNoise, context: EngineContext) -> list[Period]:
    """Remove noise marks, learn the modes anew, and return the periods that were unmarked."""
    span = parse_span(call.start, call.end, context.host.now()) if call.start else None
    before = await context.store.read(queries.load_or_refuse)
    after = await context.store.write(updates.update_state, lambda state: state.without_noise(span))
    await upkeep.refresh_modes(context, anew=True)
    return [_period(span, context) for span in before.noise if span not in after.noise]


async def get_title_rules(call: GetTitleRules, context: EngineContext) -> str:
    """Return the text of the user's own rules file."""
    await context.store.read(queries.load_or_refuse)
    return await context.store.read(queries.load_rules)


async def set_title_rules(call: SetTitleRules, context: EngineContext) -> None:
    """Store the user's rules file, and cut again by it the days that still have their raw events.

    A file that is invalid or has a slow pattern is refused. No path leaves only the built-in rules.
    """
    rules = ActivityRules(
        await trio.to_thread.run_sync(_read_rules, context, call.path) if call.path else ""
    )
    if place := await trio.to_thread.run_sync(rules.slow_place, abandon_on_cancel=True):
        raise Refused("activity.errors.slow_rule", place=place)
    await context.store.write(updates.use_rules, rules.version, rules.text)
    await _catch_up(context)


async def _catch_up(context: EngineContext) -> ActivityState:
    """Expire old events, release held callouts, update the days and modes, and return the state.

    This is the segmenter's work, done now. It refuses without both the consent and the setting.
    """
    await upkeep.expire_and_release(context)
    await upkeep.recut_and_learn(context)
    context.bells[Stage.SEGMENTING].ring()  # another process may have recorded the consent
    return await context.store.read(queries.load_or_refuse)


async def _restore_export(export: ActivityExport, context: EngineContext) -> ActivityImportReport:
    """Merge an export's activity into ours. Days, rules and names that are here already stay."""
    rules, restored = ActivityRules(export.rules), []
    if not await context.store.read(queries.load_rules):
        await context.store.write(updates.use_rules, rules.version, rules.text)
    await context.store.write(updates.update_state, lambda state: state.with_export(export))
    for start in range(0, len(export.days), 30):
        restored += await context.store.write(updates.restore_days, export.days[start : start + 30])
    await _catch_up(context)
    return ActivityImportReport(0, 0, sum(len(day.stretches) for day in restored), len(restored))


async def _list_modes(
    modes: list[Mode], state: ActivityState, context: EngineContext
) -> list[ListedMode]:
    """Return modes as they are listed, each with its name and state, and the current one marked."""
    now = context.host.now()
    current = await context.store.read(queries.current_mode, now)
    return [
        ListedMode(
            mode.id,
            state.modes.name(mode.id),
            mode.kind,
            mode.state(now.timestamp()),
            mode.samples,
            dt.datetime.fromtimestamp(mode.last_seen, now.tzinfo) if mode.samples else None,
            current is not None and mode.id == current.id,
            dict(zip(TRAITS, mode.centroid, strict=True)),
        )
        for mode in modes
    ]


def _period(span: TimeSpan, context: EngineContext) -> Period:
    """Return a span as a period on the user's clock."""
    return Period(
        *(dt.datetime.fromtimestamp(at, context.host.zone) for at in (span.start, span.end))
    )


def _read_rules(context: EngineContext, path: str) -> str:
    """Return the text of a rules file, or refuse one that is unreadable or too large."""
    try:
        with context.host.files.open(path) as file:
            if len(content := file.read(RULES_BYTES + 1)) <= RULES_BYTES:
                return content.decode("utf-8-sig")
    except OSError as error:
        raise Refused("errors.unreadable", path=path, reason=error.strerror) from None
    except UnicodeDecodeError:
        pass
    raise Refused("activity.errors.rules_file", path=path, limit=RULES_BYTES)


Route(GetActivity).to(get_activity)
Route(Consent).to(consent)
Route(Withdraw).to(withdraw)
Route(ImportActivity).to(import_activity)
Route(SyncActivity).to(sync_activity)
Route(FollowActivity).to(follow_activity)
Route(ListStretches).to(list_stretches)
Route(GetTimeline).to(get_timeline)
Route(GetStretchBefore).to(get_stretch_before)
Route(ListModes).to(list_modes)
Route(RenameMode).to(rename_mode)
Route(ListNoise).to(list_noise)
Route(MarkNoise).to(mark_noise)
Route(UnmarkNoise).to(unmark_noise)
Route(GetTitleRules).to(get_title_rules)
Route(SetTitleRules).to(set_title_rules)
