from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.activity.desk import CALL, CHAT, CODE, MIDNIGHT, NEWS, NINE, Desk, cut, outline, together
from vestige.features.activity.rules.trigger import moving_average


def test_ninety_minutes_on_one_thing_is_one_stretch_with_time_by_content():
    desk = Desk()
    for _ in range(3):
        desk.use(CODE, 18).use(CHAT, 1).use(("Code", "cli.py - ledger - Visual Studio Code"), 11)
    [day] = cut(desk.export())
    [stretch] = day.stretches
    assert (stretch.start, stretch.end, stretch.work) == (NINE, NINE + 5400, "coding")
    times = [(content.name, content.seconds / 60) for content in stretch.contents]
    assert times == [("parser.py", 54), ("cli.py", 33), ("#general", 3)]


@pytest.mark.parametrize("minutes", [7, 10.5, 11, 23, 41])
def test_a_cut_falls_at_the_change_and_not_on_the_clock(minutes):
    [day] = cut(Desk().use(CODE, minutes).use(CALL, 30).export())
    assert [stretch.start - NINE for stretch in day.stretches] == [0, minutes * 60]


def test_another_project_is_another_stretch_and_a_terminal_is_not():
    other, shell = ("Code", "map.py - atlas - Visual Studio Code"), ("kitty", "me@desk: ~")
    assert outline(Desk().use(CODE, 20).use(shell, 15).use(other, 25).export()) == [
        ("coding", 35),
        ("coding", 25),
    ]


def test_a_terminal_in_another_projects_folder_begins_that_project():
    other, shell = ("Code", "map.py - atlas - Visual Studio Code"), ("kitty", "me@desk: ~/atlas")
    desk = Desk().use(CODE, 20).use(shell, 15).use(other, 25)
    assert outline(desk.export()) == [("coding", 20), ("coding", 40)]


def test_a_short_pause_does_not_part_a_terminal_from_its_project():
    desk = Desk().use(CODE, 20).leave(4).use(("kitty", "zsh"), 15)
    assert outline(desk.export()) == [("coding", 35)]


@pytest.mark.parametrize(
    ("one", "other", "work"),
    [
        (NEWS, ("firefox", "Sorting - Stack Overflow — Mozilla Firefox"), "reading"),
        (("WINWORD.EXE", "Plan.docx - Word"), ("WINWORD.EXE", "Thesis.docx - Word"), "writing"),
        (CHAT, ("thunderbird", "Inbox - Mozilla Thunderbird"), "other"),
    ],
)
def test_a_long_time_on_each_of_two_things_is_two_stretches_and_to_and_fro_is_one(one, other, work):
    desk = Desk().use(one, 12).use(other, 1).use(one, 12).use(other, 40)
    assert outline(desk.export()) == [(work, 25), (work, 40)]
    desk = Desk()
    for _ in range(4):
        desk.use(one, 9).use(other, 6)
    assert outline(desk.export()) == [(work, 60)]


@settings(max_examples=30)
@given(
    st.lists(st.tuples(st.sampled_from([CODE, CALL, CHAT, NEWS]), st.integers(3, 900)), max_size=25)
)
def test_segments_last_two_to_ten_minutes_and_stretches_hold_every_second(visits):
    desk = Desk().use(CODE, 2)
    for window, seconds in visits:
        desk.use(window, seconds / 60)
    [day] = cut(desk.export())
    assert all(110 < segment.length <= 600 for segment in day.segments)
    for spans in (day.segments, day.stretches):
        assert all(before.end == after.start for before, after in pairwise(spans))
    assert sum(stretch.seconds for stretch in day.stretches) == round(desk.at - NINE)


def test_time_away_is_left_out_and_only_a_long_absence_ends_a_stretch():
    desk = Desk().use(CODE, 30).leave(4).use(CODE, 20).leave(45).use(CODE, 10)
    assert outline(desk.export()) == [("coding", 50), ("coding", 10)]
    assert outline(desk.export("afk")) == [("coding", 109)]


def test_listening_in_a_call_is_not_being_away_but_a_call_left_open_is():
    assert outline(Desk().use(CALL, 10).leave(12).use(CALL, 8).leave(60).export()) == [
        ("meeting", 30)
    ]


def test_gaps_between_polls_and_events_of_no_duration_lose_no_time():
    desk = Desk()
    desk.windows = [
        (NINE + n, 0, {"app": "Code", "title": f"{n % 7}.py"}) for n in range(0, 601, 3)
    ]
    assert outline(desk.export()) == [("coding", 10)]


def test_of_overlapping_events_the_later_has_the_time_and_none_counts_twice():
    desk = Desk().use(CODE, 60)
    desk.at = NINE + 1200
    assert outline(desk.use(CALL, 20).export()) == [("coding", 20), ("meeting", 20), ("coding", 20)]


def test_each_computer_has_its_own_time_away():
    laptop = Desk(NINE + 1800, "laptop").use(CALL, 40)
    both = together(Desk().use(CODE, 30).leave(40).use(CODE, 20).export(), laptop.export())
    assert outline(both) == [("coding", 30), ("meeting", 40), ("coding", 20)]


def test_a_stretch_runs_on_through_midnight():
    assert outline(Desk(MIDNIGHT - 3000).use(CODE, 120).export()) == [("coding", 120)]
    assert outline(Desk(MIDNIGHT - 3000).use(NEWS, 60).export()) == [("reading", 60)]


@pytest.mark.parametrize(
    ("window", "keys", "clicks", "work"),
    [
        (CODE, 90, 3, "coding"),
        (CODE, 2, 5, "reviewing"),
        (("WINWORD.EXE", "Plan.docx - Word"), 180, 1, "writing"),
        (("WINWORD.EXE", "Plan.docx - Word"), 0, 2, "reading"),
        (NEWS, 45, 15, "forms"),
        (("Figma", "Logo – Figma"), 3, 30, "designing"),
        (CALL, 100, 1, "meeting"),
        (("Spotify", "Spotify"), 0, 2, "other"),
    ],
)
def test_the_hands_and_the_content_give_the_work_type(window, keys, clicks, work):
    assert outline(Desk().use(window, 20, keys, clicks).export()) == [(work, 20)]


def test_a_container_shows_its_inner_window_where_that_is_known():
    desk = Desk().use(("mstsc.exe", "build-box - Remote Desktop Connection"), 40).use(CALL, 20)
    desk.inner.append((NINE + 1200, 2400, {"title": CODE[1]}))
    [day] = cut(desk.export())
    found = [(stretch.work, stretch.contents[0].name) for stretch in day.stretches]
    assert found == [("other", "build-box"), ("coding", "parser.py"), ("meeting", "Zoom Meeting")]


def test_parameters_set_for_a_mode_or_an_app_change_its_segments_alone():
    export = Desk().use(CODE, 60).leave(30).use(CALL, 60).export()
    for rules in ("[mode.deep-focus]\nlongest = 300", "[app.code]\nlongest = 300"):
        [day] = cut(export, rules)
        longest = {s.work: s.length for s in sorted(day.segments, key=lambda s: s.length)}
        assert longest == {"coding": 300, "meeting": 600}


@pytest.mark.parametrize("alpha", [0.1, 0.01, 1])
def test_the_moving_average_is_the_plain_recursion(alpha):
    values, total, weight, expected = np.random.default_rng(0).random(3000), 0, 0, []
    for value in values:
        total, weight = total * (1 - alpha) + value, weight * (1 - alpha) + 1
        expected.append(total / weight)
    assert moving_average(values, alpha) == pytest.approx(expected, rel=1e-4)
