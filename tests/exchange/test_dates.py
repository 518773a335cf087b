import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vestige.core.errors import Refused
from vestige.core.imports import DateOrder
from vestige.exchange.dates import AmbiguousDate, find_stamp, infer_order
from vestige.exchange.notes.vaults import DailyNotes


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2024-10-17 Thursday", "2024-10-17"),
        ("202410170705", "2024-10-17T07:05:00"),
        ("2024-10-17_07-05-09", "2024-10-17T07:05:09"),
        ("2024-10-17 19.05 kitchen", "2024-10-17T19:05:00"),
        ("2024-10-17 2024 taxes", "2024-10-17"),
        ("2024-10-17 3 things", "2024-10-17"),
        ("2024-10-17 - 2024-10-23", "2024-10-17"),
        ("Thursday, October 17th 2024, 7:05:09 pm", "2024-10-17T19:05:09"),
        ("17 de octubre de 2024", "2024-10-17"),
        ("mar. 15 oct. 2024 19h05", "2024-10-15T19:05:00"),
        ("17 октября 2024", "2024-10-17"),
        ("2024年10月17日 19時05分", "2024-10-17T19:05:00"),
        ("2024-10-17T19:05:09.5-08:00", "2024-10-17T19:05:09-08:00"),
        ("2024-10-17 19:05 GMT+2", "2024-10-17T19:05:00+02:00"),
        ("2024-10-17 19:05 IST", "2024-10-17T19:05:00"),
        ("17/10/24", "2024-10-17"),
        ("release 1.2.10", None),
        ("2024-W42", None),
        ("17 listopad 2024", None),  # October in Croatian, and November in Czech
    ],
)
def test_a_date_is_read_as_it_was_meant(written, meant):
    stamp = find_stamp(written)
    assert (stamp and stamp.isoformat()) == meant


@pytest.mark.parametrize(
    ("dates", "order"),
    [
        (["01/02/2024", "13/02/2024"], DateOrder.DAY),
        (["01/02/2024", "02/13/2024"], DateOrder.MONTH),
        (["24-10-03", "24-10-17"], DateOrder.YEAR),
        (["13-10-24", "17-10-24"], DateOrder.DAY),
        (["01/02/2024", "03/02/2024"], None),
        (["13/02/2024", "02/13/2024"], None),
    ],
)
def test_the_order_of_a_date_is_inferred_only_when_the_others_show_it(dates, order):
    assert infer_order(map(find_stamp, dates)) == order


def test_an_ambiguous_date_is_never_guessed():
    with pytest.raises(AmbiguousDate):
        find_stamp("01.02.2024").date()


@pytest.mark.parametrize(
    ("format_", "path"),
    [
        ("", "Daily/2024-10-07"),
        ("YYYY/MMMM/YYYY-MMM-DD", "2024/October/2024-Oct-07"),
        ("YYYY/MM-MMMM/DD dddd", "Days/2024/10-Oktober/07 Montag"),
        ("gggg/[W]ww/MM-DD-YY", "2024/W41/10-07-24"),
        ("dddd, MMMM Do YYYY", "Monday, October 7th 2024"),
        ("YYMMDD", "241007"),
    ],
)
def test_a_vaults_own_format_dates_its_notes(format_, path):
    assert DailyNotes(format=format_).date_of(path) == dt.date(2024, 10, 7)


@given(st.lists(st.sampled_from([*"0123-/.: T+Z٣²", "2024", "10", "May", "pm", "h", "31"])))
def test_any_text_gives_a_moment_or_a_refusal(pieces):
    if stamp := find_stamp("".join(pieces)):
        try:
            assert stamp.moment(dt.UTC).date.year > 1800
        except Refused as refusal:
            assert str(refusal)
