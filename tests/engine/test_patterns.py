import datetime as dt

import pytest

from vestige.api.entries import History
from vestige.api.patterns import GetPattern, MovePattern, Undo
from vestige.api.waiting import CatchUp
from vestige.core.errors import Refused
from vestige.core.patterns.lifecycle import Move, PatternState


async def crash(user, clock, *days_ago):
    return [await user.add("crashed", clock.ago(days)) for days in days_ago]


async def state(user):
    return (await user.patterns(everything=True))["Crashed"].life.state


async def test_the_third_entry_makes_a_pattern_with_its_count_dates_and_quotes(user, clock):
    entries = await crash(user, clock, 5, 5, 2)
    pattern = (await user.patterns())["Crashed"]
    assert pattern.text == "Crashed in 3 entries on 2 days (15 Mar, 18 Mar)."
    assert set(pattern.entries) == {entry.id for entry in entries}
    assert (entries[2].recurrence_link, entries[2].callout.pattern) == (pattern.id, pattern.id)
    assert pattern.text in entries[2].callout.text == pattern.callout
    quotes = (await user.ask(GetPattern(pattern.id[:6]))).quotes
    assert [quote.text for quote in quotes] == ["crashed"] * 3


async def test_a_pattern_called_out_rests_for_three_captures_of_any_kind(user, clock):
    texts = ["crashed"] * 3 + ["tea", "crashed", "crashed", "crashed"]
    entries = [await user.add(text, clock.ago(10 - n)) for n, text in enumerate(texts)]
    assert [n for n, entry in enumerate(entries) if entry.callout] == [2, 6]
    assert "6 entries" in entries[6].callout.text


async def test_new_patterns_wait_for_a_third_capture_or_a_look_at_the_list(user, clock):
    await user.add("tea")
    *_, fourth = await crash(user, clock, 3, 2, 1)
    assert fourth.callout is None
    assert "Crashed" in await user.patterns()


async def test_imports_make_no_callouts_and_do_not_count_toward_a_rest(user, clock):
    await crash(user, clock, 9, 8, 7)
    await user.bring_in(*({"text": f"crashed {n}", "at": clock.ago(n)} for n in range(1, 5)))
    await user.ask(CatchUp())
    imported = await user.ask(History(limit=4))
    assert all(entry.recurrence_link and not entry.callout for entry in imported)
    assert (await user.add("crashed")).callout is None


async def test_a_link_that_could_be_chance_is_stored_and_never_called_out(user, clock):
    entries = [await user.add("tea", clock.ago(days, "14:00")) for days in (14, 7, 0)]
    assert await user.patterns() == {} and entries[-1].callout is None
    assert (await user.patterns(True))["Saturday afternoons"].standing == "could_be_chance"


async def test_a_skipped_pattern_grows_in_silence_and_returns_after_seven_days(user, clock):
    await crash(user, clock, 3, 2, 1)
    before = (await user.patterns())["Crashed"]
    skipped = await user.ask(MovePattern(before.id, Move.SKIP))
    assert skipped.life.skipped_until == clock() + dt.timedelta(7)
    assert not any(entry.callout for entry in await crash(user, clock, 0, 0, 0, 0))
    during = (await user.patterns(True))["Crashed"]
    assert (len(during.entries), during.text, during.callout) == (7, before.text, before.callout)
    clock.advance(days=7, seconds=-1)
    assert await state(user) is PatternState.SKIPPED
    clock.advance(seconds=1)
    assert "7 entries" in (await user.patterns())["Crashed"].text


async def test_a_skip_that_ends_with_no_recent_evidence_closes(user, clock):
    await crash(user, clock, 27, 26, 25)
    await user.ask(MovePattern((await user.patterns())["Crashed"].id, Move.SKIP))
    clock.advance(days=8)
    assert await state(user) is PatternState.CLOSED


