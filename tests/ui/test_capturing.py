import os
import signal
import sqlite3
from contextlib import closing

import pytest

from tests.ui.driver import has_ended
from vestige.api.drafts import GetDraft
from vestige.api.upkeep import GetSettings
from vestige.api.waiting import GetQueue

pytestmark = pytest.mark.arrangements("child", "service")


def test_the_first_run_sets_the_persona_and_retries_a_download_and_then_never_returns(stage):
    files, stage.hub.files = stage.hub.files, {}
    app = stage.open(welcomed=False)
    app.sees("Only on this device")
    app.tap("Continue", "Hardass", "Continue", "Download")
    app.sees("The download stopped", "404")
    assert not app.find("`")
    stage.hub.files = files
    app.tap("Try again")
    app.sees("The models are ready")
    app.tap("Start capturing")
    app.sees("What just happened?", "Hardass")
    settings = stage.ask(GetSettings())
    assert (settings.persona, settings.welcomed) == ("hardass", True)


def test_a_take_is_transcribed_goes_on_past_the_cap_and_can_be_cancelled(stage):
    app = stage.open_ready()
    app.tap("Record")
    app.sees("No microphone was found")

    stage.cue("heard", "30 crashed after #standup")
    app.tap("Witness", "Editor", "Record")
    app.sees("That's 30 seconds", "crashed after #standup", "EDITOR ASKS")
    stage.cue("heard", "1 and then lunch")
    app.tap("Go on")
    app.sees("seconds left")
    app.press("space")
    app.sees("crashed after #standup and then lunch", "Crashed", "Witness")

    app.press("space")
    app.sees("seconds left")
    app.tap("Cancel")
    app.sees("Record")
    assert [entry.persona for entry in stage.entries()] == ["editor"]

    stage.cue("heard", "1")
    app.tap("Record", "Stop")
    app.sees("Nothing heard")
    app.tap("Try anyway")
    app.sees("a faint word")
    assert not stage.ask(GetQueue()).recordings


def test_lenses_finish_one_by_one_while_the_next_entry_is_typed(stage):
    stage.cue("hold-inferential")
    stage.cue("hold-skeptical")
    app = stage.open_ready()
    app.write("deep-space on the [b]map[/b] 123")
    app.sees("1 OF 3", "deep-space on the [b]map[/b] 123")
    stage.uncue("hold-inferential")
    app.sees("2 OF 3")
    app.press("t")
    app.type("crashed, a private marker")
    app.press("ctrl+Return")
    app.sees("Waiting")
    stage.uncue("hold-skeptical")
    app.sees("Crashed", "Add")
    app.sees(stage.entries()[0].observations[0].text)
    assert not app.find("OBSERVED")  # an acknowledgment observes nothing
    assert stage.entries()[0].text == "crashed, a private marker"

    app.probe("minimise")
    app.sees("What just happened?")
    assert not app.find("marker")
    assert "marker" not in app.log.read_text()


def test_a_draft_outlives_the_app_and_the_app_outlives_its_engine(stage):
    app = stage.open()
    app.tap("Type")
    app.type("half a thought")
    app.until(lambda: stage.ask(GetDraft()) == "half a thought", "kept the draft")
    engine = app.engine_pid
    app.kill()
    app.until(lambda: has_ended(engine), "ended its engine")

    app = stage.open()
    app.tap("Your draft")
    app.sees("half a thought")
    os.kill(engine := app.engine_pid, signal.SIGKILL)
    app.until(lambda: app.engine_pid not in (engine, None), "restarted its engine")
    app.type(", finished")
    app.tap("Save")
    app.sees("Details")
    assert [entry.text for entry in stage.entries()] == ["half a thought, finished"]
    assert stage.ask(GetDraft()) == ""


def test_words_typed_during_a_save_stay_as_the_next_draft(stage):
    app = stage.open()
    app.tap("Type")
    app.type("first")
    app.until(lambda: stage.ask(GetDraft()) == "first", "kept the draft")
    with closing(sqlite3.connect(stage.host.home / "vestige.db")) as holding_up_the_save:
        holding_up_the_save.execute("BEGIN IMMEDIATE")
        app.tap("Save")
        app.type(" second")
        app.sees("first second")
    app.sees("still a draft")
    app.until(lambda: stage.ask(GetDraft()) == "second", "kept the later words")
    assert [entry.text for entry in stage.entries()] == ["first"]


def test_a_plea_for_help_gets_the_safety_message_first_and_no_persona_line(stage):
    stage.cue("heard", "1 (urgent) crashed. " + "And more words. " * 60)
    app = stage.open()
    app.tap("Record", "Stop")
    app.sees("emergency services")
    assert not app.find("emergency services")["beyond"]
    assert not app.find("ASKS")
    assert "Saved." not in app.words()


def test_a_store_that_cannot_be_opened_is_explained_and_can_be_tried_again(stage):
    stage.host.home.write_text("a file where the folder should be")
    app = stage.open(welcomed=False)
    app.sees("Vestige can't run", str(stage.host.home))
    stage.host.home.unlink()
    app.tap("Try again")
    app.sees("Only on this device")


def test_a_take_with_a_gap_says_so_and_a_listed_word_is_spelt_as_listed(stage):
    app = stage.open_ready()
    app.tap("Settings", "Words for speech", "A name or medicine")
    app.type("Siobhan, Vyvanse")
    app.press("Return")
    app.sees("ADDED BY YOU", "Siobhan")
    app.tap("Remove Vyvanse")
    app.stops_seeing("Vyvanse")
    app.tap("Back", "Capture")
    stage.cue("heard", "1 rang siobhan (mumble at noon)")
    app.tap("Record", "Stop")
    app.sees("rang Siobhan", "Some words are missing", "Delete audio")
    app.tap("Try anyway")
    app.sees("rang Siobhan at noon")
    app.stops_seeing("Some words are missing")
