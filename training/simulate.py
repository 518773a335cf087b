"""Draws simulated days, and from them a brief for each entry that a writer is to write.

`python -m training.simulate FOLDER` writes each writer's briefs, and beside them their truth. The
entries of days/ and bench/diaries/ were written from these briefs, as labelling.md describes.
"""

import datetime as dt
import json
import sys
import tomllib
from pathlib import Path
from random import Random

POOLS = tomllib.loads(Path(__file__).with_name("simulate.toml").read_text("utf-8"))
MEDICINES, OTHER_MEDICINES = (list(POOLS[f"{of}_medicines"].items()) for of in ("adhd", "other"))
STATES = ["crashed", "deep-space", "busy-stalling", "nonstop-spiral"]
WRITERS, ENTRIES = 40, 125
DAY = dt.timedelta(1)

# The links planted in each of bench/diaries/: a label, and the factor that it goes with. It is
# rarer with "exercise", and with "change" rarer from the seventh week on, when the dose rises.
PLANTED = {
    "surveyor": {"crashed": "short", "nonstop-spiral": "exercise", "busy-stalling": "change"},
    "baker": {"busy-stalling": "no-dose", "nonstop-spiral": "alcohol", "crashed": "change"},
    "archivist": {"nonstop-spiral": "short", "crashed": "meal", "deep-space": "caffeine"},
}
DIARY_VOICES = [
    "a mix of dictated speech and quick typing",
    "plain sincere prose, sometimes rushed and lower-case",
    "wry, spoken, punctuated transcript",
]
DIARY_START, DIARY_DAYS = dt.date(2026, 10, 5), 84

Told = tuple[dict, str]  # the truth of an item or an entry, and its words in the brief


class Teller:
    """Draws the items of one person's entries. `today` is the day that an entry speaks of."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.today = DIARY_START

    def chance(self, odds: float) -> bool:
        return self.random.random() < odds

    def maybe_earlier(self, odds: float) -> dt.date:
        ago = self.random.choice([1, 1, 1, 1, 2, 3]) if self.chance(odds) else 0
        return self.today - DAY * ago

    def sleep(self, short: bool) -> Told:
        truth = {"kind": "sleep", "date": str(self.today)}
        if not self.chance(0.7):
            quality = "poor" if short else "good"
            return truth | {"quality": quality}, f"sleep {quality} last night, no hours"
        lengths = [3, 3.5, 4, 4, 4.5, 5, 5, 5.5] if short else [6, 6.5, 7, 7, 7.5, 8, 8, 8.5, 9]
        hours = truth["hours"] = self.random.choice(lengths)
        if not self.chance(0.2):
            return truth, f"sleep {hours} h last night"
        up = self.random.choice([6, 6.5, 7, 7.5, 8])
        bed, rose = (f"{int(hour)}:{int(hour % 1 * 60):02}" for hour in ((up - hours) % 24, up))
        return truth, f"sleep last night, told only as bed {bed} and up {rose}"

    def dose(self, day: dt.date, name: str, mg: int, taken: bool, mg_odds: float = 0.35) -> Told:
        truth = {"kind": "dose", "date": str(day), "taken": taken}
        words = [f"dose {'taken' if taken else 'NOT taken'} {self._when(day)}", "unnamed"]
        if self.chance(0.5):
            truth["name"], words[1] = name.lower(), name
        if taken and self.chance(mg_odds):
            truth["mg"] = mg
            words.append(f"{mg} mg")
        if taken and self.chance(0.55):
            truth["time"] = self._clock(6, 8)
            words.append(f"at {truth['time']}")
        return truth, ", ".join(words)

    def fact(self, kind: str, day: dt.date, taken: bool) -> Told:
        """A meal, exercise, alcohol or caffeine. An earlier day's drink is last night's."""
        what = "skipped a meal" if kind == "meal" else kind if taken else f"says outright NO {kind}"
        when = self._when(day)
        if kind == "alcohol" and day < self.today:
            day, when = self.today - DAY, "last night"
        return {"kind": kind, "date": str(day), "taken": taken}, f"{what} {when}"

    def episode(self, label: str, day: dt.date, hour: int) -> Told:
        truth, words = {"label": label, "date": str(day)}, f"{label} {self._when(day)}"
        if label == "goblin-hours":
            return truth, "goblin-hours: up right now"
        latest, crashed = hour - 1 if day == self.today else 21, label == "crashed"
        if latest >= 11 and self.chance(0.55 if crashed else 0.15):
            truth["time"] = self._clock(min(13, latest) if crashed else 10, min(latest, 18))
            words += f" from {truth['time']}"
        manners = ["said outright", "said outright, plainly", "shown not named", "figuratively"]
        return truth, f"{words}, {self.random.choice(manners)}"

    def promise(self, people: list[str]) -> Told:
        to = self.random.choice(people) if self.chance(0.6) else None
        words = f"promise to {to}" if to else "promise"
        if not self.chance(0.8):
            return {"to": to, "due": None}, f"{words}, no day"
        days = self.random.choice([0, 1, 1, 1, 2, 3, 4, 5, 6])
        due = self.today + DAY * days
        when = {0: "today/tonight", 1: "tomorrow"}.get(days, f"{due:%A}")
        return {"to": to, "due": str(due)}, f"{words}, due {when}"

    def brief(self, number: int, at: dt.datetime, items: list[Told], words: int) -> Told:
        """One entry's items in any order, perhaps with a decoy and some ordinary life."""
        self.random.shuffle(items)
        parts = [f"{number} ({at:%a %H:%M}, ~{words}w)"]
        parts += [f"[{n}] {told}" for n, (_, told) in enumerate(items, 1)] or ["no items"]
        if self.chance(0.2 if items else 0.5):
            parts.append(f"decoy: {self.random.choice(POOLS['decoys'])}")
        if not items or self.chance(0.5):
            parts.append(f"life: {self.random.choice(POOLS['life'])}")
        truth = {"n": number, "at": f"{at:%Y-%m-%dT%H:%M}", "items": [item for item, _ in items]}
        return truth, " | ".join(parts)

    def _when(self, day: dt.date) -> str:
        return {0: "today", 1: "yesterday"}.get((self.today - day).days, f"on {day:%A}")

    def _clock(self, earliest: int, latest: int) -> str:
        hour = self.random.randint(earliest, latest)
        return f"{hour:02}:{self.random.choice(['00', '00', '00', '30', '30', '15', '45'])}"


