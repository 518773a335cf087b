"""Days, comparisons, marks and findings, through the engine."""

import csv
import io

import pytest

from tests.engine.test_erasure import traces
from vestige.api.days import (
    AddMark,
    ChooseMedicine,
    Compare,
    GetMedicines,
    ListDays,
    ListMarks,
    RemoveMark,
)
from vestige.api.entries import Edit, History
from vestige.api.erasure import Delete, Erase, Undelete
from vestige.api.exchange import Export, Import, UndoImport
from vestige.api.patterns import GetPattern, GetRoast, MovePattern, SurveyPatterns
from vestige.api.waiting import CatchUp
from vestige.core.days.table import days_csv
from vestige.core.errors import Refused
from vestige.core.patterns.lifecycle import Move
from vestige.core.reading.corrections import Correction

SLEEP = "Crashed, short sleep"
SHORT = {"kind": "sleep", "hours": 5}
MISSED = {"kind": "dose", "taken": False, "name": "elvanse"}
SECRET = "qzxvkw"


def line(clock, day, time, text="Tea.", label="brain-dump", **more):
    return {"text": text, "at": clock.ago(day, time), "label": label, **more}


def linked(clock, fact=SHORT, otherwise=({"kind": "sleep", "hours": 8},), **more):
    """Every fourth of 48 days has the fact in the morning, and a crash in the evening."""
    for day in range(1, 49):
        facts = [fact] if day % 4 == 0 else list(otherwise)
        yield line(clock, day, "08:30", f"Morning {day}.", facts=facts, **more)
        if day % 4 == 0 or day == 7:
            yield line(clock, day, "19:00", f"Flat {day}.", "crashed")


def stalls_until(clock, day):
    return [
        line(clock, n, "19:00", label="busy-stalling" if n > day else "brain-dump")
        for n in range(1, 41)
    ]


async def findings(user):
    return {f.pattern.title: f.pattern for f in (await user.ask(SurveyPatterns())).findings}


async def test_a_link_across_entries_leads_the_list_and_each_day_has_both_halves(user, clock):
    await user.bring_in(*linked(clock))
    survey = await user.ask(SurveyPatterns())
    [found] = survey.findings
    claim = "Crashed on 12 of 12 days after under 6 hours' sleep, and on 1 of 36 days after more."
    assert (found.pattern.text, survey.patterns[0]) == (claim, found)
    assert [(count.label, count.days) for count in survey.counts] == [("crashed", 13)]
    first = (await user.ask(GetPattern(found.pattern.id))).days[0]
    assert (first.inside, first.factor[0].text, first.label[0].text) == (
        True,
        "Morning 48.",
        "Flat 48.",
    )
    compared = await user.ask(Compare("Crashed", "short sleep"))
    assert (compared.text, compared.standing, len(compared.entries)) == (claim, "clear", 61)


async def test_with_no_finding_the_list_says_what_is_recorded(user, clock):
    await user.bring_in(*list(linked(clock))[:3])
    survey = await user.ask(SurveyPatterns())
    assert not survey.findings
    assert (survey.recorded.days, survey.recorded.facts) == (3, {"sleep": 3})


async def test_a_finding_that_stops_being_clear_says_so_for_a_fortnight(user, clock):
    await user.bring_in(*linked(clock))
    assert SLEEP in await findings(user)
    await user.bring_in(*(line(clock, n, "20:00", f"{n}", "crashed") for n in range(1, 46)))
    survey = await user.ask(SurveyPatterns())
    assert not survey.findings and [each.title for each in survey.faded] == [SLEEP]
    clock.advance(days=14)
    assert not (await user.ask(SurveyPatterns())).faded


async def test_a_quiet_entrys_fact_counts_and_its_words_are_never_shown(user, clock):
    await user.bring_in(*linked(clock, MISSED | {"name": SECRET}, (), quiet=True))
    [pattern] = (await findings(user)).values()
    assert "12 of 12 days that mention going without your medicine" in pattern.text
    calls = GetPattern(pattern.id), SurveyPatterns(True), ListDays(), Compare("crashed", "no-dose")
    for call in calls:
        shown = repr(await user.ask(call))
        assert "Morning" not in shown and SECRET not in shown


