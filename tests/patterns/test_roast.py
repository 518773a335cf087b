"""Every line of a Roast, against the entries that it leads to."""

import datetime as dt
import json
import re
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace

from vestige.core.entries import Entry, Origin, Persona
from vestige.core.moments import Moment
from vestige.core.patterns.detection import DetectionInput, detect
from vestige.core.patterns.window import EntrySummary
from vestige.core.reading.readings import Care, Field, Flag, FlagKind, Label, Reading, Tag, Verdict
from vestige.core.settings import SmallHours
from vestige.core.voice.frames import LineTemplate
from vestige.core.voice.guard import LineEvidence, breaches
from vestige.core.voice.roast.lines import roast
from vestige.core.voice.roast.month import Month
from vestige.core.words import kebab
from vestige.wording import lookup

NOW = dt.datetime(2027, 3, 20, 23, tzinfo=dt.UTC)
DATA = Path(__file__).parents[2] / "training" / "data"
QUOTED = {"word", "a", "b", "c"}
FACTS = {"entries": "4 entries", "days": "3 days", "words": "9 words", "commas": "12"}
FACTS |= {"inside": "5 of 6 entries", "outside": "2 of the 31", "hits": "5", "of": "6"}
FACTS |= {"first": "1 Mar", "last": "8 Mar"}
FACTS |= dict.fromkeys(("label", "after", "tag", "topic", "weekday", "block", "where"), "kettle")


def entry(number, text, label="brain-dump", tags=(), hour=12, quiet=False, **more):
    sure = Verdict.CONSENSUS
    reading = Reading(
        label=Field(Label(label), sure),
        tags=Field(tuple(Tag(kebab(tag), sure) for tag in tags), sure),
        care=Field(Care.QUIET if quiet else Care.LIGHT, sure),
        **more,
    )
    moment = Moment.of(NOW.replace(hour=hour, minute=number) - dt.timedelta(number % 29))
    return Entry(f"e{number}", text, moment, Origin.TYPED, Persona.WITNESS, reading=reading)


def written_month(writer, seed):
    random = Random(seed)
    rows = random.sample((DATA / f"{writer}.jsonl").read_text().splitlines(), 45)
    for number, row in enumerate(map(json.loads, rows)):
        halves = row.get("contradiction")
        flags = (Flag(FlagKind.CONTRADICTION, tuple(halves)),) if halves else ()
        fields = row["text"], row["label"], row.get("tags", ()), random.randrange(24)
        yield entry(number, *fields, row.get("quiet", False), cue=row.get("cue"), flags=flags)


def roasts(entries, turns=range(4)):
    traces = [EntrySummary(each.id, each.moment, each.reading, text=each.text) for each in entries]
    patterns = detect(DetectionInput(traces, [], NOW, SmallHours()), [])
    for turn in turns:
        for persona in Persona:
            yield roast(Month(entries, patterns, NOW.date(), SmallHours(), turn), persona)


def all_said(entries):
    return "\n".join(line.text for given in roasts(entries, range(8)) for line in given.lines)


def filler(count=10):
    return [entry(40 + n, f"Posted parcel number {n}.") for n in range(count)]


@pytest.mark.parametrize("pool", lookup("roast.frames"))
def test_every_frame_passes_the_guard_and_quotes_only_in_quotation_marks(pool):
    words = "I ALWAYS feel 7 things"
    evidence = LineEvidence((words,), tuple(FACTS.values()))
    for persona in Persona:
        for text in lookup("roast.frames")[pool][persona]:
            line = LineTemplate.parse(text).fill(FACTS | dict.fromkeys(QUOTED, words))
            assert list(breaches(line, evidence)) == [], line


@pytest.mark.parametrize("writer", ["home", "texting", "care", "dictated"])
@pytest.mark.parametrize("seed", range(2))
def test_each_count_date_time_and_quote_is_true_of_the_lines_entries(writer, seed):
    entries = {each.id: each for each in written_month(writer, seed)}
    for given in roasts(list(entries.values())):
        assert 3 <= len(given.lines) <= 5
        for line in given.lines:
            behind = [entries[entry_id] for entry_id in line.entries]
            assert behind and not any(each.reading.quiet for each in behind)
            for quote in re.findall("“(.+?)”", line.text):
                assert " " not in quote and any(quote in each.text for each in behind), line
            own = re.sub("“.+?”", "", line.text)
            days = {each.moment.date for each in behind}
            assert set(re.findall(r"(?<!of )\b(\d+) entries", own)) <= {f"{len(behind)}"}
            assert set(re.findall(r"one of (\d+) entries", own.lower())) <= {f"{len(behind)}"}
            assert set(re.findall(r"(\d+) days", own)) <= {f"{len(days)}"}
            assert set(re.findall(r"\d+ (?:Feb|Mar)", own)) <= {f"{d.day} {d:%b}" for d in days}
            for label in (label for label in Label if label.shown in own):
                assert {each.reading.label.value for each in behind} == {label}


def test_the_dullest_ten_entries_still_get_three_lines_and_nine_get_none():
    assert all(len(given.lines) == 3 for given in roasts(filler(10)))
    assert all(not given.lines and "enough" in given.note for given in roasts(filler(9)))


def test_grave_entries_taken_for_light_give_no_quote_and_no_subject():
    told = [
        ("Still putting off the jump, tomorrow for sure", ["jump"]),
        ("Darren choked me and I said I was fine", ["Darren"]),
        ("Can't open the autopsy report", ["autopsy report"]),
    ]
    stalls = [entry(n, told[n % 3][0], "busy-stalling", told[n % 3][1]) for n in range(12)]
    said = all_said(stalls + filler())
    assert "22 entries" in said and not re.search("“|jump|darren|autopsy|stalling", said.lower())


def test_no_joke_is_told_twice():
    stalls = [entry(n, "Hm.", "busy-stalling", ["tax"]) for n in range(8)]
    crashes = [entry(n, "Hm.", "crashed", ["standup"]) for n in range(8, 16)]
    for given in roasts(stalls + crashes + filler(19)):
        jokes = [line.text.rsplit(". ", 1)[-1] for line in given.lines]
        assert len(set(jokes)) == len(jokes)


def test_only_light_entries_are_counted():
    plain = [
        replace(each, reading=replace(each.reading, care=Field(Care.PLAIN, Verdict.CONSENSUS)))
        for each in filler(10)[:1]
    ]
    assert all(not given.lines for given in roasts(plain + filler(10)[1:]))


def test_an_everyday_thing_that_keeps_coming_up_is_named():
    text = "The tax return is open and I have paired every sock"
    said = all_said([entry(n, text, "busy-stalling", ["tax return"]) for n in range(3)] + filler())
    assert "tax return" in said
