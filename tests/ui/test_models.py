from tests.shelf.ggufs import CHAT, write_gguf
from vestige.api.models import ListProfiles


def test_models_are_sized_before_a_download_and_a_wrong_file_changes_nothing(stage):
    (stage.files / "notes.gguf").write_text("not a model")
    app = stage.open_ready()
    app.tap("Settings", "Which models read", "Gemma")
    app.sees("Download Gemma?", "5,582 MB, and")
    app.tap("Not now", "Use a model file", "notes.gguf")
    app.sees("isn't a model that Vestige can load")
    app.tap("Add from a file", "notes.gguf")
    app.sees("not one of Gemma's files")
    app.tap("Remove Compact")
    app.sees("Your entries stay")
    app.tap("Keep it")
    inventory = stage.ask(ListProfiles())
    assert inventory.chosen.name == "compact"
    assert len(list(stage.host.models.glob("*.gguf"))) == 1


def test_a_trial_can_be_stopped_and_a_worse_model_is_used_only_if_asked(stage):
    own = write_gguf(stage.files / "own.gguf", CHAT)
    stage.cue("hold-trial")
    app = stage.open_ready()
    app.tap("Settings", "Which models read", "Use a model file", "own.gguf")
    app.sees("Trying own.gguf", "1 of 36 read")
    app.tap("Stop")
    app.stops_seeing("Trying own.gguf")
    stage.uncue("hold-trial")
    app.tap("Use a model file", "own.gguf")
    app.sees("own.gguf reads worse than Compact", "first 12 of 36", "False alarms")
    assert stage.ask(ListProfiles()).chosen.name == "compact"
    app.tap("Use it anyway")
    app.sees("Add an audio projector")
    assert stage.ask(ListProfiles()).chosen.name == str(own)
