"""A few seeded days from the benchmark's simulator, as a guard on its figures."""

from bench.activity import boundary_errors, by_the_clock, cut, f1, learned
from bench.workdays import Habits, Workdays


def test_boundaries_are_found_with_under_half_the_errors_of_fixed_windows():
    lived = Workdays(Habits(), 20, 7)
    ours, theirs = (
        boundary_errors(lived, cut(lived)),
        boundary_errors(lived, cut(lived, by_the_clock)),
    )
    assert f1(ours) >= 0.85
    assert 2 * (ours["missed"] + ours["false"]) <= theirs["missed"] + theirs["false"]


def test_planted_modes_are_recovered_and_a_uniform_day_gives_one():
    modes, index = learned(Workdays(Habits(("coding", "meeting", "messages")), 6, 7))
    assert (len(modes.learned), index >= 0.8) == (3, True)
    assert len(learned(Workdays(Habits(("coding",)), 6, 7))[0].learned) == 1
