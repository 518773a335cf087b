import pytest

from vestige.core.time_left import TimeLeft


def last_said(*looks):
    pace = TimeLeft()
    return [pace.note(seconds, left) for seconds, left in looks][-1]


@pytest.mark.parametrize(
    ("left", "words"),
    [
        (30, "under a minute left"),
        (70, "about 1 minute left"),
        (720, "about 12 minutes left"),
        (11_000, "about 3 hours left"),
    ],
)
def test_the_time_left_follows_from_the_pace(left, words):
    assert last_said((0, left + 10), (10, left)) == words


def test_nothing_is_said_too_early_or_without_progress():
    assert last_said((0, 900), (1, 890)) is None
    assert last_said((0, 900), (30, 900)) is None


def test_the_pace_starts_afresh_after_a_sleep_or_a_further_import():
    assert last_said((0, 900), (100, 610), (110, 600)) == "about 10 minutes left"
    assert last_said((0, 50), (10, 610), (20, 600)) == "about 10 minutes left"


def test_an_earlier_pace_is_forgotten():
    assert last_said((0, 9000), (50, 700), (100, 650), (150, 600)) == "about 10 minutes left"
