"""How well stretches, modes and their links are found in simulated days, and how fast.

    python -m bench.activity [boundaries | modes | links | speed] [--seed N]

The reference cuts every ten minutes by the clock, and joins in the same way. Vestige's settings
were chosen on seeds under 10,000.
"""

import datetime as dt
import json
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import fmean, median

import click
import trio
from msgspec.structs import replace

from bench.harness import command, cpu_time_option, quick_option, report, seconds, throwaway_host
from bench.patterns import clear, count
from bench.simulated_diaries import WRITERS, Event, Simulation
from bench.workdays import DAY, Habits, Task, Workdays
from vestige.api.captures import AddText
from vestige.api.upkeep import SetSetting
from vestige.core.patterns.activity_tags import PREFIX
from vestige.core.patterns.identity import PatternKey, PatternKind, Signature
from vestige.core.reading.readings import Label
from vestige.engine import Duty, open_engine
from vestige.features.activity.api import Consent, ImportActivity
from vestige.features.activity.rules import trigger
from vestige.features.activity.rules.config import ActivityRules
from vestige.features.activity.rules.context import StretchIndex
from vestige.features.activity.rules.cutting import DayCutter
from vestige.features.activity.rules.inputs import EventStream, RawEvent, source_name
from vestige.features.activity.rules.mode_learning import learn_modes
from vestige.features.activity.rules.modes import Modes
from vestige.features.activity.rules.stretches import ActivityDay
from vestige.features.activity.rules.ticks import TICK, Ticks

NEAR = 120
EVENTS = 500_000
KINDS_OF_DAY = {
    "ordinary": Habits(),
    "no input watcher": Habits(hands=False),
    "short tasks, often interrupted": Habits(minutes=18, interruptions=10),
    "every change gradual": Habits(gradual=1),
}
PLANTED_MODES = {
    "three": ("coding", "meeting", "messages"),
    "four": ("coding", "writing", "meeting", "reading"),
    "three, two of them close": ("coding", "designing", "meeting"),
    "five": ("coding", "designing", "meeting", "messages", "reading"),
    "seven": Habits().tasks,
}
LONG_MEETINGS = Signature(
    PatternKind.CONTEXT, PatternKey(Label.CRASHED, (f"{PREFIX}long-meeting",))
)


