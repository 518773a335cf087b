"""Handlers for calls about activity. Most commands run no segmenter, so these catch up first."""

import datetime as dt

import trio
from msgspec.structs import replace

from vestige.actors.exporting import renew
from vestige.actors.parts import Parts
from vestige.answers.registry import answer
from vestige.api.activity import (
    ActivityStatus,
    Consent,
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
    Taken,
    Timeline,
    UnmarkNoise,
    Withdraw,
)
from vestige.api.events import EntriesDeleted, Stage
from vestige.core.activity.context import Shown
from vestige.core.activity.inputs import KEPT_DAYS
from vestige.core.activity.keeping import Carried, Kept
from vestige.core.activity.modes import Mode
from vestige.core.activity.rules import Rules
from vestige.core.activity.stretches import DAY, TRAITS, Span, span_of
from vestige.core.errors import Refused
from vestige.core.filters import Filter
from vestige.core.moments import parse_moment
from vestige.features import activity_upkeep as upkeep
from vestige.store import activity, activity_days, entries, erasure, settings

FOLLOW_SECONDS = 60
OVERLAP_SECONDS = 60  # a sync starts this far before the last event, which may have grown
RULES_BYTES = 100_000


@answer.register
async def _status(call: GetActivity, parts: Parts) -> ActivityStatus:
    """Return whether activity is on, the period that is known, and the current mode."""
    read = parts.store.read
    state, chosen = await read(activity.consented), await read(settings.load)
    status = ActivityStatus(
        state.consented if state else None, chosen.activity, not parts.host.is_phone
    )
    if not state or not status.on:
        return status
    known, mode = (
        await read(activity_days.extent),
        await read(activity.current_mode, parts.host.now()),
    )
    return replace(
        status,
        known=_period(known, parts) if known else None,
        current=state.modes.name(mode.id) if mode else None,
    )


@answer.register
async def _consent(call: Consent, parts: Parts) -> ActivityStatus:
    """Record the user's consent, wake the segmenter, and return the status."""
    await parts.store.write(activity_days.consent, parts.host.now())
    parts.bells[Stage.SEGMENTING].ring()
    upkeep.announce(parts)
    return await _status(GetActivity(), parts)


@answer.register
async def _withdraw(call: Withdraw, parts: Parts) -> None:
    """Erase all activity, from the store, its backups and the automatic export."""
    await parts.store.write(activity_days.withdraw, parts.host.now())
    parts.events.publish(EntriesDeleted(()))  # so that screens out of sight drop what they hold
    upkeep.announce(parts)
    await erasure.scrub(parts.store)
    await renew(parts)


@answer.register
async def _import(call: ImportActivity, parts: Parts) -> Taken:
    """Import a file of ActivityWatch's events, or the activity in a Vestige export."""
    from vestige.exchange import activitywatch

    await parts.store.read(activity.required)
    async with parts.host.files.at_hand(call.path) as path:
        found = await trio.to_thread.run_sync(activitywatch.read, path, upkeep.give_way)
    if isinstance(found, Carried):
        return await _restore_export(found, parts)
    if not found.has_windows and max(found.days) < activity_days.first_kept(parts.host.now()):
        raise Refused("activity.errors.old_without_windows", file=call.path, days=KEPT_DAYS)
    taken = await upkeep.take_in(parts, found.days)
    events = found.events
    del found  # learning needs the memory
    await _catch_up(parts)
    return replace(taken, duplicates=events - taken.added)


@answer.register
async def _sync(call: SyncActivity, parts: Parts) -> Taken:
    """Fetch new events from ActivityWatch's server on this computer, and store them."""
    if parts.host.is_phone:
        raise Refused("activity.errors.no_sync")
    from vestige.exchange.activitywatch_server import fetch

    state, now = await parts.store.read(activity.required), parts.host.now().timestamp()
    starts, default = {name: at - OVERLAP_SECONDS for name, at in state.synced.items()}, 0
    if call.since:  # from a day before, so that nothing that was under way then is cut
        starts, default = {}, max(span_of(call.since, call.since, parts.host.zone).start - DAY, 0)
    harvest, latest = await trio.to_thread.run_sync(
        fetch, call.port, starts, default, upkeep.give_way, abandon_on_cancel=True
    )
    taken = await upkeep.take_in(parts, harvest.days)
    synced = {name: min(at, now) for name, at in latest.items()}
    await parts.store.write(activity_days.amend, lambda k: replace(k, synced=k.synced | synced))
    await _catch_up(parts)
    return replace(taken, duplicates=harvest.events - taken.added)


@answer.register
async def _follow(call: FollowActivity, parts: Parts) -> None:
    """Sync with ActivityWatch every minute, until cancelled."""
    while True:
        await trio.sleep(FOLLOW_SECONDS)
        await _sync(SyncActivity(call.port), parts)


@answer.register
async def _stretches(call: ListStretches, parts: Parts) -> list[Shown]:
    """Return the stretches that overlap the times asked for, ready to show."""
    state, span = await _catch_up(parts), span_of(call.since, call.until, parts.host.zone)
    record = await parts.store.read(activity.record, state, span.start, span.end)
    within = (stretch for stretch in record.stretches if stretch.overlap(span.start, span.end))
    return [record.shown(stretch, parts.host.zone) for stretch in within]


