"""Links, folding, looking back, the charts and the Roast, through the engine."""

import sqlite3
from contextlib import closing

import pytest

from vestige.api.entries import Edit, History
from vestige.api.patterns import (
    GetDrift,
    GetPattern,
    GetRoast,
    GetWeekMap,
    ListPatterns,
    MovePattern,
    SurveyPatterns,
)
from vestige.api.waiting import CatchUp
from vestige.core.errors import Refused
from vestige.core.patterns.lifecycle import Move, PatternState
from vestige.core.patterns.pattern import Standing
from vestige.core.reading.corrections import Correction

CONTEXT, DAY_LINK = "Crashed, with standup", "Crashed on standup days"


def line(at, label="brain-dump", tags=(), **more):
    return {"text": f"Written on {at}.", "at": at, "label": label, "tags": tags, **more}


def ordinary(clock, days=range(1, 41), time="19:00"):
    return [line(clock.ago(day, time)) for day in days]


def standups(clock, tags=("standup",), days=(2, 7, 13, 18, 24, 29), **more):
    return [line(clock.ago(day, "10:00"), "crashed", tags, **more) for day in days]


def stored(user):
    with closing(sqlite3.connect(user.host.home / "vestige.db")) as db:
        return [row for row in db.iterdump() if "counters" not in row]  # those are saved on a timer


async def test_a_clear_link_comes_first_with_both_sides_and_is_called_out(user, clock):
    other = [line(clock.ago(5, "10:00"), tags=["standup"]), line(clock.ago(9), "crashed")]
    await user.bring_in(*ordinary(clock), *standups(clock), *other)
    listed = await user.patterns()
    assert list(listed) == [DAY_LINK, "Crashed"]
    link = (await user.patterns(True))[CONTEXT]
    assert link.folded_under == listed[DAY_LINK].id
    both_sides = "Crashed in 6 of 7 entries that mention standup, and in 1 of the 41 others."
    assert link.text.startswith(both_sides) and link.standing is Standing.CLEAR
    assert (link.link.inside.hits, link.link.outside.of) == (6, 41)
    assert (await user.add("crashed #standup")).callout.pattern == listed[DAY_LINK].id


async def test_one_event_told_many_times_is_no_link(user, clock):
    told = [
        line(clock.ago(day, f"10:{minute}"), "crashed", ["standup"])
        for day in (2, 9, 17)
        for minute in (10, 20, 30, 40)
    ]
    elsewhere = [line(clock.ago(day), "crashed") for day in range(3, 40, 4)]
    await user.bring_in(*ordinary(clock), *told, *elsewhere)
    assert (await user.patterns(True))[CONTEXT].standing is Standing.COULD_BE_CHANCE


@pytest.mark.parametrize("tags", [["exhausted"], ["energy-crash"], ["crashed", "worn out"]])
async def test_no_link_is_circular_even_when_state_words_come_unmarked(user, clock, tags):
    await user.bring_in(*ordinary(clock), *standups(clock, tags))
    everything = (await user.patterns(True)).values()
    assert not any(
        p.standing is Standing.CLEAR or p.signature.kind == "context" for p in everything
    )


async def test_goblin_hours_is_never_tested_against_a_block(user, clock):
    nights = [line(clock.ago(day, "02:00"), "goblin-hours") for day in range(3, 80, 7)]
    await user.bring_in(*ordinary(clock, range(1, 80)), *nights)
    keys = [pattern.signature.key for pattern in (await user.patterns(True)).values()]
    assert [key.label for key in keys if key.block == "night"] == [None]


async def test_a_weekday_with_a_label_is_clear_unless_the_hour_alone_accounts_for_it(user, clock):
    def afternoons(days):
        return [line(clock.ago(day, "14:00"), "crashed") for day in days]

    await user.bring_in(*ordinary(clock, range(1, 71)), *afternoons(range(4, 70, 7)))
    assert "Crashed, Tue afternoons" in await user.patterns()
    await user.bring_in(*afternoons(day for day in range(1, 70) if day % 7 != 4))
    assert "Crashed, Tue afternoons" not in await user.patterns()


