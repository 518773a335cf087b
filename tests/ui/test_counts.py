from tests.ui.test_pattern_views import bring_in, fits_the_screen
from vestige.api.upkeep import SetSetting


def test_each_count_leads_to_its_entries_at_the_largest_text(stage):
    bring_in(stage)
    stage.ask(SetSetting("text_size", "largest"))
    app = stage.open()
    app.tap("Patterns", "More", "Counts")
    app.sees("Crashed · standup", "A bar is a week")
    app.tap("Trouble", "Growing first")
    app.sees("Crashed · no tag", "An arrow")
    fits_the_screen(app)
    app.tap("Crashed · standup")
    app.sees("8 entries", "[b]Standup 0 left me drained.")
    app.tap("Back", "Phrases")
    app.sees("I'll ring ___ ___")
    app.tap("Sequences", "In this order on 18 days")
    app.sees("36 entries")


def test_a_review_takes_one_tap_an_entry_and_each_can_be_undone(stage):
    def reviewed():
        return [(e.reading.label.value, e.annotations.get("review")) for e in stage.entries()]

    stage.has_entries("No, I meant the map.", "Correction: the bins.", "Sorry, I meant Tuesday.")
    app = stage.open()
    app.tap("Patterns", "More", "Review")
    app.sees("3 to go", "Sorry, I meant Tuesday.")
    fits_the_screen(app)
    for tap, then in (
        ("Right as it is", "2 to go"),
        ("Later", "1 to go"),
        ("Crashed", "No thanks"),
    ):
        app.tap(tap)
        app.sees(then)
    app.tap("No thanks")  # the first correction offers learning
    app.sees("Nothing to review", "You left 1 entry")
    assert reviewed() == [("brain-dump", "right"), ("brain-dump", None), ("crashed", "wrong")]
    for left in (1, 2, 3):
        app.tap("Undo")
        app.sees(f"{left} to go")
    assert reviewed() == [("brain-dump", None)] * 3