@pytest.mark.parametrize("fact", [SHORT, MISSED, {"kind": "alcohol", "taken": True}])
async def test_the_roast_never_touches_a_fact_and_no_callout_blames_a_dose(user, clock, fact):
    lines = list(linked(clock, fact))
    if fact["kind"] == "alcohol":  # it was last night's
        for each in (each for each in lines if each.get("facts") == [fact]):
            each["facts"] = [fact | {"date": clock.ago(int(each["text"][8:-1]) + 1)[:10]}]
    await user.bring_in(*lines)
    await user.ask(CatchUp())
    [finding] = (await findings(user)).values()
    for turn in range(4):
        said = " ".join(each.text for each in (await user.ask(GetRoast(turn=turn))).lines).lower()
        assert said and not any(word in said for word in ("sleep", "elvanse", "alcohol"))
    callout = (await user.add("crashed", clock.ago(4, "21:00"))).callout
    assert (callout.pattern == finding.id) is (fact is SHORT)


async def test_an_entry_mentions_a_tag_that_its_text_has_though_no_lens_tagged_it(user, clock):
    await user.bring_in(
        *(line(clock, n, "10:00", "Tagged.", tags=["standup"]) for n in (1, 2)),
        line(clock, 3, "10:00", "Two stand-ups."),
        line(clock, 4, "10:00", "Couldn't stand up. Rang the dentist."),
    )
    assert (await user.ask(Compare("crashed", "tag:Stand-up"))).inside.of == 3
    assert (await user.ask(Compare("crashed", "tag:dentist"))).inside.of == 1


async def test_a_day_link_stays_hidden_under_the_link_that_the_user_dropped(user, clock):
    standups = (
        line(clock, n, "10:00", "Hm.", "crashed", tags=["standup"]) for n in range(2, 40, 5)
    )
    await user.bring_in(*stalls_until(clock, 99), *standups)
    await user.ask(MovePattern((await user.patterns(True))["Crashed, with standup"].id, Move.DROP))
    assert not await findings(user)


async def test_a_mark_makes_a_change_and_removing_it_leaves_no_word(user, clock, host):
    await user.bring_in(*stalls_until(clock, 20))
    date = clock.ago(20)[:10]
    await user.ask(AddMark(date, f" the  {SECRET} "))
    [change] = (await findings(user)).values()
    claim = f"Busy Stalling on 20 of 20 days before 28 Feb (the {SECRET}), and on 0 of 20 since."
    assert change.text.startswith(f"{claim} Other things change too")
    await user.ask(MovePattern(change.id, Move.DROP))
    await user.ask(RemoveMark(date))
    assert not traces(host) and change.title not in await user.patterns(True)
    with pytest.raises(Refused, match="no such mark"):
        await user.ask(RemoveMark(date))


async def test_a_medicines_name_goes_with_the_only_entry_that_had_it(user, clock, host):
    named = line(clock, 2, "09:00", facts=[{"kind": "dose", "taken": True, "name": SECRET}], id="x")
    await user.bring_in(*linked(clock, {"kind": "dose", "taken": False}, ()), named)
    [pattern] = (await findings(user)).values()
    assert SECRET in pattern.text.lower()
    await user.ask(MovePattern(pattern.id, Move.DROP))
    await user.ask(Delete("x"))
    assert not traces(host)


async def test_the_chosen_medicine_goes_with_the_last_entry_that_names_it(
    user, clock, host, tmp_path
):
    dose = {"kind": "dose", "taken": True, "name": SECRET}
    dosed, told = line(clock, 2, "09:00", facts=[dose], id="x"), line(clock, 1, "09:00", SECRET)
    await user.bring_in(dosed, told | {"id": "y"}, line(clock, 3, "09:00", id="z"))
    await user.ask(ChooseMedicine(SECRET))
    await user.ask(Export(str(tmp_path / "a.zip")))
    await user.ask(Delete("x"))
    assert (await user.ask(GetMedicines())).chosen == SECRET
    deleted = await user.ask(Delete("y"))
    assert not traces(host)
    await user.ask(Undelete(deleted))
    assert (await user.ask(GetMedicines())).chosen == SECRET
    await user.ask(Edit("y", "Tea again."))
    assert not traces(host)
    await user.ask(Delete("y"))
    await user.ask(Delete("z"))
    await user.ask(Import(str(tmp_path / "a.zip")))
    assert not traces(host)


