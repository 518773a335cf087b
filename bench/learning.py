"""Whether learned rules help, with the real compact models, and how quick mining is.

    python -m bench.learning [--development] [--no-timings]

Each simulated user has a diary, in which they correct every wrong label, and five phrases of their
own, each corrected in entries of three days. They keep every proposal, sound or not. Then come new
entries. The text around a phrase is from entries that the lenses weren't trained on.
"""

import datetime as dt
import json
import random
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence

import click
import trio
from msgspec import Struct
from msgspec.structs import replace

from bench.harness import (
    command,
    cpu_time_option,
    diary_file,
    examples,
    quick_option,
    report,
    seconds,
    throwaway_host,
)
from training.splits import Split, lines
from vestige.api.captures import AddText
from vestige.api.entries import Edit, History
from vestige.api.exchange import Import
from vestige.api.upkeep import SetSetting
from vestige.api.waiting import AwaitReading
from vestige.core.entries import Entry
from vestige.core.lessons import PhraseRule
from vestige.core.reading.corrections import Correction, final_reading
from vestige.core.reading.readings import Label
from vestige.core.settings import SmallHours
from vestige.device.host import Host
from vestige.engine import Duty, Engine, open_engine
from vestige.features.counts.api import Annotate
from vestige.features.learning.api import Decide, Decision, GetLearned, VerifyLedger
from vestige.features.learning.rules.lifecycle import RuleState

DIARY, LATER, OTHERS = 50, 6, 60  # entries before; with each phrase after; and without one


class Told(Struct, frozen=True):
    text: str
    label: Label
    sort: str  # "phrase", "denial" or "other"


class Writer:
    def __init__(self, phrases: list[str], words: dict, rows: list[dict], seed: int) -> None:
        self.random, self.words = random.Random(seed), words
        self.phrases = dict(zip(Label, (phrase.split("|") for phrase in phrases), strict=False))
        self.rows = self.random.sample(rows, len(rows))

    def ordinary(self, count: int) -> list[Told]:
        rows = (self.rows.pop() for _ in range(count))
        return [Told(row["text"], Label(row["label"]), "other") for row in rows]

    def own(self, times: int) -> Iterator[Told]:
        for label, forms in self.phrases.items():
            for _ in range(times):
                yield Told(self._framed("frames", self.random.choice(forms)), label, "phrase")

    def denied(self) -> Iterator[Told]:
        for form, *_ in self.phrases.values():
            if not form.startswith("no "):
                yield Told(self._framed("denials", form), Label.BRAIN_DUMP, "denial")

    def _framed(self, frames: str, phrase: str) -> str:
        """With a Brain Dump, so that the phrase is all there is to go by."""
        self.rows.remove(row := next(row for row in self.rows if row["label"] == Label.BRAIN_DUMP))
        frame = self.random.choice(self.words[frames])
        return frame.format(phrase=phrase, Phrase=phrase[0].upper() + phrase[1:], rest=row["text"])


async def read(engine: Engine, told: Sequence[Told], today: dt.date) -> list[Entry]:
    """One a day, up to yesterday."""
    saved = [
        await engine.ask(AddText(each.text, f"{today - dt.timedelta(days)}T14:00"))
        for days, each in enumerate(told, 1)
    ]
    return [await engine.ask(AwaitReading(entry.id)) for entry in saved]


async def live(host: Host, writer: Writer, tally: Counter) -> None:
    time, today = [host.now()], host.now().date()
    async with open_engine(replace(host, now=lambda: time[0]), Duty.CAPTURES) as engine:
        diary = [*writer.ordinary(DIARY), *writer.own(3)]
        writer.random.shuffle(diary)
        for told, entry in zip(diary, await read(engine, diary, today), strict=True):
            if told.sort == "phrase" or entry.reading.label.value is not told.label:
                await engine.ask(Edit(entry.id, correction=Correction(told.label)))
                tally["other corrections"] += told.sort == "other"
        await engine.ask(SetSetting("learning", "true"))
        while (learned := await engine.ask(GetLearned())).new:
            for rule in (p.rule for p in learned.proposals if p.rule.state is RuleState.PROPOSED):
                await engine.ask(Decide(rule.id, Decision.KEEP))
            time[0] += dt.timedelta(days=1)
        rules = [p.rule.lesson for p in learned.proposals if isinstance(p.rule.lesson, PhraseRule)]
        print("; ".join(f"{rule.words}: {rule.label}" for rule in rules))
        tally["rules"] += len(rules)

        later = [*writer.own(LATER), *writer.denied(), *writer.ordinary(OTHERS)]
        for told, entry in zip(later, await read(engine, later, today), strict=True):
            before = final_reading(replace(entry, advice=()), SmallHours()).label.value
            after = entry.reading.label.value
            tally[told.sort, "entries"] += 1
            tally[told.sort, "before"] += before is told.label
            tally[told.sort, "after"] += after is told.label
            tally[told.sort, "offered"] += told.label in (after, entry.suggested_label)
            tally[told.sort, "advised"] += any(
                isinstance(a.lesson, PhraseRule) for a in entry.advice
            )


async def helps(development: bool, quick: bool) -> None:
    every = tomllib.loads(await trio.Path(__file__).with_name("own_words.toml").read_text())
    words = every["development" if development else "report"]
    if quick:
        words["users"] = words["users"][:1]
    written = lines(Split.VALIDATION if development else Split.TEST).values()
    rows = [json.loads(line) for writer in written for line in writer]
    rows = [row for row in rows if not any(map(row.get, ("foreign", "quiet", "urgent")))]
    tally = Counter()
    for seed, phrases in enumerate(words["users"], 0 if development else 100):
        with throwaway_host() as host:
            await live(host, Writer(phrases, words, rows, seed), tally)

    def row(name: str, sort: str) -> list[object]:
        total = tally[sort, "entries"]
        shares = (tally[sort, key] / total for key in ("before", "after", "offered", "advised"))
        return [name, total, *(f"{share:.1%}" for share in shares)]

    users, others = len(words["users"]), tally["other corrections"]
    print(f"{users} users, {tally['rules']} rules kept, {others} corrections of other entries")
    report(
        ("Later entries", "Count", "Right before", "Right after", "Right or suggested", "Advised"),
        [row("With a phrase", "phrase"), row("Denying one", "denial"), row("Others", "other")],
    )


async def timings(size: int) -> list[object]:
    """One entry in a hundred has been annotated with a label."""
    with throwaway_host() as host:
        async with open_engine(host, Duty.NONE) as engine:
            await engine.ask(Import(diary_file(host, examples(), size, labelled=True)))
            await engine.ask(SetSetting("learning", "true"))
            for entry in await engine.ask(History(limit=size // 100, offset=size // 2)):
                await engine.ask(Annotate(entry.id, "correction", entry.reading.label.value or ""))
            calls = GetLearned(), GetLearned(), VerifyLedger()
            times = [await seconds(engine.ask, call) for call in calls]
        whole, _ = command(host, "proposals")
    return [f"{size:,}", *(f"{time:.2f} s" for time in (*times, whole))]


@click.command(help=__doc__)
@quick_option
@cpu_time_option
@click.option("--development", is_flag=True, help="The users that the thresholds were chosen on.")
@click.option("--timings/--no-timings", "timed", default=True)
def main(quick: bool, development: bool, timed: bool) -> None:
    trio.run(helps, development, quick)
    if timed:
        report(
            ("Entries", "First mining", "Again", "Verify", "`proposals`"),
            [trio.run(timings, size) for size in ((3_000,) if quick else (3_000, 30_000))],
        )


if __name__ == "__main__":
    main()
