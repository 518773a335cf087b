"""Simulated days, told in entries: some with no link in them, and some with one planted."""

import datetime as dt
from collections.abc import Callable, Iterator
from random import Random

from msgspec import Struct

from bench.simulated_diaries import START
from vestige.core.moments import Moment
from vestige.core.patterns.identity import Direction, PatternKey, PatternKind, Signature, TimedFrom
from vestige.core.patterns.window import EntrySummary
from vestige.core.reading.readings import Field, Item, ItemKind, Label, Reading, Tag, Verdict

DAYS = 84
MIDDLE = 42  # the dose rises on this day, in every diary
LABELS = (Label.CRASHED, Label.DEEP_SPACE, Label.BUSY_STALLING, Label.NONSTOP_SPIRAL)
SURE = Verdict.CONSENSUS
TAGS = [f"thing{rank}x" for rank in range(200)]
TAG_WEIGHTS = [1 / (rank + 2) for rank in range(len(TAGS))]

# The chance of each thing on an ordinary day, in a bad spell, and at the weekend.
CHANCES = {
    Label.CRASHED: (0.15, 0.50, 0.45),
    Label.DEEP_SPACE: (0.12, 0.12, 0.40),
    Label.BUSY_STALLING: (0.20, 0.55, 0.02),
    Label.NONSTOP_SPIRAL: (0.12, 0.45, 0.12),
    "short-sleep": (0.25, 0.55, 0.08),
    "no-dose": (0.08, 0.30, 0.60),
    "no-meal": (0.12, 0.35, 0.12),
    "exercise": (0.25, 0.08, 0.60),
    "alcohol": (0.15, 0.35, 0.60),
    "caffeine": (0.25, 0.45, 0.25),
}


class DayWriter(Struct, frozen=True):
    """How someone lives and writes. On any one day, nothing bears on anything else."""

    bad_weeks: int = 0  # the mean length of a bad spell; they take up three days in ten
    talkative: bool = False  # a day with an episode gets more entries, tags and facts
    only_bad_days: bool = False  # a day with no episode gets no entry
    weekends: bool = False


DAY_WRITERS = {
    "steady": DayWriter(),
    "bad weeks": DayWriter(bad_weeks=7),
    "talkative on bad days": DayWriter(talkative=True),
    "only bad days": DayWriter(only_bad_days=True),
    "weekends differ": DayWriter(weekends=True),
    "bad fortnights": DayWriter(bad_weeks=14),
    "bad weeks, talk and weekends": DayWriter(bad_weeks=7, talkative=True, weekends=True),
}


class LivedDay(Struct):
    """What happened on one day, whether or not it is told."""

    things: set[str]  # labels, factors, and perhaps a planted tag
    in_spell: bool
    mg: float
    dose_hour: float
    onset: dict[Label, float]
    drink_told: int  # days later


class Life:
    """Twelve weeks of one writer's days. A plant may change them before they are told."""

    def __init__(self, writer: DayWriter, seed: int) -> None:
        self.writer, self.random = writer, Random(seed)
        self.days: list[LivedDay] = []
        random = self.random
        in_spell = bool(writer.bad_weeks) and random.random() < 0.3
        for number in range(DAYS):
            if writer.bad_weeks and writer.bad_weeks * random.random() < (1 if in_spell else 3 / 7):
                in_spell = not in_spell
            column = 1 if in_spell else 2 if self.is_weekend(number) else 0
            things = {thing for thing, row in CHANCES.items() if random.random() < row[column]}
            onset = {label: min(max(random.gauss(15, 3), 9), 21) for label in LABELS}
            mg = 30 if number < MIDDLE else 50
            dose_hour, drink_told = random.gauss(8, 0.7), random.randrange(2)
            self.days.append(LivedDay(things, in_spell, mg, dose_hour, onset, drink_told))

    def is_weekend(self, number: int) -> bool:
        """Whether a day is one of the two that differ for this writer."""
        return self.writer.weekends and number % 7 >= 5

    def put(self, day: LivedDay, thing: str, chance: float) -> None:
        """Draw anew whether a day has something. Bad weeks still bear on it."""
        if self.writer.bad_weeks:
            odds = chance / (1 - chance) * (2.5 if day.in_spell else 0.6)
            chance = odds / (1 + odds)
        day.things.discard(thing)
        if self.random.random() < chance:
            day.things.add(thing)

    def traces(self) -> list[EntrySummary]:
        """Return the entries, oldest first."""
        told = [entry for number in range(DAYS) for entry in self._entries(number)]
        return sorted(told, key=lambda trace: trace.moment.instant)

    def _entries(self, number: int) -> Iterator[EntrySummary]:
        random, writer, day = self.random, self.writer, self.days[number]
        bad = not day.things.isdisjoint(LABELS)
        if random.random() < 0.07 or (writer.only_bad_days and not bad):
            return
        count, told = random.choice((1, 1, 2, 2, 3)), 1.0
        if writer.talkative:
            count, told = (random.choice((2, 3, 4)), 1.0) if bad else (1, 0.5)
        hours = sorted(random.uniform(8, 23.9) for _ in range(count))
        items: list[list[Item]] = [[] for _ in hours]
        for item in self._items(number, told):
            random.choice(items).append(item)
        for place, (hour, own) in enumerate(zip(hours, items, strict=True)):
            pool = TAGS[::-1] if self.is_weekend(number) else TAGS
            size = random.randint(1, 3) + 2 * (writer.talkative and bad)
            tags = set(random.choices(pool, TAG_WEIGHTS, k=size))
            tags |= {"standup"} & day.things if place == 0 else set()
            label = next((item.label for item in own if item.label), Label.BRAIN_DUMP)
            reading = Reading(
                label=Field(label, SURE),
                tags=Field(tuple(Tag(tag, SURE) for tag in sorted(tags))),
                items=tuple(own),
            )
            at = START + dt.timedelta(days=number, seconds=int(3600 * hour))
            yield EntrySummary(f"e{number}-{place}", Moment.of(at), reading, text=" ".join(tags))

    def _items(self, number: int, told: float) -> Iterator[Item]:
        """Yield a day's episodes, and those of its facts that the writer thinks to mention."""
        random, day, date = self.random, self.days[number], date_of(number)

        def sometimes(value: object, share: float) -> object:
            return value if random.random() < share else None

        for label in random.sample(LABELS, len(LABELS)):
            if label in day.things:
                time = sometimes(_half_hour(day.onset[label]), 0.6)
                yield Item(ItemKind.EPISODE, date, SURE, label=label, time=time)
        if random.random() < 0.8 * told:
            hours = random.choice((4, 5, 5.5) if "short-sleep" in day.things else (6, 7, 8))
            yield Item(ItemKind.SLEEP, date, SURE, hours=hours)
        if "no-dose" in day.things:
            if random.random() < told:
                yield Item(ItemKind.DOSE, date, SURE, taken=False)
        elif random.random() < 0.7 * told:
            details = {"name": sometimes("elvanse", 0.5), "mg": sometimes(day.mg, 0.6)}
            time = sometimes(_half_hour(day.dose_hour), 0.8)
            yield Item(ItemKind.DOSE, date, SURE, taken=True, time=time, **details)
        for back in (0, 1) if number else (0,):  # a drink is told that night, or the next day
            drank = self.days[number - back]
            if "alcohol" in drank.things and back == drank.drink_told and random.random() < told:
                yield Item(ItemKind.ALCOHOL, date_of(number - back), SURE, taken=True)
        for factor in ("no-meal", "exercise", "caffeine"):
            if factor in day.things and random.random() < told:
                kind = ItemKind(factor.removeprefix("no-"))
                yield Item(kind, date, SURE, taken=kind is not ItemKind.MEAL)