async def test_the_chosen_medicine_decides_which_doses_count(user, clock):
    await user.bring_in(*linked(clock, MISSED, [{"kind": "dose", "taken": True, "name": "iron"}]))
    assert (await user.ask(GetMedicines())).main == "iron" and not await findings(user)
    await user.ask(ChooseMedicine("Elvanse"))
    assert list(await findings(user)) == ["Crashed, with no dose"]
    assert (await user.ask(ChooseMedicine(None))).main == "iron"


async def test_marks_and_new_kinds_are_exported_erased_restored_and_undone(user, clock, tmp_path):
    async def state():
        dropped = {p.id for p in (await user.patterns(True)).values() if p.life.muted}
        return await user.ask(ListMarks()), (await user.ask(GetMedicines())).chosen, dropped

    timed = {"episodes": [{"label": "deep-space", "time": "14:00"}]}
    await user.bring_in(*linked(clock, **timed), *stalls_until(clock, 12)[:48])
    await user.ask(AddMark(clock.ago(12)[:10], "new job"))
    await user.ask(ChooseMedicine("elvanse"))
    found = [p for p in (await user.patterns(True)).values() if p.signature.across_days]
    assert {p.signature.kind for p in found} == {"day_link", "change", "timing"}
    for pattern in found:
        await user.ask(MovePattern(pattern.id, Move.DROP))
    before = await state()
    await user.ask(Export(str(tmp_path / "a.zip")))
    await user.ask(Erase())
    assert await state() == ([], None, set())
    assert not (await user.ask(Import(str(tmp_path / "a.zip")))).skipped
    assert await state() == before
    await user.ask(UndoImport())
    assert await state() == ([], None, set())


async def test_a_comparison_covers_the_whole_diary_unless_given_dates(user, clock):
    await user.bring_in(*(line(clock, n, "10:00", label="crashed") for n in (1, 2, 400, 800)))
    around = clock.ago(300)[:10]
    whole = await user.ask(Compare("crashed", around=around))
    assert (whole.inside.of, whole.outside.of, whole.standing) == (2, 2, "could_be_chance")
    part = await user.ask(Compare("crashed", around=around, since=clock.ago(500)[:10]))
    assert part.outside.of == 1


async def test_a_period_has_what_a_much_later_entry_tells_of_it(user, clock):
    date = clock.ago(200)[:10]
    await user.bring_in(line(clock, 1, "10:00", facts=[SHORT | {"date": date}]))
    [day] = (await user.ask(ListDays(date, date))).days
    assert (day.facts[0].item.hours, day.has_entry) == (5, False)


async def test_correcting_an_entry_moves_the_counts(user, clock):
    await user.bring_in(*linked(clock))
    [latest, *_] = await user.ask(History("crashed"))
    await user.ask(Edit(latest.id, correction=Correction("brain-dump")))
    assert "11 of 12 days" in (await findings(user))[SLEEP].text


@pytest.mark.parametrize(
    "call",
    [
        Compare("crashed", "moon"),
        Compare("crashed", "tag:"),
        Compare("crashed", "label:crashed"),
        Compare("brain-dump", "exercise"),
        Compare("crashed"),
        AddMark("soon", "x"),
        AddMark("2027-01-01", " "),
        AddMark("2027-01-01", "\x1b[2J"),
        ChooseMedicine("---"),
    ],
)
async def test_bad_input_is_refused_in_one_line(user, call):
    with pytest.raises(Refused, match=r"^[^\n]+$"):
        await user.ask(call)


async def test_no_cell_of_the_csv_can_be_a_formula(user, clock):
    dose = {"kind": "dose", "taken": True, "name": "=cmd", "mg": 30}
    await user.bring_in(line(clock, 1, "10:00", label="crashed", facts=[dose, SHORT]))
    await user.ask(AddMark(clock.ago(1)[:10], '@SUM(1);=1+1,"=2'))
    found = await user.ask(ListDays())
    table = days_csv(found.days, found.marks)
    [row] = csv.DictReader(io.StringIO(table))
    assert (float(row["sleep_hours"]), float(row["dose_mg"]), row["crashed"]) == (5, 30, "1")
    assert ";" not in table and not any(cell.startswith(tuple("=+-@")) for cell in row.values())
