import datetime as dt
import json
import os
import signal

from vestige.api.captures import AddText
from vestige.api.exchange import Import
from vestige.api.patterns import GetRoast, ListPatterns
from vestige.api.upkeep import SetSetting
from vestige.core.entries import Persona
from vestige.device.host import local_now

PEOPLE = ["ana", "ben", "cem", "dee", "eli", "fay", "gus", "hal", "ida", "jo", "kit", "lev"]


def ago(days):
    return local_now().date() - dt.timedelta(days)


def bring_in(stage, ended=1):
    """Crashed on 8 of 9 standup days, and on 1 of the 13 others. Promises fill the list."""

    def entry(day, hour, text, label="brain-dump", **fields):
        return {"text": text, "at": f"{ago(ended + day)}T{hour:02}:00", "label": label, **fields}

    entries = [
        entry(3 * n, 14, f"[b]Standup {n} left me {word}.", "crashed", tags=["standup"])
        | {"state_tags": [word]}
        for n, word in enumerate(["drained", "wiped"] * 4)
    ]
    entries.append(entry(25, 10, "Standup was short.", tags=["standup"]))
    entries.append(entry(26, 19, "Out of nowhere.", "crashed"))
    entries += [entry(n, 11, f"Bought {n} lemons.") for n in (1, 2)]
    for n, name in enumerate(PEOPLE * 3):
        promise = {"quote": f"I'll ring {name}", "topic": name}
        day, hour = n // 2, 20 if n % 2 else 8
        entries.append(entry(day, hour, f"I'll ring {name}, {n}.", commitment=promise))
    (path := stage.folder / "diary.jsonl").write_text("\n".join(map(json.dumps, entries)))
    stage.ask(Import(str(path)))


def state_of(stage, title):
    found = stage.ask(ListPatterns(everything=True))
    return next(each.pattern.life.state for each in found if each.pattern.title == title)


def fits_the_screen(app):
    things = app.probe("look")
    assert min(side for thing in things if thing["kind"] == "tap" for side in thing["size"]) >= 48
    assert max(thing["x"] + thing["size"][0] / 2 for thing in things) <= 391


def test_a_link_shows_both_rates_and_what_restates_it_or_is_behind_more_can_be_acted_on(stage):
    bring_in(stage)
    app = stage.open()
    app.tap("Patterns")
    app.sees("89%", "8 of 9", "that mention Standup", "8%", "1 of 13")
    app.stops_seeing("waiting to be read")  # until then, no promise can lead the list
    everything = [each.pattern for each in stage.ask(ListPatterns(everything=True))]
    crowded_out = next(pattern.title for pattern in everything if pattern.crowded_out)
    app.stops_seeing(crowded_out)

    app.tap("Crashed on Standup days")
    app.sees("ON MUCH THE SAME ENTRIES", "doesn't say what caused what")
    assert app.find("89%")["y"] == app.find("8%")["y"]
    app.tap("Words like drained")
    app.sees("MUCH THE SAME AS", "wiped")
    app.tap("Drop")
    app.sees("Restart")
    assert state_of(stage, "Words like drained") == "dropped"
    app.press("ctrl+z")
    app.stops_seeing("Restart")

    app.tap("Back", "Back", "More", "Also recurring", crowded_out)
    app.sees("IN YOUR WORDS")
    app.tap("Skip")
    app.sees("Restart")
    assert state_of(stage, crowded_out) == "skipped"


def test_the_map_the_drift_and_the_roast_lead_to_their_entries_at_the_largest_text(stage):
    bring_in(stage)
    stage.ask(SetSetting("text_size", "largest"))
    app = stage.open()
    app.tap("Patterns", "More", "Week")
    app.sees("48 entries · ")
    app.tap("Crashed")
    app.sees("9 entries · ", "Other entries")
    fits_the_screen(app)
    app.tap(f"{ago(1):%A}s: 2 entries")  # the newest standup, and the one three weeks before
    app.sees("[b]Standup 0", "[b]Standup 7")

    app.tap("Back", "Back", "Drift")
    app.sees("Words like drained", "wiped", "8 entries")
    fits_the_screen(app)

    roast = stage.ask(GetRoast(Persona.EDITOR, turn=1))
    line = next(line for line in roast.lines if len(line.entries) > 1)
    newest = next(entry for entry in stage.entries() if entry.id == line.entries[-1])
    app.tap("Back", "Roast", "Editor", "Go again")
    app.sees(*(line.text for line in roast.lines))
    fits_the_screen(app)
    app.tap(line.text)
    app.stops_seeing("Go again")
    app.tap(newest.text)
    app.tap("Delete")
    app.sees("have changed, or gone")
    assert not app.find(line.text) and not app.find(newest.text)


def test_an_old_diary_is_offered_and_looked_back_on_dated_and_read_only(stage):
    bring_in(stage, ended=400)
    stage.cue("hold-literal")
    stage.ask(AddText("Not read yet."))
    app = stage.open()
    app.tap("Patterns")
    app.sees("hold 48 entries", "1 entry waiting to be read")
    stage.uncue("hold-literal")
    app.stops_seeing("waiting to be read")

    dated = f"As of {ago(400).day} {ago(400):%b %Y}"
    app.tap("Look back to then")
    for way, arrival in (([], "8 of 9"), (["Crashed on Standup days"], "THE DAYS")):
        app.tap(*way)
        app.sees(arrival, dated, "Read-only")
        assert not {"Skip", "Drop", "Today"} & set(app.words())
    app.tap("Back", "More", "Roast")
    app.sees("Go again", dated)

    app.tap("Back", "Look back", "16 Nov")
    app.type("soon")
    app.press("Return")
    app.sees("Write the day as")
    app.tap("soon")
    app.press("End", *["BackSpace"] * 4)
    app.type(f"{ago(410)}")
    app.tap("Show")
    app.sees(f"As of {ago(410).day} {ago(410):%b %Y}", "Crashed 5")
    app.press("Escape")
    app.sees("An earlier stretch has more")
    assert not stage.ask(ListPatterns(everything=True))


def test_cards_from_before_a_change_arent_shown_while_the_list_is_counted_again(stage):
    bring_in(stage)
    app = stage.open()
    app.tap("Patterns")
    app.sees("8 of 9")
    app.tap("Capture")
    app.write("crashed again")
    app.sees("Details")
    os.kill(engine := app.engine_pid, signal.SIGSTOP)
    try:
        app.tap("Patterns")
        app.sees("One moment")
        assert not app.find("8 of 9")
    finally:
        os.kill(engine, signal.SIGCONT)
    app.sees("8 of 9")