def writer(number: int) -> tuple[str, list[Told]]:
    """One writer's heading and briefs, over days that have no links between them."""
    random = Random(number)
    tell, (medicine, doses) = Teller(random), MEDICINES[number % len(MEDICINES)]
    usual, people = (medicine, random.choice(doses)), random.sample(POOLS["people"], 12)
    day, briefs = dt.date(2026, 1, 5) + DAY * random.randrange(200), []
    while len(briefs) < ENTRIES:
        day += DAY
        short, told = tell.chance(0.42), set()
        hours = [2, 8, 9, 10, 12, 14, 16, 17, 19, 20, 21, 22, 23]
        for hour in sorted(random.sample(hours, random.choice([1, 1, 2]))):
            at = dt.datetime.combine(day, dt.time(hour, random.randrange(60)))
            tell.today = day - DAY * (hour < 5)
            items = [] if tell.chance(0.16) else _items(tell, hour, short, usual, people, told)
            told |= {truth.get("kind") for truth, _ in items}
            words = 200 if tell.chance(0.025) else random.choice([12, 18, 25]) + 8 * len(items)
            if number % 10 == 4:  # the terse voice
                words = min(words, 8 + 6 * len(items))
            briefs.append(tell.brief(len(briefs) + 1, at, items, words))
    voice = POOLS["voices"][number % 10]
    return f"Writer: {POOLS['jobs'][number]}. Voice: {voice}.", briefs[:ENTRIES]


