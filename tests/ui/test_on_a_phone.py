"""The lock, the service, and the app's side of a handset."""

import json
import os
import signal

import pytest

from tests.ui.driver import has_ended
from vestige.api.drafts import KeepDraft
from vestige.api.lock import GetLock, SetLock
from vestige.api.waiting import GetQueue
from vestige.core.lock import Lock


def test_a_pin_hides_every_word_but_not_the_microphone(stage):
    stage.has_entries("crashed, an old marker")
    stage.ask(KeepDraft("a draft's marker"))
    stage.cue("heard", "1 crashed, a new marker")
    app = stage.open()
    app.tap("Settings", "Lock", "A PIN of its own")
    app.press(*"2468", "Return", *"2469", "Return")
    app.sees("The two PINs differ")
    app.press(*"2468", "Return", *"2468", "Return")
    app.sees("Tap to change it")
    app.press("Escape", "2")
    app.tap("old marker", "Delete")
    app.sees("Undo")

    app.probe("minimise")
    app.sees("Locked")
    app.press("ctrl+z", "2", "t", "Escape")
    app.tap("Record", "Stop")
    app.until(lambda: stage.ask(GetQueue()).done == 1, "read the take, and that alone")
    app.sees("Unlock to read it")
    assert not {"marker", "Crashed", "Undo", "draft", "History"} & {*" ".join(app.words()).split()}
    app.tap("Unlock", "1", "OK")
    app.sees("That isn't the PIN")
    app.press(*"24689", "BackSpace", "Return")
    app.sees("crashed, a new marker", "Your draft")

    app.kill()
    stage.open().sees("Locked")
    stage.open("--remove-lock").sees("What just happened?")
    assert stage.ask(GetLock()) is Lock.OFF


def test_the_shortcut_records_behind_the_phones_own_lock(stage):
    stage.ask(SetLock(Lock.PHONE))
    stage.cue("heard", "1 (urgent) a private marker")
    for cue in ("phone", "shortcut"):
        stage.cue(cue)
    app = stage.open()
    app.tap("Stop")
    app.sees("emergency services")
    app.tap("Unlock")
    app.until((stage.folder / "opened").exists, "asked the phone")
    app.sees("Locked")
    assert not app.find("marker")
    stage.cue("finger")
    app.tap("Unlock")
    app.sees("marker")

    app.tap("Record")
    app.sees("seconds left")
    assert not app.probe("may_sleep")
    app.probe("minimise")
    app.probe("restore")
    app.until(lambda: len(stage.entries()) == 2, "ended the take that the lock hid")
    app.until(lambda: app.probe("may_sleep"), "let the screen go off")
    app.tap("Unlock", "Settings", "Lock", "No lock")
    stage.cue("no-lock")
    app.tap("The phone's own")
    app.sees("has no screen lock")
    assert stage.ask(GetLock()) is Lock.OFF


def test_a_refused_microphone_and_the_systems_picker(stage):
    stage.cue("phone")
    stage.cue("permission", "refused")
    app = stage.open()
    app.tap("Record")
    app.sees("isn't allowed to use the microphone")
    stage.cue("permission", "barred")
    app.tap("Record", "Open settings")
    app.stops_seeing("Open settings")
    assert (stage.folder / "opened").read_text() == "settings"

    diary = stage.files / "diary.jsonl"
    diary.write_text(json.dumps({"text": "crashed", "at": "2025-01-02T12:00"}))
    stage.cue("picked", str(diary))
    app.tap("Settings", "Your data", "Choose a file")
    app.sees("What do you want to import?")
    app.press("Escape")
    app.tap("Choose a file", "A file or a zip")
    app.sees("1 entry")
    assert (stage.folder / "opened").read_text() == "files"


def test_an_export_goes_to_the_share_sheet(stage):
    stage.has_entries("crashed")
    stage.cue("phone")
    stage.cue("picked", str(stage.files))
    app = stage.open()
    app.tap("Settings", "Your data", "Export to a folder", "Share it")
    [export] = stage.files.glob("*.zip")
    app.until(lambda: stage.told("shared") == str(export), "shared the export")


def test_the_keyboard_is_reset_by_whatever_moves_the_cursor_except_typing(stage):
    def resets():
        app.probe("turn")
        app.probe("turn")
        return stage.told("resets").split()

    stage.cue("phone")
    app = stage.open()
    app.tap("Type")
    app.type(words := "Enough words to wrap onto a second line, and then to go on to teh")
    app.press("BackSpace", "BackSpace", "h", "e")
    app.sees(words.replace("teh", "the"))
    assert resets() == ["page"]
    for count, key in enumerate(["Left", "Return", "ctrl+a"], 2):
        app.press(key)
        assert len(resets()) == count
    app.type("over it")
    app.sees("over it")
    assert len(resets()) == 4
    app.xdotool("mousemove", 30, 95, "click", 1)
    assert len(resets()) > 4
    app.press("Escape", "2")
    app.tap("Search")
    app.until(lambda: resets()[-1] == "line", "gave a one-line field its Done key")


@pytest.mark.arrangements("service")
def test_reading_resumes_after_a_kill_and_goes_on_without_the_app(stage):
    stage.cue("hold-literal")
    app = stage.open_ready()
    app.write("crashed")
    app.sees("2 OF 3")
    os.kill(killed := app.engine_pid, signal.SIGKILL)
    app.until(lambda: app.engine_pid not in (killed, None), "started its service again")
    app.write("deep-space")
    app.kill()
    stage.uncue("hold-literal")
    app.until(lambda: has_ended(app.last_engine), "ended its service")
    assert stage.ask(GetQueue()).done == 2
