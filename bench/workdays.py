"""Simulated days at a computer, as ActivityWatch would record them, with the truth beside them.

A day is a row of tasks. Each mixes several windows, is interrupted, and has lulls at the keyboard.
Some give way to the next gradually, and some have a short absence in the middle. The watcher
polls, so events end early, and it calls three untouched minutes away, even during a call.
"""

import datetime as dt
from collections.abc import Iterator, Sequence
from random import Random

from msgspec import Struct

START = int(dt.datetime(2027, 1, 4, tzinfo=dt.UTC).timestamp())  # a Monday
DAY = 86_400
POLL = 5

PROJECTS = ("ledger", "atlas", "orchard")
WORDS = {
    "file": ("parser.py", "cli.py", "store.py", "test_parser.py", "README.md", "views.py"),
    "topic": ("Quarterly plan", "Onboarding", "Pricing notes", "Launch checklist", "Roadmap"),
    "site": ("Stack Overflow", "Wikipedia", "MDN", "Hacker News", "Python documentation"),
    "channel": ("#general", "#design", "#releases", "#support"),
}


class Place(Struct, frozen=True):
    """A window: its share of a task's visits, their mean seconds, and keys and clicks a minute."""

    app: str
    title: str
    share: float
    dwell: float
    keys: float
    clicks: float


def _site(share: float, dwell: float) -> Place:
    return Place("firefox", "{topic} - {site} — Mozilla Firefox", share, dwell, 4, 4)


def _chat(share: float, dwell: float) -> Place:
    return Place("Slack", "{channel} (Channel) - Studio - Slack", share, dwell, 70, 5)


_EDITOR = "{file} - {project} - Visual Studio Code"
_MAIL = Place("thunderbird", "Inbox - Mozilla Thunderbird", 0.4, 40, 60, 8)
_PULL = "{topic} · Pull Request #41 · studio/{project} — Mozilla Firefox"

TASKS = {
    "coding": (
        Place("Code", _EDITOR, 0.6, 110, 80, 4),
        Place("Alacritty", "me@desk: ~/{project}", 0.25, 40, 50, 1),
        _site(0.15, 60),
    ),
    "reviewing": (Place("firefox", _PULL, 0.8, 150, 15, 5), Place("Code", _EDITOR, 0.2, 40, 4, 5)),
    "writing": (Place("WINWORD.EXE", "{topic}.docx - Word", 0.7, 260, 190, 2), _site(0.3, 50)),
    "reading": (_site(0.85, 90), Place("evince", "{topic}.pdf", 0.15, 200, 1, 2)),
    "designing": (Place("Figma", "{topic} – Figma", 0.8, 200, 8, 25), _site(0.2, 40)),
    "meeting": (
        Place("zoom", "Zoom Meeting", 0.7, 420, 2, 0.5),
        Place("obsidian", "{topic} - Obsidian", 0.2, 45, 120, 1),
        _chat(0.1, 25),
    ),
    "messages": (_chat(0.6, 35), _MAIL),
}
INTERRUPTIONS = (_chat(0.6, 0), _MAIL, _site(0.2, 0), Place("Spotify", "Spotify", 0.1, 0, 2, 6))


class Habits(Struct, frozen=True):
    tasks: Sequence[str] = tuple(TASKS)
    hours: float = 8
    minutes: float = 32  # a task's median; none is under 8
    interruptions: float = 4  # an hour: the median is 40 s, and the longest four minutes
    gradual: float = 0.25  # the share of changes in which the two tasks mix for 2 to 6 minutes
    absences: float = 0.2  # the share of changes with 6 to 50 minutes away
    hands: bool = True  # whether there is an input watcher
    pace: float = 1  # how much faster the windows change


class Task(Struct, frozen=True):
    name: str
    project: str
    start: float
    end: float