def date_of(number: int) -> dt.date:
    """Return the date of a diary's day, counted from 0."""
    return START.date() + dt.timedelta(number)


def _half_hour(hour: float) -> dt.time:
    return dt.time(*divmod(30 * round(2 * hour), 60))


Plant = Callable[[Life], Callable[[Signature], bool]]


def _link(label: Label, factor: str, lag: int, inside: float, outside: float) -> Plant:
    """Plant a factor on a quarter of the days, and a label at one rate with it and one without."""

    def plant(life: Life) -> Callable[[Signature], bool]:
        thing = factor.removeprefix("tag:")
        for day in life.days:
            life.put(day, thing, 0.25)
        for earlier, day in zip(life.days, life.days[lag:], strict=False):
            life.put(day, label, inside if thing in earlier.things else outside)
        direction = Direction.MORE if inside > outside else Direction.FEWER
        key = PatternKey(label, factor=factor, lag=lag, direction=direction)
        return Signature(PatternKind.DAY_LINK, key).__eq__

    return plant


def _change(before: float, since: float) -> Plant:
    """Plant a label at one rate before the dose rises, and a lower one since."""

    def plant(life: Life) -> Callable[[Signature], bool]:
        for number, day in enumerate(life.days):
            life.put(day, Label.CRASHED, before if number < MIDDLE else since)
        return lambda found: (
            found.kind is PatternKind.CHANGE
            and (found.key.label, found.key.direction) == (Label.CRASHED, Direction.FEWER)
        )

    return plant


def _wearing_off(life: Life) -> Callable[[Signature], bool]:
    """Plant crashes on two days in five, about six and a half hours after the dose."""
    for day in life.days:
        life.put(day, Label.CRASHED, 0.4)
        day.onset[Label.CRASHED] = day.dose_hour + life.random.gauss(6.5, 0.4)
    key = PatternKey(Label.CRASHED, timed_from=TimedFrom.DOSE)
    return Signature(PatternKind.TIMING, key).__eq__


DAY_PLANTS: dict[str, Plant] = {
    "short sleep": _link(Label.CRASHED, "short-sleep", 0, 0.8, 0.1),
    "fewer with exercise": _link(Label.NONSTOP_SPIRAL, "exercise", 0, 0.1, 0.8),
    "day after alcohol": _link(Label.NONSTOP_SPIRAL, "alcohol", 1, 0.8, 0.1),
    "a tag": _link(Label.CRASHED, "tag:standup", 0, 0.8, 0.1),
    "change": _change(0.8, 0.1),
    "smaller change": _change(0.5, 0.1),
    "timing": _wearing_off,
}


def raise_dose_after_a_bad_spell(life: Life) -> None:
    """Move the rise in dose to the day after the worst fortnight. It has no effect."""

    def crashes_before(number: int) -> int:
        return sum(Label.CRASHED in day.things for day in life.days[number - 14 : number])

    rise = max(range(21, DAYS - 20), key=crashes_before)
    for number, day in enumerate(life.days):
        day.mg = 30 if number < rise else 50