async def test_setting_the_clock_back_loses_nothing_and_does_not_end_a_skip(user, clock):
    await crash(user, clock, 2, 1, 0)
    skipped = await user.ask(MovePattern((await user.patterns())["Crashed"].id, Move.SKIP))
    clock.advance(days=-1)
    await user.add("crashed")
    assert (await user.patterns(True))["Crashed"].life == skipped.life
    clock.advance(days=1)
    pattern = (await user.patterns(True))["Crashed"]
    assert (len(pattern.entries), pattern.life) == (4, skipped.life)


async def test_a_skip_made_by_a_clock_years_ahead_does_not_last_for_years(user, clock):
    clock.advance(days=3000)
    await crash(user, clock, 2, 1, 0)
    await user.ask(MovePattern((await user.patterns())["Crashed"].id, Move.SKIP))
    clock.advance(days=-3000)
    assert await state(user) is PatternState.SKIPPED
    clock.advance(days=8)
    assert await state(user) is PatternState.CLOSED  # its entries are all still to come
    clock.advance(days=3)
    await crash(user, clock, 2, 1, 0)
    assert await state(user) is PatternState.ACTIVE


async def test_undo_walks_back_through_each_move_to_the_exact_state(user, clock):
    await crash(user, clock, 3, 2, 1)
    pattern = (await user.patterns())["Crashed"]
    lives = [pattern.life]
    for move in (Move.SKIP, Move.DROP, Move.RESTART):
        clock.advance(hours=5)
        lives.append((await user.ask(MovePattern(pattern.id, move))).life)
    assert [life.state for life in lives] == ["active", "skipped", "dropped", "active"]
    assert [(await user.ask(Undo())).life for _ in range(3)] == lives[-2::-1]
    with pytest.raises(Refused, match="no Skip"):
        await user.ask(Undo())


async def test_a_move_that_the_table_lacks_is_refused(user, clock):
    await crash(user, clock, 3, 2, 1)
    pattern = (await user.patterns())["Crashed"]
    for move in (Move.RESTART, Move.CLOSE):
        with pytest.raises(Refused, match="that is active"):
            await user.ask(MovePattern(pattern.id, move))


async def test_a_pattern_closes_after_thirty_days_and_ten_entries_and_reopens_anew(user, clock):
    await crash(user, clock, 33, 32, 31)
    for n in range(10):
        assert await state(user) is PatternState.ACTIVE
        await user.add("tea", clock.ago(20 - n))
    assert await state(user) is PatternState.CLOSED
    await crash(user, clock, 2, 1)
    assert await state(user) is PatternState.CLOSED
    await crash(user, clock, 0)
    assert await state(user) is PatternState.ACTIVE


async def test_a_restart_gives_a_closed_pattern_thirty_more_days(user, clock):
    await crash(user, clock, 42, 41, 40)
    await user.bring_in(
        *({"text": "tea", "at": clock.ago(n), "label": "brain-dump"} for n in range(10))
    )
    closed = (await user.patterns(True))["Crashed"]
    assert closed.life.state is PatternState.CLOSED
    await user.ask(MovePattern(closed.id, Move.RESTART))
    assert await state(user) is PatternState.ACTIVE


async def test_support_that_ages_out_hides_a_pattern_until_it_returns_under_its_id(user, clock):
    await crash(user, clock, 89, 2, 1)
    pattern = (await user.patterns())["Crashed"]
    clock.advance(days=1)
    assert await state(user) is PatternState.BELOW_THRESHOLD
    await crash(user, clock, 0)
    assert (await user.patterns())["Crashed"].id == pattern.id


async def test_a_quiet_entry_is_never_quoted(user, clock):
    await crash(user, clock, 3, 2)
    await user.add("crashed after the funeral (quiet)")
    quotes = (await user.ask(GetPattern((await user.patterns())["Crashed"].id))).quotes
    assert [quote.text for quote in quotes] == [None, "crashed", "crashed"]


@pytest.mark.parametrize(("label", "called"), [("crashed", [2, 6]), ("busy-stalling", [2])])
async def test_a_bare_count_soon_stops_being_called_out(user, clock, label, called):
    entries = [await user.add(f"{label} *stalling", clock.ago(20 - n)) for n in range(12)]
    assert [n for n, entry in enumerate(entries) if entry.callout] == called
