"""What the app offers of the latest entry after a launch."""

import pytest

from tests.ui.test_pattern_views import ago, fits_the_screen
from vestige.api.captures import AddText
from vestige.api.lock import SetLock
from vestige.api.upkeep import SetSetting
from vestige.core.lock import Lock
from vestige.engine import Duty


def counting(app):
    """A list that gains an item for each tap, key or turn of the wheel from now on."""
    gestures, send = [], app.xdotool
    app.xdotool = lambda *words: (gestures.append(words), send(*words))
    return gestures


def speak(stage, words):
    stage.cue("heard", f"1 {words}")
    with stage.open_ready() as app:
        app.tap("Record", "Stop")
        app.sees("WITNESS ASKS", "Add")


@pytest.mark.parametrize("size", ["normal", "largest"])
def test_three_taps_from_a_launch_fix_the_time_and_two_answer_the_question(stage, size):
    speak(stage, "a marker, {crashed: hit a wall}")
    stage.ask(SetSetting("text_size", size))
    [spoken] = stage.entries()
    app = stage.open()
    app.sees("LATEST ENTRY", "Crashed", spoken.follow_up)
    assert not app.find("marker")
    assert not app.find("hit a wall")
    fits_the_screen(app)

    gestures = counting(app)
    app.tap("Change the time", "The day before", "Save")
    app.sees("LATEST ENTRY", "Yesterday")
    assert (len(gestures), stage.entries()[0].moment.date) == (3, ago(1))

    gestures.clear()
    stage.cue("heard", "1 at 0:15")
    app.tap("Answer aloud", "Stop")
    app.sees("Crashed 00:15")
    assert (len(gestures), [entry.follow_up for entry in stage.entries()]) == (2, [None])


def test_a_question_that_quotes_the_entry_waits_behind_a_tap(stage):
    speak(stage, "{commitment @marta: I'll send Marta the deck}")
    app = stage.open()
    app.sees("See its question")
    assert not app.find("send Marta the deck")
    app.tap("See its question")
    app.sees(stage.entries()[0].follow_up, "Answer aloud")


def test_no_locked_deleted_old_or_quiet_entry_is_offered(stage):
    stage.has_entries("old", "{crashed: a marker}")
    stage.ask(SetLock(Lock.PIN, "2468"))
    app = stage.open()
    app.sees("Locked")
    app.tap("Unlock")
    app.press("Escape")
    app.sees("Locked")
    assert not {"LATEST ENTRY", "Crashed"} & set(app.words())
    app.tap("Unlock")
    app.press(*"2468", "Return")
    app.sees("LATEST ENTRY", "Crashed")

    app.tap("History", "a marker", "Delete")
    app.sees("Undo")
    assert "LATEST ENTRY" not in app.probe("held")
    app.tap("Capture")
    app.sees("What just happened?")
    assert not app.find("LATEST ENTRY")
    app.tap("Undo")
    app.sees("LATEST ENTRY")

    stage.ask(AddText("(quiet) a hard day"), duty=Duty.EVERYTHING)
    app.stops_seeing("LATEST ENTRY")
    app.tap("History", "Capture")
    app.sees("What just happened?")
    assert not app.find("LATEST ENTRY")


def test_days_opens_on_the_latest_week_that_has_an_entry(stage):
    stage.ask(AddText("{crashed: hit a wall}", f"{ago(15)}T12:00"), duty=Duty.EVERYTHING)
    app = stage.open()
    app.tap("Patterns", "Days")
    app.sees("Month", f"{ago(15):%a} {ago(15).day}", "Crashed")
