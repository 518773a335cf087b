"""The app when its store can't be written, or is damaged."""

import resource
from pathlib import Path

import pytest

from tests.faults.diary import root_page, zero_pages
from vestige.api.upkeep import SetSetting


def test_an_entry_that_the_disk_refuses_stays_on_screen_until_there_is_room(stage):
    app = stage.open()
    app.tap("Type")
    any_size = resource.prlimit(app.engine_pid, resource.RLIMIT_FSIZE)
    resource.prlimit(app.engine_pid, resource.RLIMIT_FSIZE, (0, any_size[1]))
    app.type("worth keeping")
    app.tap("Save")
    app.sees("Can't use the store", "worth keeping")
    assert stage.entries() == []
    resource.prlimit(app.engine_pid, resource.RLIMIT_FSIZE, any_size)
    app.tap("Save")
    app.until(lambda: [entry.text for entry in stage.entries()] == ["worth keeping"], "saved it")
    assert not app.find("Can't use the store")


def test_damage_that_is_met_in_use_stops_the_app_and_one_tap_recovers(stage):
    stage.has_entries("tea", "toast")
    stage.ask(SetSetting("welcomed", "true"))
    zero_pages(stage.host.home, root_page(stage.host.home, "entries"), rot=True)
    app = stage.open(welcomed=False)
    app.sees("The diary's file is damaged", "lost or overwritten")
    app.tap("Recover")
    app.sees("with 2 entries", "No entry is missing")
    app.tap("Continue", "History")
    app.sees("tea", "toast")


@pytest.mark.arrangements("child")
def test_the_self_check_runs_when_the_engine_cannot_and_its_report_is_shared(stage):
    stage.host.home.write_text("a file, where the data folder should be")
    stage.cue("phone")
    app = stage.open(welcomed=False)
    app.tap("Run a self-check")
    app.sees("saved a sample entry", "No check failed", "aren't downloaded yet")
    app.tap("Share the report")
    shared = app.until(lambda: stage.told("shared"), "shared the report")
    assert "✓ whisper.cpp" in Path(shared).read_text()
    app.press("Escape")
    app.sees("Try again")
