"""The rules that read an item's values from its words."""

import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vestige.core.items.shapes import item_json
from vestige.core.items.values import parse_item
from vestige.core.moments import parse_moment
from vestige.core.reading.readings import ItemKind, ItemSpan, Label, Verdict

EVENING = "2027-01-05T21:00"  # a Tuesday


def read(kind, text, at=EVENING, **found):
    """Parse the part of a text that is in braces, or all of it."""
    before, _, rest = text.rpartition("{")
    quote, _, after = rest.partition("}")
    label = Label(kind) if kind in list(Label) else None
    kind = ItemKind.EPISODE if label else ItemKind(kind)
    span = ItemSpan(kind, quote, len(before), label, **({"taken": True} | found))
    moment = parse_moment(at, dt.UTC)
    return item_json(parse_item(span, Verdict.CONSENSUS, before + quote + after, moment))


@pytest.mark.parametrize(
    ("words", "hours"),
    [
        ("only got 5 hrs", 5),
        ("Five and a half hours' sleep", 5.5),
        ("slept 6h30", 6.5),
        ("four measly hours", 4),
        ("slept maybe 4-5 hours", 4.5),
        ("I slept six and a half", 6.5),
        ("Bed at 1.30, up at 7", 5.5),
        ("lights out half eleven, alarm at quarter to seven", 7.25),
        ("bed 930 up 630", 9),
        ("up at six after getting to bed at two", 4),
        ("slept from ten to seven", 9),
        ("pulled an all-nighter", 0),
        ("woke up at 4", None),
        ("woke at 3 and again at 5", None),
        ("woke at 3 and didn't get back to sleep until 5", None),
        ("awake from 2 to 5", None),
        ("took me two hours to fall asleep", None),
        ("lay awake for three hours", None),
        ("bed at one", None),
        ("didn't sleep at all well", None),
    ],
)
def test_hours_of_sleep_are_read_only_when_they_are_stated(words, hours):
    assert read("sleep", words)["hours"] == hours


@pytest.mark.parametrize(
    ("kind", "words", "time"),
    [
        ("crashed", "hit a wall about three", "15:00"),
        ("crashed", "gone by 15:00", "15:00"),
        ("crashed", "flat from quarter past eleven", "11:15"),
        ("crashed", "crashed at noon", "12:00"),
        ("crashed", "crashed after about three emails", None),
        ("crashed", "at one point I lay on the floor", None),
        ("crashed", "wiped out by the 1:1", None),
        ("crashed", "flat for about two hours", None),
        ("deep-space", "didn't look up until midnight", None),
        ("deep-space", "in it since eight", None),
        ("deep-space", "in it since eight this morning", "08:00"),
        ("dose", "meds at half seven", "07:30"),
        ("dose", "took it 8ish", "08:00"),
        ("dose", "booster at two", "14:00"),
        ("dose", "pill at seven forty-five", "07:45"),
        ("dose", "pill at ten to eight", "07:50"),
        ("dose", "pill at a quarter past", None),
        ("alcohol", "wine at seven", "19:00"),
    ],
)
def test_clock_times_are_read_as_people_say_them(kind, words, time):
    assert read(kind, words)["time"] == time


def test_a_time_today_has_already_passed():
    assert read("crashed", "crashed at six", "2027-01-05T09:00")["time"] == "06:00"
    assert read("crashed", "crashed at three", "2027-01-05T09:00")["time"] is None


@pytest.mark.parametrize(
    ("words", "mg", "time"),
    [
        ("took the 30 at eight", 30, "08:00"),
        ("Vyvanse at 7:30, thirty.", 30, "07:30"),
        ("twenty-seven milligrams at six thirty", 27, "06:30"),
        ("the one-fifty", 150, None),
        ("vyvanse 830", None, "08:30"),
        ("2.5mg", 2.5, None),
        ("took two", None, None),
        ("took it on the 10 minute walk", None, None),
    ],
)
def test_a_strength_is_told_from_a_time(words, mg, time):
    dose = read("dose", words, name="Vyvanse")
    assert (dose["mg"], dose["time"]) == (mg, time)


def test_my_meds_names_no_medicine():
    assert read("dose", "took my meds", name="my meds")["name"] is None
    assert read("dose", "took my Elvanse", name="Elvanse")["name"] == "elvanse"


@pytest.mark.parametrize(
    ("kind", "text", "at", "day"),
    [
        ("sleep", "five hours last night", EVENING, 5),
        ("alcohol", "three pints last night", EVENING, 4),
        ("sleep", "slept badly on Saturday night", EVENING, 3),
        ("sleep", "the night before last I got four hours", EVENING, 4),
        ("crashed", "crashed on Sunday", EVENING, 3),
        ("crashed", "Yesterday I skipped lunch and {crashed at four}", EVENING, 4),
        ("crashed", "Wine last night and {crashed at four}", EVENING, 5),
        ("crashed", "Yesterday was fine. {Crashed at four}", EVENING, 5),
        ("crashed", "Yesterday was fine but now {I've crashed}", EVENING, 5),
        ("crashed", "{Crashed at four} yesterday.", EVENING, 4),
        ("crashed", "Ran on Sunday. {Crashed that evening}", EVENING, 3),
        ("nonstop-spiral", "going over Friday's meeting", EVENING, 5),
        ("busy-stalling", "dodging the talk for Friday", EVENING, 5),
        ("exercise", "sore from Friday's run", EVENING, 1),
        ("crashed", "crashed at four", "2027-01-05T02:00", 4),
        ("sleep", "got five hours last night", "2027-01-05T02:00", 4),
        ("sleep", "woke up at 4", "2027-01-05T04:20", 5),
        ("crashed", "crashed yesterday", "2027-01-05", 4),
    ],
)
def test_an_item_is_dated_to_the_day_that_it_is_about(kind, text, at, day):
    assert read(kind, text, at)["date"] == f"2027-01-0{day}"


def test_what_happened_on_no_named_day_is_counted_on_none():
    assert read("exercise", "went swimming last week")["verdict"] is Verdict.CANDIDATE


@pytest.mark.parametrize(
    ("words", "to", "due"),
    [
        ("told Marta I'd send the deck Thursday", "marta", "2027-01-07"),
        ("promised my boss i'd do it tmrw", "boss", "2027-01-06"),
        ("On Monday I told Sam I'd ring", "sam", None),
        ("I told Sam that on Friday I will ring", "sam", "2027-01-08"),
        ("told Sam on Monday I'd ring", "sam", None),
        ("told myself I'd file it tonight", None, "2027-01-05"),
        ("I'll pay it by the 15th", None, "2027-01-15"),
        ("I'll book it next Friday", None, "2027-01-15"),
        ("I'll do it in a week", None, "2027-01-12"),
        ("I'll get to it soon", None, None),
    ],
)
def test_a_promise_has_its_person_and_its_day(words, to, due):
    promise = read("commitment", words)
    assert (promise["to"], promise["due"]) == (to, due)


def test_tomorrow_in_the_small_hours_is_the_day_about_to_begin():
    assert read("commitment", "I'll ring tomorrow", "2027-01-05T02:00")["due"] == "2027-01-05"


PIECES = (
    "at half past quarter to 0 7 12 24 59 830 99999 ٣ . : - am pm ish hours mg bed up the hundred "
    "and a last next night Friday 31st of February in days ago midnight told I'd , {"
)


@given(st.sampled_from([*Label, *ItemKind]), st.lists(st.sampled_from(PIECES.split())))
def test_no_words_date_an_item_after_its_entry(kind, pieces):
    assert read(kind, " ".join(pieces))["date"] <= "2027-01-05"
