"""Search, import, export, delete and erase, for `python3 run screenshots app FOLDER`."""

import shutil
from collections.abc import Iterator

from tests.ui.diaries import write_diary
from tests.ui.driver import App
from tests.ui.stage import Stage
from vestige.demo import CLIP

Scene = Iterator[tuple[str, App]]

DIARY = [
    "crashed on the sofa at six, and dinner was a bowl of cereal",
    "crashed again. Nothing left in the tank",
    "Cleaned the oven, sorted the spice rack by colour and answered every old email. All of that "
    "is busy-stalling, since the tax return is still in its envelope on the kitchen table, where "
    "it has been since the first of the month.",
    "Found the receipts for the taxes in a coat pocket",
    "busy-stalling: rewrote the to-do list three times",
    "Tea at the café with #ana 🧠",
]
BROKEN = [*['{"text": "", "at": "2026-01-05"}'] * 5, "{", '{"text": "Tea", "at": "someday"}']


def bringing_in(stage: Stage) -> Scene:
    """Step through import, search, export and deletion, yielding a name for each screen."""
    for folder in ("Documents", "Downloads", "Sync"):
        (stage.files / folder).mkdir()
    downloads = stage.files / "Downloads"
    write_diary(downloads / "diary.jsonl", *DIARY, broken=BROKEN)
    write_diary(downloads / "years and years of notes from the old phone.jsonl", *["Tea"] * 1200)
    (downloads / "shopping.txt").write_text("milk")
    (downloads / "旅行").mkdir()
    app = stage.open(welcomed=False)
    yield from app.steps(("welcome-offer", ["Continue", "Continue"], "Import a diary"))
    app.tap("Download")
    stage.cue("hold-skeptical")
    yield from app.steps(
        ("history-offer", ["Start capturing", "History"], "Import a diary"),
        ("data-empty", ["Settings", "Your data"], "nothing to export"),
        ("picker-empty", ["Choose a file", "Documents"], "This folder is empty"),
        ("picker", ["Downloads"], "shopping.txt"),
        ("import-failed", ["shopping.txt"], "didn't go through"),
        ("import-report", ["Choose another", "diary.jsonl"], "in the background"),
        ("import-undo", ["Undo the import"], "Undo this import?"),
        ("data-reading", ["Keep it", "Done"], "Last import"),
    )
    stage.cue("hold-import")
    yield from app.steps(
        ("importing", ["Choose a file", "years and"], "500 of"),
        ("import-stop", ["Stop"], "Stop the import?"),
    )
    app.tap("Stop", "Undo", "Undo it")
    app.sees("Import undone")
    stage.uncue("hold-skeptical", "hold-import")
    app.stops_seeing("in the background")
    yield from _finding(stage, app)
    yield from _taking_out(stage, app)
    app.kill()


def without_models(stage: Stage) -> Scene:
    """Step through import and search with no models, yielding a name for each screen."""
    write_diary(stage.files / "diary.jsonl", *DIARY)
    shutil.copy(CLIP, stage.files)
    stage.cue("no-models")
    app = stage.open()
    yield from app.steps(
        ("import-no-models", ["History", "Import a diary", "diary.jsonl"], "aren't here yet")
    )
    app.tap("Done", "Search")
    app.type("crashed")
    yield from app.steps(("search-words-only", [], "only by words"))
    app.tap("Back", "Settings", "Your data")
    yield from app.steps(("import-memo", ["Choose a file", CLIP.name], "to transcribe"))
    app.tap("Done", "Choose a file", str(stage.files))
    app.press("End")
    app.type("/gone")
    app.press("Return")
    yield from app.steps(("picker-unreadable", [], "Can't open"))
    app.kill()


def _finding(stage: Stage, app: App) -> Scene:
    yield from app.steps(("search", ["Back", "History", "Search"], "Find an entry"))
    for name, query, arrival in (
        ("search-words", "tax", "with these words"),
        ("search-related", "busy-stalling list", "RELATED"),
        ("search-nothing", "zebra", "Nothing found"),
    ):
        app.tap("Clear the search")
        app.type(query)
        yield from app.steps((name, [], arrival))
    stage.cue("hold-literal")
    app.type("s")
    yield from app.steps(("searching", [], "Searching"))
    stage.uncue("hold-literal")
    yield from app.steps(
        ("search-filtered", ["Filter", "Crashed", "Show"], "Clear the filters"),
        ("entry-to-delete", ["Back", "Tea at"], "Correct"),
        ("entry-gone", ["ana", "Tea at", "Delete", "Back"], "This entry is gone"),
        ("deleted", ["Back"], "Entry deleted"),
        ("settings-data", ["Settings"], "Your data"),
        ("import-again", ["Your data", "Choose a file", "diary.jsonl"], "Bring back"),
    )


def _taking_out(stage: Stage, app: App) -> Scene:
    yield from app.steps(
        ("picker-folder", ["Done", "Export to a folder"], "Export to this folder"),
        ("exported", ["Export to this folder"], "Exported"),
    )
    (stage.files / "Sync" / "vestige-kept-0ld0ne.zip").touch()
    app.tap("Done", "Choose a folder", "Sync", "Keep it in this folder")
    app.reach("Import it")
    yield "kept", app
    shutil.rmtree(stage.files / "Sync")
    app.tap("Back", "Your data")
    app.reach("Turn off")
    yield "kept-trouble", app
    yield from app.steps(("erase", ["Erase everything"], "WHAT GOES"))
    app.tap("Erase everything")
    app.type("erase")
    yield "erase-armed", app
    yield from app.steps(("erased", ["Erase everything"], "Erased"))
