"""The lock and a handset's sheets, for `python3 run screenshots app FOLDER`."""

from tests.ui.stage import Stage
from tools.screenshots.data import Scene


def on_a_phone(stage: Stage) -> Scene:
    """Step through the screens that only a phone shows, yielding a name for each."""
    stage.cue("phone")
    stage.cue("permission", "barred")
    stage.cue("heard", "1 crashed")
    app = stage.open()
    yield from app.steps(
        ("microphone-barred", ["Record"], "Open settings"),
        ("file-or-folder", ["Not now", "History", "Import a diary"], "A folder"),
        ("lock", ["A folder", "Settings", "Lock"], "No lock"),
        ("pin-choose", ["A PIN of its own", *"2468"], "Choose a PIN"),
    )
    app.tap("OK", *"2468", "OK")
    app.sees("Tap to change it")
    stage.uncue("permission")
    app.probe("minimise")
    yield from app.steps(
        ("locked", [], "Locked"),
        ("locked-saved", ["Record", "Stop"], "Unlock to read it"),
        ("pin-wrong", ["Unlock", "1", "OK"], "isn't the PIN"),
    )
    app.tap(*"2468", "OK")
    stage.cue("picked", str(stage.files))
    yield from app.steps(("export-share", ["Settings", "Your data", "Export to a"], "Share it"))
    yield from app.steps(
        ("self-check-running", ["Done", "Back", "Self-check"], "Store"),
        ("self-check", [], "Share the report"),
    )