class Workdays:
    def __init__(self, habits: Habits, days: int, seed: int, start: int = START) -> None:
        self.habits, self.random = habits, Random(seed)
        self.tasks: list[Task] = []
        self.windows: list[tuple[float, float, dict]] = []
        self.presence: list[tuple[float, float, dict]] = []
        self.counts: list[tuple[float, float, dict]] = []
        for day in range(days):
            began = start + day * DAY + self.random.uniform(7.5, 10) * 3600
            self._live(list(self._plan(began)))

    def export(self, host: str = "desk") -> dict:
        """Newest first, as the server writes it."""
        buckets = (
            ("window", "currentwindow", self.windows),
            ("afk", "afkstatus", self.presence),
            ("input", "os.hid.input", self.counts),
        )
        made = (bucket(name, kind, events[::-1], host) for name, kind, events in buckets if events)
        return {"buckets": {each["id"]: each for each in made}}

    def _plan(self, at: float) -> Iterator[Task]:
        habits, random, last = self.habits, self.random, None
        end = at + habits.hours * 3600
        while at < end:
            name = random.choice(habits.tasks)
            project = random.choice(PROJECTS)
            same = last and last.name == name and (name != "coding" or last.project == project)
            if same and len(habits.tasks) > 1:
                continue
            length = 60 * min(max(habits.minutes * random.lognormvariate(0, 0.7), 8), 150)
            yield (last := Task(name, project, at, at + length))
            at += length + (random.random() < habits.absences) * random.uniform(360, 3000)

    def _live(self, tasks: list[Task]) -> None:
        random, at, touched = self.random, tasks[0].start, list[tuple[float, float]]()
        self.tasks += tasks
        # Half the width of each change. The truth is its middle.
        blurs = [(random.random() < self.habits.gradual) * random.uniform(60, 180) for _ in tasks]
        for number, task in enumerate(tasks):
            if at < task.start:
                self._away(task.start - at, at)
                at = task.start
            zest = random.lognormvariate(0, 0.25)
            while at < task.end:
                doing, longest = self._blurred(tasks, blurs, number, at)
                [place] = random.choices(TASKS[doing.name], [p.share for p in TASKS[doing.name]])
                stay = min(random.expovariate(self.habits.pace / place.dwell) + 1, longest)
                if (until := random.expovariate(self.habits.interruptions / 3600 + 1e-12)) < stay:
                    at = self._visit(place, doing, at, until, zest, touched)
                    [place] = random.choices(INTERRUPTIONS, [p.share for p in INTERRUPTIONS])
                    stay = min(40 * random.lognormvariate(0, 0.8), 240, task.end - at)
                at = self._visit(place, doing, at, stay, zest, touched)
                if random.random() < stay / 7200 and task.start + 300 < at < task.end - 600:
                    at += self._away(random.uniform(180, 280), at)
        self._report_presence(touched)

    def _blurred(
        self, tasks: list[Task], blurs: list[float], number: int, at: float
    ) -> tuple[Task, float]:
        """The task that has this moment, and the longest that one window may keep it."""
        task = tasks[number]
        edges = (number - 1, task.start, blurs[number - 1]), (number + 1, task.end, blurs[number])
        for other, edge, blur in edges:
            joined = 0 <= other < len(tasks) and edge in (tasks[other].start, tasks[other].end)
            if joined and abs(at - edge) < blur:
                strays = self.random.random() < (1 - abs(at - edge) / blur) / 2
                return tasks[other] if strays else task, min(45, task.end - at)
        return task, max(task.end - blurs[number] + 1 - at, min(45, task.end - at))

    def _visit(
        self, place: Place, task: Task, at: float, stay: float, zest: float, touched: list
    ) -> float:
        random = self.random
        words = {slot: random.choice(some) for slot, some in WORDS.items()}
        title = place.title.format(project=task.project, **words)
        self.windows.append((at, max(stay - 1, 0), {"app": place.app, "title": title}))
        zest *= 0.05 if random.random() < 0.15 else 1  # a lull: thinking, or waiting
        touched.append((at, at + 1))
        for poll in range(int(at // POLL + 1) * POLL, int(at + stay) + 1, POLL):
            keys, clicks = (self._burst(zest * rate) for rate in (place.keys, place.clicks))
            if keys or clicks or random.random() < (0.01 if place.app == "zoom" else 0.2):
                touched.append((poll, poll + 1))
            if self.habits.hands:
                data = {"presses": keys, "clicks": clicks, "deltaX": 40 * clicks, "deltaY": 0}
                last = self.counts[-1] if self.counts else (0, 0, {})
                if data == last[2] and not keys + clicks and last[0] + last[1] == poll:
                    self.counts[-1] = (last[0], last[1] + POLL, data)
                else:
                    self.counts.append((poll, POLL, data))
        return at + stay

    def _burst(self, per_minute: float) -> int:
        """Typing comes in bursts, so some polls have none."""
        if self.random.random() < 0.4:
            return 0
        return int(self.random.expovariate(0.6 * 60 / POLL / per_minute) + self.random.random())

    def _away(self, seconds: float, at: float) -> float:
        """The last window stays in front, unless it was a call, which ends."""
        data = self.windows[-1][2]
        if data["app"] == "zoom" and seconds > 300:
            data = {"app": "zoom", "title": "Zoom Workplace"}
        self.windows.append((at, seconds - 1, data))
        return seconds

    def _report_presence(self, touched: list[tuple[float, float]]) -> None:
        began, last = touched[0]
        for start, end in touched:
            if start - last >= 180:
                self.presence.append((began, last - began, {"status": "not-afk"}))
                self.presence.append((last, start - last, {"status": "afk"}))
                began = start
            last = max(last, end)
        self.presence.append((began, last - began, {"status": "not-afk"}))


def bucket(name: str, kind: str, events: Sequence[tuple[float, float, dict]], host: str) -> dict:
    return {
        "id": f"aw-watcher-{name}_{host}",
        "created": "2026-01-01T00:00:00+00:00",
        "type": kind,
        "client": f"aw-watcher-{name}",
        "hostname": host,
        "events": [
            {"timestamp": _written(start), "duration": round(duration, 3), "data": data}
            for start, duration, data in events
        ],
    }


def _written(instant: float) -> str:
    return dt.datetime.fromtimestamp(round(instant, 3), dt.UTC).isoformat()
