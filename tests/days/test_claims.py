"""Every count and date in a claim across days, against a twin that goes through the entries."""

import datetime as dt
import hashlib
import json
import re
from collections import Counter
from random import Random
from zoneinfo import ZoneInfo

import msgspec
import pytest

from vestige.core.days.marks import DayChoices, MarkedDate
from vestige.core.moments import Moment
from vestige.core.patterns.detection import DetectionInput, detect
from vestige.core.patterns.window import EntrySummary
from vestige.core.reading.readings import Field, Item, ItemKind, Label, Reading, Tag, Verdict

# Sydney's clocks change on 4 April, Berlin's on 28 March and New York's on 14 March.
NOW = dt.datetime(2027, 4, 10, 23, tzinfo=dt.UTC)
ZONES = ["Australia/Sydney", "America/New_York", "Europe/Berlin", "Pacific/Kiritimati"]
ONE, MARKED = dt.timedelta(1), dt.date(2027, 2, 28)
FIRST = NOW.date() - 89 * ONE
KINDS = {"no-dose": "dose", "no-meal": "meal"}


def write_diary(seed):
    """Days with many links in them, each told in parts, some of it the next day."""
    random, traces, drank = Random(seed), [], False
    for date in (NOW.date() - n * ONE for n in range(95, -1, -1)):
        short, ran, missed, gym, coffee, hungry = (random.random() < 0.3 for _ in range(6))
        dose = dt.time(random.choice([7, 8]))
        labels = {
            Label.CRASHED: 0.9 if short or missed else 0.1,
            Label.NONSTOP_SPIRAL: 0.9 if drank else 0.02 if ran else 0.5,
            Label.BUSY_STALLING: 0.7 if date < MARKED else 0.1,
            Label.DEEP_SPACE: 0.9 if gym or hungry else 0.05,
        }
        drank = random.random() < 0.3
        told = [
            {"kind": "sleep", "hours": 5.5 if short else 6},
            {"kind": "dose", "taken": not missed, "time": None if missed else dose},
            {"kind": "exercise", "taken": ran},
            *[{"kind": "alcohol", "taken": True}] * drank,
            *[{"kind": "caffeine", "taken": True}] * coffee,
            *[{"kind": "meal", "taken": False}] * hungry,
        ]
        for label, chance in labels.items():
            time = dt.time(dose.hour + random.choice([6, 6, 6, 7, 7, 10]), random.choice([0, 0, 5]))
            told += [{"kind": "episode", "label": label, "time": time}] * (random.random() < chance)
        for hours in random.sample([None, 9, 23, 26, 33], random.choice([0, 1, 2, 2, 3])):
            zone = ZoneInfo(random.choice(ZONES))
            at = dt.datetime.combine(date, dt.time(0, 17), zone) + dt.timedelta(hours=hours or 0)
            moment = Moment.of(at) if hours else Moment(date, None, str(zone))
            items = tuple(
                Item(**each | {"kind": ItemKind(each["kind"])}, date=date, verdict=verdict)
                for each in told
                for verdict in random.choices([Verdict.CONSENSUS, Verdict.CANDIDATE], [5, 1])
            )
            tagged = (Tag("gym", Verdict.CONSENSUS),) * (gym and random.random() < 0.5)
            reading = Reading(tags=Field(tagged), items=items)
            text = "Two gyms, no less." if gym else "A gymnasium."
            traces.append(EntrySummary(f"e{len(traces)}", moment, reading, text=text))
    return [trace for trace in traces if trace.moment.date <= NOW.date()]


class Twin:
    def __init__(self, traces):
        self.traces = [t for t in traces if t.moment.date >= FIRST]
        self.items = [i for t in self.traces for i in t.reading.items if i.verdict != "candidate"]
        self.days = sorted({day for day in map(self.own_day, self.traces) if day >= FIRST})

    def own_day(self, trace):
        at = trace.moment.at
        return trace.moment.date - ONE * bool(at and at.hour < 5)

    def on(self, day, kind, label=None):
        return [i for i in self.items if (i.date, i.kind, i.label) == (day, kind, label)]

    def has(self, day, factor):
        """True, False, or None if the day isn't compared."""
        if factor == "short-sleep":
            return next((sleep.hours < 6 for sleep in self.on(day, "sleep")), None)
        if factor == "tag:gym":
            return any(self.own_day(t) == day and "gyms" in t.text for t in self.traces)
        if factor.startswith("label:"):
            return bool(self.on(day, "episode", factor.removeprefix("label:")))
        told = self.on(day, KINDS.get(factor, factor))
        return any(each.taken is (factor not in KINDS) for each in told)

    def rate(self, label, days):
        return [sum(bool(self.on(day, "episode", label)) for day in days), len(days)]

    def numbers(self, key, text):
        label = key["label"]
        if "since" in key:
            assert f"before {MARKED.day} Feb (new job)" in text and key["since"] == f"{MARKED}"
            before = [day for day in self.days if day < MARKED]
            return self.rate(label, before) + self.rate(label, self.days[len(before) :])
        if "factor" in key:
            side = {day: self.has(day - key["lag"] * ONE, key["factor"]) for day in self.days}
            sides = ([day for day in side if side[day] is which] for which in (True, False))
            return [number for days in sides for number in self.rate(label, days)]
        hours = []
        for day in self.days:
            doses = [dose.time.hour for dose in self.on(day, "dose") if dose.taken]
            for start in doses[:1] if key["from"] == "dose" else [0]:
                for episode in self.on(day, "episode", label)[:1]:
                    hours.append(episode.time.hour + episode.time.minute / 60 - start)
        first, last = map(int, re.search(r"(\d+)(?::00 and| to) (\d+)", text).groups())
        return [sum(first <= hour <= last for hour in hours), len(hours)]


@pytest.mark.parametrize("seed", range(8))
def test_ids_counts_and_dates_are_those_of_the_twin_in_any_order(seed):
    traces = write_diary(seed)
    choices = DayChoices((MarkedDate(MARKED, "new job"),))
    patterns = detect(DetectionInput(traces, [], NOW, None, choices=choices), [])
    twin, kinds = Twin(traces), Counter()
    for pattern in (each for each in patterns if each.signature.across_days):
        signature = msgspec.to_builtins(pattern.signature)
        canonical = json.dumps(signature, sort_keys=True, separators=",:").encode()
        assert pattern.id == hashlib.sha256(canonical).hexdigest() and len(pattern.title) <= 24
        said = re.findall(r"(\d+) of (?:the )?(\d+)", pattern.text)
        expected = twin.numbers(signature["key"], pattern.text)
        assert [int(number) for side in said for number in side] == expected, pattern.text
        kinds[signature["kind"]] += 1
    assert kinds["day_link"] >= 5 and kinds["change"] and kinds["timing"]
    assert 1 <= sum(pattern.finding for pattern in patterns) <= 5
    Random(seed).shuffle(traces)
    assert detect(DetectionInput(traces, [], NOW, None, choices=choices), patterns) == patterns
