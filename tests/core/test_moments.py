from zoneinfo import ZoneInfo

import pytest

from vestige.core.errors import Refused
from vestige.core.moments import parse_moment

NEW_YORK = ZoneInfo("America/New_York")


@pytest.mark.parametrize(
    ("written", "kept", "zone"),
    [
        ("2027-01-05 11:15", "2027-01-05T11:15:00-05:00", "America/New_York"),
        ("2027-01-05T11:15-05:00", "2027-01-05T11:15:00-05:00", "America/New_York"),
        ("2027-01-05t02:15z", "2027-01-04T21:15:00-05:00", "America/New_York"),
        ("2027-01-05T22:30+01:00", "2027-01-05T22:30:00+01:00", "UTC+01:00"),
        ("2026-03-08T02:30", "2026-03-08T03:30:00-04:00", "America/New_York"),
        (" 2027-01-05 ", "2027-01-05", "America/New_York"),
    ],
)
def test_a_moment_keeps_the_clock_that_the_person_saw(written, kept, zone):
    moment = parse_moment(written, NEW_YORK)
    assert (moment.isoformat(), str(moment.date), moment.zone) == (kept, kept[:10], zone)


def test_a_named_zone_outranks_the_local_one_and_the_offset():
    moment = parse_moment("2027-01-06T05:00Z", NEW_YORK, ZoneInfo("America/Los_Angeles"))
    assert moment.isoformat() == "2027-01-05T21:00:00-08:00"


def test_the_hour_that_happens_twice_is_two_hours():
    first, second = (parse_moment(f"2026-11-01T01:30-0{h}:00", NEW_YORK) for h in (4, 5))
    assert second.instant - first.instant == 3600
    assert first.zone == second.zone == "America/New_York"


@pytest.mark.parametrize("written", ["", "yesterday", "01/02/2027", "2027-02-30", "0027-01-05"])
def test_what_is_not_a_date_is_refused(written):
    with pytest.raises(Refused, match="date"):
        parse_moment(written, NEW_YORK)