def _items(
    tell: Teller, clock: int, short: bool, usual: tuple[str, int], people: list[str], told: set
) -> list[Told]:
    """The items of one entry. `told` holds the kinds that the day's earlier entries had."""
    random, hour, items = tell.random, clock if clock >= 5 else 24, []
    if clock >= 5 and "sleep" not in told and tell.chance(0.38):
        items.append(tell.sleep(short))
    if "dose" not in told and hour > 8 and tell.chance(0.36):
        name, mg = usual
        if not tell.chance(0.8):
            name, doses = random.choice(OTHER_MEDICINES + MEDICINES)
            mg = random.choice(doses)
        items.append(tell.dose(tell.maybe_earlier(0.1), name, mg, tell.chance(0.68)))
    for kind, odds, earlier in (
        ("meal", 0.11, 0.15),
        ("exercise", 0.17, 0.22),
        ("alcohol", 0.11, 1 if hour < 19 else 0.45),
        ("caffeine", 0.11, 0.08),
    ):
        if tell.chance(odds):
            day = tell.maybe_earlier(earlier)
            items.append(tell.fact(kind, day, taken=kind != "meal" and not tell.chance(0.1)))
    for label in random.sample(STATES, random.choice([0, 0, 0, 1, 1, 1, 1, 2])):
        items.append(tell.episode(label, tell.maybe_earlier(0.8 if hour < 11 else 0.17), hour))
    if clock < 5 and tell.chance(0.7):
        items.append(tell.episode("goblin-hours", tell.today, hour))
    return items + [tell.promise(people) for _ in range(random.choice([0] * 7 + [1, 1, 2]))]


def diary(name: str) -> tuple[str, list[Told]]:
    """The heading and briefs of twelve weeks with three planted links."""
    number, planted = list(PLANTED).index(name), PLANTED[name]
    random = Random(900 + number)
    tell, (medicine, doses) = Teller(random), MEDICINES[(1, 2, 4)[number]]
    people, briefs, drank = random.sample(POOLS["people"][:40], 6), [], False
    odds = {  # of each factor on any day: when it is planted, and when it isn't
        "short": (0.3, 0.3),
        "exercise": (0.4, 0.2),
        "no-dose": (0.27, 0.06),
        "meal": (0.27, 0.06),
        "caffeine": (0.27, 0.1),
    }
    for offset in range(DIARY_DAYS):
        day = tell.today = DIARY_START + DAY * offset
        has = {key: tell.chance(pair[key not in planted.values()]) for key, pair in odds.items()}
        has |= {"alcohol": drank, "change": offset >= 42 and "change" in planted.values()}
        drank = tell.chance(0.24)
        if tell.chance(0.07):
            continue
        early = [tell.sleep(has["short"])] if tell.chance(0.8) else []
        if has["no-dose"] or tell.chance(0.55):
            mg = doses[2 if has["change"] else 1]
            early.append(tell.dose(day, medicine, mg, not has["no-dose"], mg_odds=0.65))
        if has["alcohol"]:
            early.append(tell.fact("alcohol", day - DAY, taken=True))
        kinds = (kind for kind in ("exercise", "meal", "caffeine") if has[kind])
        late = [tell.fact(kind, day, taken=kind != "meal") for kind in kinds]
        for label in STATES:
            if tell.chance(_episode_odds(planted.get(label), has)):
                late.append(tell.episode(label, day, 21))
        if tell.chance(0.15):
            late.append(tell.promise(people))
        told = [([9, 10], early), ([21, 22], late)]
        told = told if early and tell.chance(0.5) else [([21, 22], early + late)]
        for hour, items in [(random.choice(hours), items) for hours, items in told]:
            at = dt.datetime.combine(day, dt.time(hour, random.randrange(60)))
            briefs.append(tell.brief(len(briefs) + 1, at, items, 18 + 9 * len(items)))
    heading = f"Writer: {name}; one continuous diary with recurring people and projects."
    return f"{heading} Voice: {DIARY_VOICES[number]}.", briefs


def _episode_odds(factor: str | None, has: dict[str, bool]) -> float:
    if factor is None:
        return 0.1
    without, with_it = {"change": (0.55, 0.05), "exercise": (0.55, 0.02)}.get(factor, (0.08, 0.82))
    return with_it if has[factor] else without


def main(folder: Path) -> None:
    """Write every writer's briefs and their truth to a folder."""
    folder.mkdir(parents=True, exist_ok=True)
    drawn = {f"w{number:02}": writer(number) for number in range(WRITERS)}
    for name, (heading, briefs) in (drawn | {name: diary(name) for name in PLANTED}).items():
        (folder / f"{name}.txt").write_text("\n".join([heading, *(b for _, b in briefs), ""]))
        truths = (f"{json.dumps(truth)}\n" for truth, _ in briefs)
        (folder / f"{name}.truth.jsonl").write_text("".join(truths))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
