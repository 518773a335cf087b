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
