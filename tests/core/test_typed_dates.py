import datetime as dt
from zoneinfo import ZoneInfo

import pytest

from vestige.core.errors import Refused
from vestige.core.parsing.typed import moved_moment, typed_date, typed_moment, typed_time

NOW = dt.datetime(2027, 1, 7, 16, tzinfo=ZoneInfo("Europe/Berlin"))  # a Thursday


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("yesterday 3pm", "2027-01-06T15:00:00+01:00"),
        ("Yesterday at 9:30", "2027-01-06T09:30:00+01:00"),
        ("12:30 on tuesday", "2027-01-05T12:30:00+01:00"),
        ("last night 1am", "2027-01-07T01:00:00+01:00"),
        ("night before last 1am", "2027-01-06T01:00:00+01:00"),
        ("two nights ago at 1am", "2027-01-06T01:00:00+01:00"),
        ("15:00", "2027-01-07T15:00:00+01:00"),
        ("23:00", "2027-01-06T23:00:00+01:00"),
        ("now", "2027-01-07T16:00:00+01:00"),
        ("tuesday", "2027-01-05"),
        ("10 days ago", "2026-12-28"),
        ("sat", "2027-01-02"),
        ("last thursday", "2026-12-31"),
        ("16 Nov", "2026-11-16"),
        ("Nov 16, 2024", "2024-11-16"),
        ("2026-07-01T08:00", "2026-07-01T08:00:00+02:00"),
    ],
)
def test_a_date_is_typed_as_people_say_it(typed, meant):
    assert typed_moment(typed, NOW).isoformat() == meant


@pytest.mark.parametrize("typed", ["", "soon", "yesterday 3", "tuesday or so", "25:00", "1/2/2027"])
def test_a_date_that_would_be_a_guess_is_refused(typed):
    with pytest.raises(Refused, match="isn't a date"):
        typed_moment(typed, NOW)


def test_a_time_alone_moves_an_entry_within_its_own_day():
    moved = moved_moment(typed_moment("2026-12-01T09:00", NOW), "6pm", NOW)
    assert moved.isoformat() == "2026-12-01T18:00:00+01:00"


def test_a_due_day_looks_ahead():
    assert typed_date("monday", NOW.date(), ahead=True) == dt.date(2027, 1, 11)


def test_an_hour_alone_needs_am_or_pm():
    with pytest.raises(Refused, match="morning or evening"):
        typed_time("8")