@answer.register
async def _timeline(call: GetTimeline, parts: Parts) -> Timeline:
    """Return one day's stretches and entries, and the nearest other days with activity."""
    read, zone, now = parts.store.read, parts.host.zone, parts.host.now()

    def day_of(instant: int | None) -> dt.date | None:
        return dt.datetime.fromtimestamp(instant, zone).date() if instant else None

    latest, _ = await read(activity_days.around, now.timestamp(), now.timestamp())
    date = parse_moment(call.date, zone).date if call.date else day_of(latest) or now.date()
    span, stretches = span_of(f"{date}", f"{date}", zone), ListStretches(f"{date}", f"{date}")
    shown = await _stretches(stretches, parts)
    written = await read(entries.history, Filter(since=date, until=date), None, 0)
    earlier, later = map(day_of, await read(activity_days.around, span.start, span.end))
    seconds = round(sum(stretch.seconds_within(span) for stretch in shown))
    return Timeline(date, shown, written[::-1], seconds, earlier, later)


@answer.register
async def _before(call: GetStretchBefore, parts: Parts) -> Shown | None:
    """Return the stretch that came before an entry, if it is known and activity is on."""
    if not (state := await parts.store.read(activity.allowed)):
        return None
    if not (at := (await parts.store.read(entries.find, call.entry)).moment.at):
        return None
    record = await parts.store.read(activity.record, state, at.timestamp(), at.timestamp())
    stretch = record.before(at.timestamp())
    return record.shown(stretch, at.tzinfo or dt.UTC) if stretch else None


@answer.register
async def _modes(call: ListModes, parts: Parts) -> list[ListedMode]:
    """Return the modes, after learning them again if that was asked for."""
    if call.relearn:
        await upkeep.learn(parts, asked=True)
    state = await _catch_up(parts)
    return await _list_modes(state.modes.listed(), state, parts)


@answer.register
async def _rename(call: RenameMode, parts: Parts) -> ListedMode:
    """Rename a mode, and return it as it is now listed."""
    await _catch_up(parts)
    mode = await parts.store.write(activity_days.rename, call.mode, call.name, parts.host.now())
    upkeep.announce(parts)
    return (await _list_modes([mode], await parts.store.read(activity.required), parts))[0]


@answer.register
async def _noise(call: ListNoise, parts: Parts) -> list[Period]:
    """Return the periods that are marked as noise."""
    return [_period(span, parts) for span in (await parts.store.read(activity.required)).noise]


@answer.register
async def _mark(call: MarkNoise, parts: Parts) -> Period:
    """Mark a period as noise, and learn the modes anew without it."""
    span = span_of(call.start, call.end, parts.host.zone)
    await parts.store.write(activity_days.amend, lambda state: state.with_noise(span))
    await upkeep.learn(parts, anew=True)
    return _period(span, parts)


@answer.register
async def _unmark(call: UnmarkNoise, parts: Parts) -> list[Period]:
    """Remove noise marks, learn the modes anew, and return the periods that were unmarked."""
    span = span_of(call.start, call.end, parts.host.zone) if call.start else None
    before = await parts.store.read(activity.required)
    after = await parts.store.write(activity_days.amend, lambda state: state.without_noise(span))
    await upkeep.learn(parts, anew=True)
    return [_period(span, parts) for span in before.noise if span not in after.noise]


@answer.register
async def _rules(call: GetTitleRules, parts: Parts) -> str:
    """Return the text of the user's own rules file."""
    await parts.store.read(activity.required)
    return await parts.store.read(activity.rules)


@answer.register
async def _set_rules(call: SetTitleRules, parts: Parts) -> None:
    """Check and store the user's rules file, and cut the recent days again by it."""
    rules = Rules(await trio.to_thread.run_sync(_read_rules, parts, call.path) if call.path else "")
    if place := await trio.to_thread.run_sync(rules.slow_place, abandon_on_cancel=True):
        raise Refused("activity.errors.slow_rule", place=place)
    await parts.store.write(activity_days.use_rules, rules.version, rules.text)
    await _catch_up(parts)


async def _catch_up(parts: Parts) -> Kept:
    """Do now whatever the segmenter has still to do, and return the activity state."""
    await upkeep.tidy(parts)
    await upkeep.settle(parts)
    parts.bells[Stage.SEGMENTING].ring()  # another process may have recorded the consent
    return await parts.store.read(activity.required)


async def _restore_export(export: Carried, parts: Parts) -> Taken:
    """Merge an export's activity into ours. Days, rules and names that are here already stay."""
    rules, restored = Rules(export.rules), []
    if not await parts.store.read(activity.rules):
        await parts.store.write(activity_days.use_rules, rules.version, rules.text)
    await parts.store.write(activity_days.amend, lambda state: state.with_carried(export))
    for start in range(0, len(export.days), 30):
        restored += await parts.store.write(activity_days.restore, export.days[start : start + 30])
    await _catch_up(parts)
    return Taken(0, 0, sum(len(day.stretches) for day in restored), len(restored))


async def _list_modes(modes: list[Mode], state: Kept, parts: Parts) -> list[ListedMode]:
    """Return modes as they are listed, each with its name and state, and the current one marked."""
    now = parts.host.now()
    current = await parts.store.read(activity.current_mode, now)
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


def _period(span: Span, parts: Parts) -> Period:
    """Return a span as a period on the user's clock."""
    return Period(
        *(dt.datetime.fromtimestamp(at, parts.host.zone) for at in (span.start, span.end))
    )


def _read_rules(parts: Parts, path: str) -> str:
    """Return the text of a rules file, or refuse one that is unreadable or too large."""
    try:
        with parts.host.files.open(path) as file:
            if len(content := file.read(RULES_BYTES + 1)) <= RULES_BYTES:
                return content.decode("utf-8-sig")
    except OSError as error:
        raise Refused("errors.unreadable", path=path, reason=error.strerror) from None
    except UnicodeDecodeError:
        pass
    raise Refused("activity.errors.rules_file", path=path, limit=RULES_BYTES)
