"""Items merged into days, and the lasting changes of a dose."""

import datetime as dt

import pytest

from vestige.core.days.day import merge_days
from vestige.core.days.factors import FactFactor, facts_for
from vestige.core.days.medicine import dose_changes, find_medicines
from vestige.core.moments import Moment
from vestige.core.patterns.window import EntrySummary
from vestige.core.reading.readings import Care, Field, Item, ItemKind, Label, Reading, Verdict

DATE = dt.date(2027, 1, 5)
AT_EIGHT = dt.time(8)


def item(kind, verdict=Verdict.CONSENSUS, date=DATE, **fields):
    return Item(ItemKind(kind), date, verdict, **fields)


def entry(hour, *items, date=DATE, **fields):
    moment = Moment.of(dt.datetime.combine(date, dt.time(hour), dt.UTC))
    return EntrySummary(f"{date}T{hour}", moment, Reading(items=items, **fields))


def the_day(*entries, medicine="elvanse"):
    return next(day for day in merge_days(entries, medicine) if day.date == DATE)


def test_the_later_statement_wins_and_keeps_the_details_that_it_leaves_out():
    first = entry(9, item("sleep", hours=5), item("dose", taken=True, name="elvanse", mg=30))
    later = entry(21, item("sleep", hours=7), item("dose", taken=True, time=AT_EIGHT))
    sleep, dose = the_day(later, first).facts
    assert (sleep.item.hours, sleep.entries) == (7, (first.id, later.id))
    assert (dose.item.name, dose.item.mg, dose.item.time) == ("elvanse", 30, AT_EIGHT)


def test_a_correction_wins_over_a_later_statement_and_a_candidate_counts_for_nothing():
    told = [(9, 4, Verdict.USER), (12, 7, Verdict.CONSENSUS), (21, 9, Verdict.CANDIDATE)]
    [sleep] = the_day(*(entry(at, item("sleep", by, hours=n)) for at, n, by in told)).facts
    assert sleep.item.hours == 4


def test_a_booster_or_another_strength_told_beside_it_does_not_replace_the_main_dose():
    main = item("dose", taken=True, mg=30, time=AT_EIGHT)
    missed = item("dose", taken=False, quote="forgot the booster")
    assert [f.item.taken for f in the_day(entry(9, main), entry(20, missed)).facts] == [False, True]
    both = entry(20, main, item("dose", taken=True, mg=10))
    assert [fact.item.mg for fact in the_day(both).facts] == [10, 30]


def test_doses_with_another_name_or_time_are_separate():
    doses = [{"time": AT_EIGHT}, {"time": dt.time(13)}, {"name": "ibuprofen"}]
    day = the_day(*(entry(15 + n, item("dose", taken=True, **d)) for n, d in enumerate(doses)))
    assert [each.of_medicine for each in day.facts] == [False, True, True]


@pytest.mark.parametrize(
    ("told", "missed"),
    [
        ([[{"taken": False}]], True),
        ([[{"taken": False}], [{"taken": True}]], False),
        ([[{"taken": True}], [{"taken": False}]], True),
        ([[{"taken": True}, {"taken": False}]], False),  # took the first, forgot the booster
        ([[{"taken": False, "name": "sertraline"}]], False),
        ([[{"taken": False}], [{"taken": True, "name": "ibuprofen"}]], True),
    ],
)
def test_a_day_has_no_dose_only_if_the_medicine_went_untaken(told, missed):
    entries = (entry(9 + n, *(item("dose", **d) for d in doses)) for n, doses in enumerate(told))
    assert bool(facts_for(FactFactor.NO_DOSE, the_day(*entries))) is missed


def test_a_crash_told_twice_is_one_and_two_crashes_hours_apart_are_two():
    times = [dt.time(15), dt.time(15, 30), None, dt.time(11)]
    crashes = (item("episode", label=Label.CRASHED, time=time) for time in times)
    day = the_day(*(entry(18 + n, crash) for n, crash in enumerate(crashes)))
    assert [each.item.time for each in day.episodes] == [dt.time(11), dt.time(15, 30)]


def test_a_label_without_items_is_an_episode_of_the_day_that_is_ending():
    late = entry(2, date=DATE + dt.timedelta(1), label=Field(Label.CRASHED, Verdict.USER))
    [day] = merge_days([late], None)
    assert (day.date, day.has_entry, day.episodes[0].time_told) == (DATE, True, False)


def test_a_day_that_is_only_told_of_later_has_no_entry_of_its_own():
    morning = entry(9, item("alcohol", taken=True), date=DATE + dt.timedelta(1))
    assert [day.has_entry for day in merge_days([morning], None)] == [False, True]


def test_a_quiet_entrys_facts_count_and_its_words_are_in_no_day():
    dose = item("dose", taken=True, name="secret", quote="took the secret", mg=30)
    quiet = entry(9, dose, care=Field(Care.QUIET, Verdict.USER))
    day = the_day(quiet)
    assert day.facts[0].item.mg == 30 and "secret" not in repr(day)
    assert find_medicines([quiet], None).main is None


@pytest.mark.parametrize(
    ("mgs", "changes"),
    [
        ([30, 30, 30, 30, 50, 50, 50, 50], [(4, 30, 50)]),
        ([30, None, None, None, 50, None, None, 50], [(4, 30, 50)]),
        ([30, 30, 13, 30, 30, 50, 30, 30], []),
        ([30, 30, 30, 30, 30, 30, 50, 50], []),
        ([13, 30, 30, 30, 30, 30, 30, 30], []),
        ([30, 30, 30, 30, 50, 50, 15, 50, 50, 30, 30, 30, 30], [(4, 30, 50), (9, 50, 30)]),
    ],
)
def test_only_a_dose_that_lasts_is_a_change(mgs, changes):
    dates = [DATE + dt.timedelta(3 * n) for n in range(len(mgs))]
    told = zip(dates, mgs, strict=True)
    entries = [entry(9, item("dose", date=d, taken=True, mg=mg), date=d) for d, mg in told]
    found = dose_changes(merge_days(entries, None))
    assert [(dates.index(each.date), each.old_mg, each.new_mg) for each in found] == changes
