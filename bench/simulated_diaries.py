"""Simulated diaries: some with no link in them, and some with one planted."""

import datetime as dt
from collections.abc import Callable, Iterator
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from vestige.core.moments import Moment
from vestige.core.patterns.identity import PatternKey, PatternKind, Signature
from vestige.core.patterns.window import EntrySummary
from vestige.core.reading.readings import Field, Label, Reading, Tag, Verdict

START = dt.datetime(2027, 1, 4, tzinfo=dt.UTC)  # a Monday
LABELS = [label for label in Label if label is not Label.GOBLIN_HOURS]
TONES = ["drained", "wiped", "spent", "wry", "practical", "anxious", "calm", "wired", "sheepish"]
DAY = (2, 2, 1, 1, 0.3, 0.3, 1, 2, 4, 6, 6, 6, 6, 5, 6, 6, 6, 6, 6, 7, 8, 8, 7, 4)
EVENING = (3, 2, 1, 0, 0, 0, 0, 0, 1, 1, 0, 0, 2, 1, 0, 0, 1, 2, 4, 8, 12, 14, 12, 6)


class Writer(Struct, frozen=True):
    """How someone keeps a diary. None of these habits ties a label to a tag, weekday or label."""

    days: int = 88
    per_day: float = 2.15
    hours: tuple[float, ...] = DAY
    shares: tuple[float, ...] = (16, 12, 14, 12, 46)  # of LABELS
    tags: int = 120
    skew: float = 1.0  # Zipf's exponent
    burstiness: float = 0  # the variance of a day's rate, as a multiple of its mean squared
    gaps: int = 0  # of one to three weeks each
    retells: float = 0  # the chance that an event is told again within two hours, and again
    sticky: float = 0  # the chance that an event has the label of the one before
    topical: float = 0  # the chance that a tag comes from the last few events
    afternoon_slump: float = 1  # how much commoner Crashed is from 12:00 to 16:59


WRITERS = {
    "steady": Writer(),
    "bursty, with gaps": Writer(per_day=2.6, burstiness=1.5, gaps=2),
    "retells events": Writer(per_day=1.5, retells=0.35),
    "even labels, few tags": Writer(shares=(1, 1, 1, 1, 1), tags=25, skew=0.5),
    "rare labels, steep tags": Writer(shares=(8, 3, 5, 4, 80), tags=400, skew=1.4),
    "evenings only": Writer(hours=EVENING, shares=(35, 5, 20, 10, 30)),
    "afternoon slump": Writer(afternoon_slump=5),
    "runs of labels and topics": Writer(sticky=0.4, topical=0.3),
    "six a day, all of it": Writer(per_day=5, burstiness=1, gaps=1, retells=0.2, sticky=0.2),
}


class Event(Struct, frozen=True):
    """Something that happens to a simulated writer, which one entry or more will tell of."""

    at: dt.datetime
    label: Label
    tags: frozenset[str]


