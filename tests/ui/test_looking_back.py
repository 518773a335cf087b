import os
import subprocess
import sys

from vestige.api.patterns import ListPatterns
from vestige.api.upkeep import GetSettings


def test_an_entry_is_re_evaluated_corrected_and_edited(stage):
    stage.has_entries("crashed after #standup ~flat")
    app = stage.open()
    app.tap("History", "crashed after", "Correct", "Read again")
    app.sees("Confirmed")
    app.tap("Done")

    stage.cue("instead", "deep-space #standup ~flat")
    app.tap("Read again")
    app.sees("It reads differently", "Crashed", "Deep Space")
    assert stage.entries()[0].reading.label.value == "crashed"
    app.tap("Accept the new reading")
    app.sees("Your energy is gone.")

    app.tap("Busy Stalling", "flat")
    app.press("End")
    app.type(" out")
    app.tap("Save")
    app.sees("A tone is one word")
    app.tap("flat out")
    app.press("End", *["BackSpace"] * 4, "ctrl+Return")
    app.tap("No thanks")
    app.sees("Yours")
    kept = stage.entries()[0].reading
    assert (kept.label.value, kept.label.verdict) == ("busy-stalling", "user")
    assert kept.tone.verdict == "consensus"

    app.tap("crashed after")
    app.type(" twice")
    app.press("Escape")
    app.tap("Keep editing", "Save")
    app.sees("crashed after #standup ~flat twice", "Add")
    app.stops_seeing("Skeptical")
    app.tap("Correct", "Read again", "Done", "Back")
    app.sees("Correct")
    app.stops_seeing("Skeptical")
    app.tap("Reading")
    app.sees("Skeptical", "Behavioral")
    app.press("Escape", "Escape")
    app.sees("What just happened?")


def test_a_pattern_is_skipped_brought_back_by_undo_and_leads_to_its_entries(stage):
    stage.has_entries("crashed at the desk", "crashed on the bus", "crashed in the shop")
    app = stage.open()
    app.tap("Patterns")
    app.sees("No finding yet")
    app.tap("Crashed 3", "Skip")
    app.sees("Restart", "Skipped for 7 days")
    assert not stage.ask(ListPatterns())
    app.tap("Undo")
    app.stops_seeing("Restart")
    app.tap("Drop")
    app.sees("Dropped: Crashed", "Restart")
    app.press("ctrl+z")
    app.stops_seeing("Restart")
    app.tap("Drop")
    app.sees("Restart")
    app.tap("Back", "More")
    app.sees("Look back")
    app.until(lambda: "Dropped" in app.words(), "saw the shelf")
    app.tap("Dropped", "Restart")
    app.stops_seeing("Restart")
    app.tap("Back", "Crashed 3", "on the bus")
    app.sees("Correct", "crashed on the bus")


def test_history_scrolls_by_finger_filters_and_retries_a_failed_entry(stage):
    stage.has_entries("crashed first", *(f"note {n} #errand" for n in range(10)))
    stage.cue("broken")
    app = stage.open()
    app.write("deep-space, unread")
    app.tap("History")
    app.sees("1 failed")
    stage.uncue("broken")
    app.tap("deep-space, unread", "Try again")
    app.sees("Deep Space")
    app.tap("Back")
    app.sees("note 9")
    assert not app.find("crashed first")
    app.drag(680, 100)
    app.drag(680, 100)
    app.sees("crashed first", "History")

    app.tap("Filter", "Crashed", "Show")
    app.sees("crashed first")
    app.stops_seeing("#errand")
    app.tap("Filter", "16 Nov")
    app.type("soon")
    app.tap("Show")
    app.sees("isn't a date")
    app.tap("Last 7 days", "Show", "Clear the filters")
    app.sees("note 9")


def test_large_text_keeps_targets_whole_and_fields_clear_of_the_soft_keyboard(stage):
    stage.has_entries("crashed 会议 🫠 [u]é #standup")
    stage.cue("phone")
    app = stage.open()
    app.tap("Settings", "From: an hour earlier")
    app.sees("23:00")
    normal = app.find("Witness")["size"][1]
    app.tap("Largest")
    app.until(lambda: (app.find("Witness") or {"size": [0, 0]})["size"][1] > normal, "grew")
    assert stage.ask(GetSettings()).text_size == "largest"

    for way, arrival in (("Settings", "Largest"), ("History", "会议"), ("会议", "Correct")):
        app.tap(way)
        app.sees(arrival)
        taps = [thing for thing in app.probe("look") if thing["kind"] == "tap"]
        assert min(side for tap in taps for side in tap["size"]) >= 48
        assert max(tap["x"] + tap["size"][0] / 2 for tap in taps) <= 391

    app.tap("Correct", "One word")
    stage.cue("keyboard", "300")
    app.until(lambda: app.find("One word")["y"] < 780 - 300, "cleared the keyboard")


def test_the_open_app_follows_what_the_command_line_edits_and_deletes(stage):
    stage.has_entries("crashed near the otters", "tea and toast")
    ids = {entry.text: entry.id for entry in stage.entries()}
    app = stage.open()
    app.tap("History")
    app.sees("near the otters", "tea and toast")

    def run(*words):
        environment = os.environ | {"VESTIGE_HOME": str(stage.host.home)}
        subprocess.run([sys.executable, "-m", "vestige", *words], env=environment, check=True)

    app.tap("near the otters", "near the otters")  # its page, then its editor
    app.sees("Save")
    run("delete", ids["crashed near the otters"], "--yes")
    app.stops_seeing("Save")
    app.tap("Back")
    app.stops_seeing("otters")
    run("edit", ids["tea and toast"], "--label", "deep-space")
    app.sees("Deep Space")