def by_the_clock(ticks: Ticks, _: object) -> list[int]:
    first = (-ticks.sitting.start % 600) // TICK or 600 // TICK
    return [0, *range(first, ticks.count, 600 // TICK), ticks.count]


def cut(lived: Workdays, cuts: trigger.CutFinder = trigger.find_cuts) -> list[ActivityDay]:
    """As an import would, less the JSON. No simulated day crosses midnight."""
    days: dict[int, dict[str, list[RawEvent]]] = {}
    streams = {
        EventStream.WINDOW: lived.windows,
        EventStream.AWAY: lived.presence,
        EventStream.HANDS: lived.counts,
    }
    for stream, events in streams.items():
        for start, length, data in events:
            what = data.get("app", ""), data.get("title", ""), data.get("status") == "afk"
            event = RawEvent(
                start, start + length, *what, data.get("presses", 0), data.get("clicks", 0)
            )
            days.setdefault(int(start // DAY), {}).setdefault(source_name(stream, ""), []).append(
                event
            )
    cutter = DayCutter(ActivityRules(), Modes(), cuts)
    return [cutter.cut(number, inputs) for number, inputs in days.items()]


def boundary_errors(lived: Workdays, days: Sequence[ActivityDay]) -> Counter[str]:
    """Only changes with no absence count, since anything can find a return to the computer."""
    pairs = list(pairwise(lived.tasks))
    truth = [after.start for before, after in pairs if before.end == after.start]
    returns = [after.start for before, after in pairs if before.end != after.start]
    found = [stretch.start for day in days for stretch in day.stretches]
    tally = Counter[str]()
    for instant in (lived.tasks[0].start, *returns, *truth):
        nearest = min(found, key=lambda start: abs(start - instant))
        if hit := abs(nearest - instant) <= NEAR:
            found.remove(nearest)
        if instant in truth:
            tally["hit" if hit else "missed"] += 1
    return tally + Counter(false=len(found))


def f1(tally: Counter[str]) -> float:
    return 2 * tally["hit"] / (2 * tally["hit"] + tally["missed"] + tally["false"])


def boundaries(seed: int) -> None:
    rows = []
    for name, habits in KINDS_OF_DAY.items():
        lived = Workdays(habits, 40, seed)
        ours, theirs = (
            boundary_errors(lived, cut(lived, c)) for c in (trigger.find_cuts, by_the_clock)
        )
        errors = (tally["missed"] + tally["false"] for tally in (ours, theirs))
        scores = f"{f1(ours):.2f} ({f1(theirs):.2f})", "{} ({})".format(*errors)
        rows.append((name, ours["hit"] + ours["missed"], *scores))
    report(("40 days", "boundaries", "F1 (reference)", "errors (reference)"), rows)


def learned(lived: Workdays) -> tuple[Modes, float]:
    """The modes, and the adjusted Rand index of each segment's mode against its main task."""
    from sklearn.metrics import adjusted_rand_score

    segments = [segment for day in cut(lived) for segment in day.segments]
    modes = learn_modes(Modes(), segments, segments[-1].end, anew=True)
    truth = [max(lived.tasks, key=lambda t: s.overlap(t.start, t.end)).name for s in segments]
    return modes, adjusted_rand_score(truth, [modes.of(s.traits, s.start).id for s in segments])


def modes(seed: int) -> None:
    rows = []
    for name, tasks in PLANTED_MODES.items():
        for hands in (True, False):
            runs = [learned(Workdays(Habits(tasks, hands=hands), 12, seed + n)) for n in range(3)]
            counts, scores = [len(m.learned) for m, _ in runs], [score for _, score in runs]
            rows.append((name, hands, counts, f"{fmean(scores):.2f} (lowest {min(scores):.2f})"))
    for task in Habits().tasks:
        runs = [learned(Workdays(Habits((task,)), 12, seed + n)) for n in range(2)]
        rows.append((f"only {task}", True, [len(m.learned) for m, _ in runs], ""))
    report(("planted, in 12 days", "input watcher", "modes learned", "adjusted Rand index"), rows)


class Person:
    """Ninety days at the computer, for many diaries to be laid over."""

    def __init__(self, seed: int) -> None:
        tasks = ("meeting", *Habits().tasks)
        self.lived = Workdays(Habits(tasks, minutes=45, hands=False), 90, seed)
        days = cut(self.lived)
        segments = [segment for day in days for segment in day.segments]
        modes = learn_modes(Modes(), segments, segments[-1].end, anew=True)
        self.record = StretchIndex(
            (stretch for day in days for stretch in day.stretches), modes, ()
        )

    def clear_links(self, diary: Simulation) -> set[Signature]:
        tags = self.record.tags
        return clear(count([replace(t, activity=tags(t.moment.instant)) for t in diary.traces()]))

    def plant(self, diary: Simulation) -> None:
        """An entry soon after each meeting of over 95 minutes, and 80% of those are Crashed."""
        long = [t for t in self.lived.tasks if t.name == "meeting" and t.end - t.start > 95 * 60]
        diary.events += [_after(task, diary) for task in long]


def _after(task: Task, diary: Simulation) -> Event:
    random = diary.random
    event = diary.event(dt.datetime.fromtimestamp(task.end + random.uniform(0, 1200), dt.UTC))
    return replace(event, label=Label.CRASHED) if random.random() < 0.8 else event


def links(seed: int, diaries: int = 500) -> None:
    people, rows = [Person(seed + n) for n in range(3)], []
    for name in ("steady", "bursty, with gaps", "retells events", "runs of labels and topics"):
        false, found = [], []
        for number in range(diaries):
            person, diary = people[number % 3], Simulation(WRITERS[name], seed + number)
            false.append(person.clear_links(diary))
            if number < diaries // 5:
                person.plant(diary)
                found.append(LONG_MEETINGS in person.clear_links(diary))
        of_activity = (any(link.activity for link in each) for each in false)
        shares = map(fmean, (map(bool, false), of_activity, found))
        rows.append((name, *(f"{100 * share:.1f}" for share in shares)))
    report(
        (f"writer: {diaries} diaries", "any false link, %", "of activity", "planted found"), rows
    )


def large_export(path: Path, seed: int, hands: bool, count: int) -> None:
    """Write events that end yesterday. Half a million take about 130 days with an input watcher."""
    habits, days = (Habits(), 135) if hands else (Habits(hands=False, pace=6), 440)
    days = days * count // EVENTS + 3 * (count < EVENTS)
    today = int(dt.datetime.now(dt.UTC).timestamp()) // DAY * DAY
    lived = Workdays(habits, days, seed, today - days * DAY)
    streams = lived.windows, lived.presence, lived.counts
    cutoff = sorted(start for events in streams for start, _, _ in events)[-count]
    for events in streams:
        events[:] = [event for event in events if event[0] >= cutoff]
    path.write_text(json.dumps(lived.export()))


async def captures_meanwhile(host, path: Path) -> list[float]:
    times = []
    async with open_engine(host, Duty.NONE) as engine, trio.open_nursery() as nursery:
        await engine.ask(Consent())
        await engine.ask(SetSetting("activity", "true"))
        nursery.start_soon(engine.ask, ImportActivity(str(path)))
        while nursery.child_tasks:
            times.append(await seconds(engine.ask, AddText("Saved during an import.")))
            await trio.sleep(0.05)
    return times


def speed(seed: int, count: int = EVENTS) -> None:
    rows = []
    for name, hands in (("windows, away and input", True), ("windows and away", False)):
        with throwaway_host() as host:
            large_export(path := host.home.with_name("export.json"), seed, hands, count)
            command(host, "activity", "consent", "--yes")
            command(host, "settings", "activity", "true")
            for words in (f"import {path}", "stretches", "timeline", "modes"):
                took, memory = command(host, "activity", *words.split())
                rows.append((name, words.split()[0], f"{took:.2f}", f"{memory:.0f}"))
            if hands:
                times = trio.run(
                    captures_meanwhile, replace(host, home=path.with_name("other")), path
                )
                took = f"{median(times):.3f} (slowest {max(times):.3f})"
                rows.append((name, "a capture during the import", took, ""))
    report((f"{count:,} events", "command", "seconds", "MB"), rows)


PARTS = {"boundaries": boundaries, "modes": modes, "links": links, "speed": speed}
QUICK_PARTS = PARTS | {"links": partial(links, diaries=10), "speed": partial(speed, count=50_000)}


@click.command()
@quick_option
@cpu_time_option
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--seed", default=30_000, help="The first simulation's.")
def main(quick: bool, parts: tuple[str, ...], seed: int) -> None:
    chosen = QUICK_PARTS if quick else PARTS
    for part in parts or chosen:
        chosen[part](seed)


if __name__ == "__main__":
    main()