@pytest.mark.parametrize("timed", [True, False])
async def test_one_label_follows_another_only_by_times_of_day(user, clock, timed):
    pairs = [
        line(clock.ago(day, time) if timed else clock.ago(day)[:10], label)
        for day in range(2, 50, 5)
        for time, label in (("09:00", "deep-space"), ("16:00", "crashed"))
    ]
    await user.bring_in(*ordinary(clock, range(1, 60), "20:00"), *pairs)
    follows = [p for p in (await user.patterns(True)).values() if p.signature.kind == "follows"]
    assert [(p.title, p.standing) for p in follows] == [
        ("Deep Space, then Crashed", "clear")
    ] * timed


async def test_restatements_fold_keep_their_state_and_stay_folded_under_a_dropped_one(user, clock):
    wiped = [each | {"text": "Wiped."} for each in standups(clock, ["standup", "wiped"])]
    await user.bring_in(*ordinary(clock), *wiped)
    survey = await user.ask(SurveyPatterns())
    link = survey.patterns[0].pattern
    assert sorted(survey.folded[link.id]) == [CONTEXT, "Standup + wiped", "Wiped"]
    word = (await user.patterns(True))["Wiped"]
    assert (word.life.state, word.folded_under) == (PatternState.ACTIVE, link.id)
    await user.ask(MovePattern(link.id, Move.DROP))
    assert list(await user.patterns()) == ["Crashed"]
    assert (await user.ask(MovePattern(word.id, Move.SKIP))).life.state is PatternState.SKIPPED


async def test_a_full_list_keeps_its_labels_and_says_how_many_more_there_are(user, clock):
    promises = [
        line(clock.ago(n + 1, f"1{turn}:00"), commitment={"quote": "Written", "topic": f"t{n}"})
        for n in range(15)
        for turn in range(4)
    ]
    await user.bring_in(*promises, *standups(clock, (), (20, 21, 22)))
    survey = await user.ask(SurveyPatterns())
    assert (len(survey.patterns), survey.crowded_out) == (12, 4)
    assert "Crashed" in [each.pattern.title for each in survey.patterns]
    assert sum(pattern.stands for pattern in (await user.patterns(True)).values()) == 16


async def test_looking_back_sees_no_later_entry_and_writes_nothing(user, clock):
    await user.bring_in(*standups(clock, (), (200, 199, 198, 197, 2)))
    await user.ask(CatchUp())  # or the screener and the indexer would still be writing
    await user.patterns()
    before, day = stored(user), clock.ago(198)[:10]
    [found] = await user.ask(ListPatterns(as_of=day))
    assert "Crashed in 3 entries" in found.pattern.text and len(found.quotes) == 3
    assert await user.ask(GetPattern(found.pattern.id[:8], day)) == found
    assert sum(len(cell.entries) for cell in (await user.ask(GetWeekMap(day))).cells) == 3
    assert await user.ask(ListPatterns(as_of=clock.ago(199)[:10])) == []
    assert stored(user) == before
    with pytest.raises(Refused):
        await user.ask(ListPatterns(as_of="last spring"))


async def test_a_thin_window_offers_the_end_of_an_old_diary(user, clock):
    await user.bring_in(*ordinary(clock, [*range(300, 330), 150, 1]))
    offer = (await user.ask(SurveyPatterns())).offer
    assert (f"{offer.as_of}", offer.entries) == (clock.ago(300)[:10], 30)
    await user.bring_in(*ordinary(clock, range(2, 11)))
    assert (await user.ask(SurveyPatterns())).offer is None


async def test_the_week_map_places_each_entry_by_its_own_clock(user, clock):
    tokyo = line("2027-03-16T01:30", "crashed", zone="Asia/Tokyo", id="tokyo")
    await user.bring_in(tokyo, line("2027-03-15"))
    week = await user.ask(GetWeekMap())
    [cell] = week.cells
    assert (cell.weekday, cell.hour, cell.label, cell.entries) == (1, 1, "crashed", ("tokyo",))
    assert week.untimed == 1