class Simulation:
    """One simulated writer's events, drawn at random from their habits."""

    def __init__(self, writer: Writer, seed: int) -> None:
        self.writer = writer
        self.random = Random(seed)
        self._tags = [f"tag{rank}" for rank in range(writer.tags)]
        self._weights = [(rank + 2) ** -writer.skew for rank in range(writer.tags)]
        away = set()
        for _ in range(writer.gaps):
            first = self.random.randrange(writer.days)
            away.update(range(first, first + self.random.randint(7, 21)))
        self.days = [day for day in range(writer.days) if day not in away]
        self.events: list[Event] = []
        for at in sorted(at for day in self.days for at in self._times(day)):
            self.events.append(self.event(at))

    def time(self, day: int, hours: range = range(24)) -> dt.datetime:
        """Draw a time on a day, weighted by the hours at which the writer writes."""
        [hour] = self.random.choices(hours, [self.writer.hours[hour] + 1e-9 for hour in hours])
        return START + dt.timedelta(days=day, hours=hour, seconds=self.random.randrange(3600))

    def event(self, at: dt.datetime) -> Event:
        """Draw an event's label and tags."""
        writer, random = self.writer, self.random
        slump = writer.afternoon_slump if 12 <= at.hour < 17 else 1
        [label] = random.choices(LABELS, (writer.shares[0] * slump, *writer.shares[1:]))
        if self.events and random.random() < writer.sticky:
            label = self.events[-1].label
        lately = sorted(tag for event in self.events[-5:] for tag in event.tags)
        fresh = random.choices(self._tags, self._weights, k=random.randint(2, 4))
        tags = (
            random.choice(lately) if lately and random.random() < writer.topical else tag
            for tag in fresh
        )
        return Event(at, label, frozenset(tags))

    def traces(self) -> list[EntrySummary]:
        """The entries, oldest first, with Goblin Hours set by the clock as the resolver sets it."""
        told = sorted((e for event in self.events for e in self._tellings(event)), key=_when)
        return [self._trace(f"e{number}", event) for number, event in enumerate(told)]

    def _times(self, day: int) -> Iterator[dt.datetime]:
        rate, spread = self.writer.per_day, self.writer.burstiness
        if spread:
            rate = self.random.gammavariate(1 / spread, rate * spread)
        while (rate := rate - self.random.expovariate(1)) > 0:
            yield self.time(day)

    def _tellings(self, event: Event) -> Iterator[Event]:
        yield event
        while self.random.random() < self.writer.retells:
            later = event.at + dt.timedelta(minutes=self.random.randint(5, 120))
            yield (event := replace(event, at=later))

    def _trace(self, name: str, event: Event) -> EntrySummary:
        by_clock = event.label is Label.BRAIN_DUMP and event.at.hour < 5
        reading = Reading(
            label=Field(Label.GOBLIN_HOURS if by_clock else event.label, Verdict.CONSENSUS),
            tags=Field(tuple(Tag(tag, Verdict.CONSENSUS) for tag in sorted(event.tags))),
            tone=Field(self.random.choice(TONES), Verdict.CANDIDATE),
        )
        return EntrySummary(name, Moment.of(event.at), reading)


def _when(event: Event) -> dt.datetime:
    return event.at


def plant_tag(diary: Simulation) -> Signature:
    """Every sixth day an entry mentions standup, and 80% of those are Crashed."""
    for day in diary.days:
        if day % 6 == 0:
            event = diary.event(diary.time(day))
            label = _mostly(diary, Label.CRASHED, 0.8)
            diary.events.append(Event(event.at, label, event.tags | {"standup"}))
    return Signature(PatternKind.CONTEXT, PatternKey(Label.CRASHED, ("standup",)))


def plant_weekday(diary: Simulation) -> Signature:
    """Each Tuesday afternoon gains an entry, 90% of them Crashed. Its other entries stay."""
    for day in diary.days:
        if day % 7 == 1:
            event = diary.event(diary.time(day, range(12, 17)))
            diary.events.append(replace(event, label=_mostly(diary, Label.CRASHED, 0.9)))
    return Signature(
        PatternKind.TEMPORAL, PatternKey(Label.CRASHED, weekday="tuesday", block="afternoon")
    )


def plant_sequel(diary: Simulation) -> Signature:
    """Deep Space comes every fourth day and no other, and Crashed follows 90% within a day."""
    diary.events = [event for event in diary.events if event.label is not Label.DEEP_SPACE]
    return plant_diluted_sequel(diary)


def plant_diluted_sequel(diary: Simulation) -> Signature:
    """The same, but the writer's own Deep Space entries stay, and nothing follows from those."""
    for day in diary.days:
        if day % 4 == 0:
            first = replace(diary.event(diary.time(day)), label=Label.DEEP_SPACE)
            diary.events.append(first)
            if diary.random.random() < 0.9:
                times = (diary.time(day + later) for _ in range(200) for later in (0, 1))
                at = next(at for at in times if 0 < (at - first.at).total_seconds() < 86_400)
                diary.events.append(replace(diary.event(at), label=Label.CRASHED))
    return Signature(PatternKind.FOLLOWS, PatternKey(Label.CRASHED, after=Label.DEEP_SPACE))


def _mostly(diary: Simulation, label: Label, share: float) -> Label:
    others = [other for other in LABELS if other is not label]
    return label if diary.random.random() < share else diary.random.choice(others)


Plant = Callable[[Simulation], Signature]
PLANTS: dict[str, Plant] = {"tag": plant_tag, "weekday": plant_weekday, "follows": plant_sequel}
