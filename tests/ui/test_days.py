import datetime as dt

import pytest
from pypdf import PdfReader

from tests.twelve_weeks import twelve_weeks
from tests.ui.diaries import import_twelve_weeks
from tests.ui.test_pattern_views import ago, fits_the_screen
from vestige.api.days import Compare, GetMedicines, ListMarks
from vestige.api.upkeep import SetSetting
from vestige.core.days.marks import MarkedDate

LINES = list(twelve_weeks(ago(1)))


@pytest.fixture
def stage(stage):
    import_twelve_weeks(stage)
    stage.ask(SetSetting("text_size", "largest"))
    return stage


def printed(file):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(file).pages).split())


def test_patterns_leads_with_findings_whose_days_lead_to_the_words_for_both_halves(stage):
    crashes = [line for line in LINES if line["label"] == "crashed"]
    morning = next(line for line in LINES if line["at"][:10] == crashes[-1]["at"][:10])
    app = stage.open()
    app.tap("Patterns")
    app.sees("Days", "Promises", f"Crashed {len(crashes)}", "of Elvanse went from 30 to 50 mg")
    assert not {"Counts", "Drift", "Week", "Learned", "Could be chance"} & set(app.words())
    fits_the_screen(app)

    app.tap("Crashed, short sleep")
    app.sees("100%", "0%", f"{len(crashes)} days after under 6 hours' sleep")
    fits_the_screen(app)
    for quote, entry in (
        (morning["facts"][0]["quote"], morning),
        (crashes[-1]["text"], crashes[-1]),
    ):
        app.tap(f"“{quote}”")
        app.sees("Correct", entry["text"])
        app.tap("Back")
    app.sees("THE DAYS")
    app.tap(next(words for words in app.words() if words.endswith("days after more")))
    app.sees("Crashed wasn't mentioned.", "“Slept fine")


def test_a_day_is_opened_from_its_week_and_marked_and_the_medicine_is_chosen(stage):
    last = dt.date.fromisoformat(LINES[-1]["at"][:10])
    monday = last - dt.timedelta(7 + last.weekday())
    first = next(line for line in LINES if line["at"] >= f"{monday}")
    app = stage.open()
    app.tap("Patterns", "Days", "Month")
    app.sees("No time")
    fits_the_screen(app)
    app.tap("Week", "Earlier")
    app.sees(f"Mon {monday.day}")
    fits_the_screen(app)
    app.tap(f"Sleep {first['facts'][0]['hours']:g} h")
    app.sees(f"“{first['facts'][1]['quote']}”")

    app.tap("Mark this date", "Save")
    app.sees("A name is one line")
    app.tap("What changed?")
    app.type("[b]New job")
    app.tap("Save")
    app.sees("MARKED")
    app.tap("Remove [b]New job")
    app.stops_seeing("MARKED")
    app.tap("Undo")
    app.sees("MARKED")
    date = dt.date.fromisoformat(first["at"][:10])
    assert stage.ask(ListMarks()) == [MarkedDate(date, "[b]New job")]

    app.tap("Back", "Back")
    app.sees("[b]New job")
    app.tap("Medicine", "Its name")
    app.type("Melatonin")
    app.press("Return")
    app.sees("Named on 0 days")
    assert stage.ask(GetMedicines()).chosen == "melatonin"


def test_compare_answers_for_a_fact_a_word_and_a_date_with_every_day_drawn(stage):
    app = stage.open()
    app.tap("Patterns", "More", "Compare", "Short sleep", "Exercise")
    found = stage.ask(Compare("crashed", "exercise"))
    app.sees(found.text, "could be chance", f"{found.outside.of} other days with an entry")
    assert f"{found.outside.of} other days with an entry" in app.words()
    fits_the_screen(app)
    app.tap("Crashed", "Nonstop Spiral", "Exercise", "Any word")
    app.type("Tom")
    app.press("Return")
    app.sees(stage.ask(Compare("nonstop-spiral", "tag:tom")).text, "Chance alone would seldom")
    app.tap("tom", "Pick a date", "The day before", "Done")
    app.sees(stage.ask(Compare("nonstop-spiral", around=f"{ago(1)}")).text)


def test_the_page_is_seen_and_saved_in_four_taps_with_only_the_words_that_were_ticked(stage):
    app = stage.open()
    app.tap("Patterns", "Doctor")
    app.sees("none of your words")
    assert not list(stage.files.iterdir())
    app.tap("Save as PDF", "Save in this folder")
    app.sees("Saved")
    [plain] = stage.files.glob("*.pdf")
    assert "Energy crash on" in printed(plain) and "Tom" not in printed(plain)
    plain.unlink()

    app.tap("Done", "Add your own words", "Replaying what I said to Tom")
    app.sees("with the words that you picked")
    fits_the_screen(app)
    app.tap("Read it in larger type")
    app.sees("picked by them")
    app.tap("Save as PDF", "Save in this folder")
    app.sees("Saved")
    [picked] = stage.files.glob("*.pdf")
    assert "said to Tom" in printed(picked) and "marta" not in printed(picked).lower()


def test_on_a_phone_the_saved_page_goes_to_the_share_sheet(stage):
    stage.cue("phone")
    stage.cue("picked", str(stage.files))
    app = stage.open()
    app.tap("Patterns", "Doctor")
    app.sees("none of your words")
    app.tap("Save as PDF", "Share it")
    [page] = stage.files.glob("*.pdf")
    app.until(lambda: stage.told("shared") == str(page), "shared the page")