async def test_drift_gives_a_familys_words_in_order_and_none_from_a_quiet_entry(user, clock):
    texts = ["*drained", "Long day. So *wiped now.", "~weary", "*shattered (quiet)", "*spent"]
    for number, text in enumerate(texts):
        await user.add(text, clock.ago(10 - number))
    [drift] = await user.ask(GetDrift())
    assert drift.words == ["drained", "wiped", "spent"] and len(drift.pattern.entries) == 4
    assert drift.uses[1].quote == "So *wiped now."
    assert "shattered" not in drift.pattern.text


async def test_a_tone_or_a_tag_that_the_text_lacks_makes_no_pattern_of_words(user, clock):
    for number, tone in enumerate(["guilty", "ashamed"] * 4):
        entry = await user.add(f"Tea ~{tone}", clock.ago(number))
        await user.ask(Edit(entry.id, correction=Correction(tags=("drained",))))
    assert not [
        each for each in await user.ask(ListPatterns(True)) if each.pattern.signature.key.word
    ]


async def test_a_family_is_titled_with_a_word_that_was_written(user, clock):
    for number, word in enumerate(["wiped", "spent", "wiped", "wiped", "spent", "wiped"]):
        await user.add(f"So *{word}", clock.ago(number))
    [drift] = await user.ask(GetDrift())
    assert drift.pattern.title == "Words like wiped"


async def test_words_that_only_quiet_entries_have_make_no_pattern(user, clock):
    await user.bring_in(*ordinary(clock), *standups(clock, ["hospice", "bereft"], quiet=True))
    said = [f"{p.title} {p.text}".lower() for p in (await user.patterns(True)).values()]
    assert said and not any("hospice" in each or "bereft" in each for each in said)


async def test_the_roast_gives_a_links_month_and_leaves_out_what_was_dropped(user, clock):
    await user.bring_in(*ordinary(clock), *standups(clock, days=(2, 7, 13, 18, 33, 39)))
    await user.ask(CatchUp())
    crashes = {entry.id for entry in await user.ask(History("crashed", since=clock.ago(29)))}
    first = (await user.ask(GetRoast())).lines[0]
    assert "4 of 4 days that mention standup" in first.text and "0 of the 25" in first.text
    assert set(first.entries) == crashes
    for title in (DAY_LINK, "Crashed"):
        await user.ask(MovePattern((await user.patterns())[title].id, Move.DROP))
    for turn in range(5):
        lines = (await user.ask(GetRoast(turn=turn))).lines
        said = " ".join(line.text for line in lines)
        assert len(lines) >= 3 and "Crashed" not in said and "standup" not in said


async def test_a_patterns_words_go_when_the_last_of_their_entries_is_made_quiet(user, clock):
    async def titles():
        return {p.title for p in (await user.patterns(True)).values()}

    await user.bring_in(*ordinary(clock), *standups(clock))
    await user.ask(CatchUp())
    *others, last = await user.ask(History(tag="standup"))
    for entry in others:
        await user.ask(Edit(entry.id, correction=Correction(quiet=True)))
    assert {CONTEXT, DAY_LINK} <= await titles()
    await user.ask(Edit(last.id, correction=Correction(quiet=True)))
    assert "Crashed" in await titles() and "standup" not in " ".join(await titles()).lower()


async def test_a_dropped_promise_stays_dropped_while_its_entries_are_only_candidates(user, clock):
    said = [await user.add("I'll forgive @ana", clock.ago(day)) for day in (1, 2, 3)]
    await user.ask(MovePattern((await user.patterns(True))["Will do: ana"].id, Move.DROP))
    for entry in said:
        await user.ask(Edit(entry.id, f"{entry.text} (plain)"))
        await user.ask(CatchUp())
    pattern = (await user.patterns(True))["Will do: ana"]
    assert (pattern.life.state, pattern.entries) == (PatternState.DROPPED, ())
