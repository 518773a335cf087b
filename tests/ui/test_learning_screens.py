from vestige.api.entries import Edit
from vestige.core.lessons import PhraseRule
from vestige.core.reading.corrections import Correction
from vestige.core.reading.readings import Label
from vestige.features.learning.api import GetLearned


def test_a_correction_leads_to_a_rule_whose_suggestion_takes_one_tap(stage):
    stage.has_entries(
        "Old soup brain, busy-stalling",
        "[b]Total soup brain",
        "Soup brain at ten",
        "Soup brain, too",
    )
    for entry in stage.entries()[1:3]:
        stage.ask(Edit(entry.id, correction=Correction("crashed")))
    app = stage.open()
    app.tap("History", "Soup brain, too", "Correct", "Crashed", "Save", "Turn on", "See it")
    app.sees("from 3 days as Crashed", "[b]Total soup brain")
    app.tap("Evidence and score")
    app.sees("3 for, 0 against")
    app.tap("Edit", "Deep Space", "Keep")
    app.sees("Kept, in your wording", "Forget")
    [kept] = stage.ask(GetLearned()).proposals
    assert kept.rule.lesson == PhraseRule("soup brain", Label.DEEP_SPACE)

    app.tap("Apply to old entries")
    app.sees("Apply it to old entries?")
    app.tap("Apply")
    app.sees("Applied to 1 entry.")
    app.press("Escape", "Escape", "Escape")
    app.tap("Old soup brain")
    app.sees("Your rule suggests Deep Space", "READ WITH YOUR RULE")
    app.tap("Apply")
    app.stops_seeing("Your rule suggests")
    assert stage.entries()[-1].reading.label.value is Label.DEEP_SPACE
