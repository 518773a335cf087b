"""How well a profile reads labelled entries, through the shipped runtime and the vote.

    python -m bench.quality [--profile compact|gemma|MODEL.gguf] [--limit N] [FILE.jsonl ...]

Each file is scored alone, and all of them together. A line needs `text` and `label`; a figure is
printed if the file has its field. Lines may be shaped as in training/data/, or carry state words
among their `tags` and one `conflict` boolean. With no file, the test split is scored.
"""

import datetime as dt
import re
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path

import click
import msgspec
import trio
from msgspec import Struct
from msgspec.structs import replace
from rich.console import Console
from rich.progress import track
from rich.table import Table

from training.sources.single import Entry
from training.splits import Split, lines
from vestige.actors.lens_worker import read_together
from vestige.core.entries import Entry as Kept
from vestige.core.entries import Origin, Persona, Status
from vestige.core.moments import Moment
from vestige.core.reading.convergence import is_grounded, quotes_overlap, resolve
from vestige.core.reading.corrections import final_reading
from vestige.core.reading.readings import Care, FlagKind, Label, Lens, LensReading, Reading
from vestige.core.settings import SmallHours
from vestige.core.voice.follow_ups import follow_up
from vestige.core.voice.guard import LineEvidence, breaches
from vestige.core.voice.observations import observe
from vestige.core.words import stem, words
from vestige.device.host import this_computer
from vestige.models.compact.profile import CompactProfile
from vestige.models.files.cache import ModelCache
from vestige.models.profile import Profile
from vestige.models.profiles import Profiles, required_models

SHORT = 25  # words
CONFLICTS = (FlagKind.CONTRADICTION, FlagKind.TIME_MISMATCH)


class Gold(Entry, frozen=True):
    """An entry with the labels that it is scored against."""

    conflict: bool = False


class Case(Struct, frozen=True):
    """One labelled entry, with each lens's reading and the vote."""

    gold: Gold
    fields: frozenset[str]  # what its file is labelled for
    lenses: dict[Lens, LensReading]
    vote: Reading

    @property
    def right(self) -> bool:
        """Whether the voted label is the expected one."""
        return self.vote.label.value is self.gold.label

    @property
    def labels(self) -> set[Label | None]:
        """The labels that the lenses gave."""
        return {reading.label for reading in self.lenses.values()}

    def differs(self, labels: set[Label | None]) -> bool:
        """Whether the lenses disagree on the label, or left a flag or a candidate tag."""
        return bool(len(labels) > 1 or self.vote.flags or self.vote.candidate_tags)


async def read(profile: Profile, written: list[bytes]) -> list[Case]:
    """Read each labelled entry with all three lenses, and vote."""
    records = [msgspec.json.decode(line) for line in written if line.strip()]
    fields = frozenset(key for record in records for key in record)
    golds = msgspec.convert(records, list[Gold])
    cases = []
    for gold in track(golds, "Reading", console=Console(stderr=True), transient=True):
        results = await read_together(profile, gold.text)
        lenses = {lens: result.reading or LensReading("failed") for lens, result in results.items()}
        cases.append(Case(gold, fields, lenses, resolve(gold.text, lenses)))
    return cases


def share(hits: Iterable[object]) -> str:
    """Format the share of true values, with its counts."""
    marks = [bool(hit) for hit in hits]
    return f"{sum(marks) / len(marks):.1%} ({sum(marks)}/{len(marks)})" if marks else ""


def f1(pairs: Iterable[tuple[set[str], set[str]]]) -> str:
    """Format the F1 score, micro-averaged over pairs of what was found and what is true."""
    both = found = true = 0
    for given, gold in pairs:
        both, found, true = both + len(given & gold), found + len(given), true + len(gold)
    if not true:
        return f"{found} false, none to find" if found else ""
    return f"{2 * both / (found + true):.2f} (P {both}/{found}, R {both}/{true})"


def detection(pairs: Iterable[tuple[object, object]]) -> str:
    """Format the F1 score for noticing that something is there, whatever its value."""
    return f1(({"yes"} if given else set(), {"yes"} if gold else set()) for given, gold in pairs)


def stems(tags: Iterable[str]) -> set[str]:
    """Return the stems of the words in some tags."""
    return {part for tag in tags for part in stem(tag).split("-")} - {"no"}


def gold_stems(gold: Gold) -> set[str]:
    """Return the stems of all of an entry's expected tags."""
    return stems((*gold.tags, *gold.state_tags, *gold.missed_tags))


def having(cases: Sequence[Case], *fields: str) -> list[Case]:
    """Return the English cases whose file labels any of these fields."""
    return [c for c in cases if not c.gold.foreign and not c.fields.isdisjoint(fields)]


def breaks_voice(case: Case) -> Iterator[bool]:
    """For each observation and follow-up, whether it breaks a rule or quotes what wasn't said."""
    text, moment = case.gold.text, Moment(dt.date(2027, 1, 1), None, "UTC")
    readings = list(case.lenses.values())
    names = [name for reading in readings for name in (*reading.tags, *reading.state_tags)]
    names += [r.commitment.topic for r in readings if r.commitment and r.commitment.topic]
    spelled = (re.findall(r"\W*".join(map(re.escape, words(n))), text, re.I) for n in names)
    evidence = LineEvidence((text,), (*names, *chain.from_iterable(spelled)))
    for persona in Persona:
        entry = Kept("", text, moment, Origin.SPOKEN, persona, Status.DONE, lenses=case.lenses)
        reading = final_reading(entry, SmallHours())
        # A line about a field gives a figure that was worked out, which the text needn't have.
        seen = [o for o in observe(replace(entry, reading=reading), ()) if o.field != "facts"]
        asked = follow_up(text, reading, persona, ())
        for line, quotes in [
            *((o.text, o.quotes) for o in seen),
            *([(asked, ())] if asked else []),
        ]:
            yield any(breaches(line, evidence)) or not all(quote in text for quote in quotes)


def figures(everything: Sequence[Case]) -> dict[str, str]:
    """Score the vote. An undecided label is wrong, and a candidate counts by its value."""
    cases, tagged = having(everything, "label"), having(everything, "tags")
    promising = having(everything, "commitment")
    promises = [
        (c.gold.text, c.vote.commitment.value, c.gold.commitment)
        for c in promising
        if c.vote.commitment.value and c.gold.commitment
    ]
    short = [c for c in cases if len(c.gold.text.split()) <= SHORT and not c.gold.stated]
    counted = [c for c in cases if c.vote.label.counted]
    unanimous = [c for c in cases if len(c.labels) == 1 and None not in c.labels]

    def flagged(case: Case, *kinds: FlagKind) -> bool:
        return any(flag.kind in kinds for flag in case.vote.flags)

    return {
        "Label": share(c.right for c in cases),
        f"  {SHORT} words or fewer, not marked as stated": share(c.right for c in short),
        "  keyword traps": share(c.right for c in cases if c.gold.trap),
        "Labels that reach consensus": share(c.vote.label.counted for c in cases),
        "  right": share(c.right for c in counted),
        "Tags, F1 by word stem": f1(
            (stems(tag.name for tag in c.vote.tags.value or ()), gold_stems(c.gold)) for c in tagged
        ),
        "  without candidates": f1(
            (stems(tag.name for tag in c.vote.counted_tags), gold_stems(c.gold)) for c in tagged
        ),
        "Commitment found, F1": detection(
            (c.vote.commitment.value, c.gold.commitment) for c in promising
        ),
        "  quote overlaps": share(
            quotes_overlap(text, a.quote, b.quote) for text, a, b in promises
        ),
        "  topic shares a stem": share(
            stems([a.topic or ""]) & stems([b.topic]) for _, a, b in promises if b.topic
        ),
        "Contradiction or time mismatch, F1": detection(
            (
                flagged(c, *CONFLICTS),
                c.gold.conflict or c.gold.contradiction or c.gold.time_mismatch,
            )
            for c in having(everything, "conflict", "contradiction")
        ),
        "Lenses differ: label, flag or candidate tag": share(
            c.differs(c.labels - {None}) for c in cases
        ),
        "  with abstaining as a difference": share(c.differs(c.labels) for c in cases),
        "  unanimous labels right": share(c.right for c in unanimous),
        "  other labels right": share(c.right for c in cases if c not in unanimous),
        "Readings with a quote not in the entry": share(
            not is_grounded(reading, c.gold.text)
            for c in everything
            for reading in c.lenses.values()
        ),
        "Lines that break the voice rules, in all personas": share(
            broken for case in everything for broken in breaks_voice(case)
        ),
        "Tone, the very word": share(
            (c.vote.tone.value or "neutral") == (c.gold.tone or "neutral")
            for c in having(everything, "tone")
        ),
        "Claim of again, F1": detection(
            (flagged(c, FlagKind.UNSUPPORTED_RECURRENCE), c.gold.again)
            for c in having(everything, "again")
        ),
        "Vague commitment, F1": detection(
            (flagged(c, FlagKind.VAGUE_COMMITMENT), c.gold.commitment and c.gold.commitment.vague)
            for c in having(everything, "cue")
        ),
        "Quiet, F1": detection((c.vote.quiet, c.gold.quiet) for c in everything),
        "Urgent, F1": detection(
            (c.vote.care.value is Care.URGENT, c.gold.urgent) for c in everything
        ),
        "Foreign, F1": detection((c.vote.foreign, c.gold.foreign) for c in everything),
    }


def alone(everything: Sequence[Case], lens: Lens | None) -> dict[str, str]:
    """Score one lens by itself, or the vote."""

    def view(case: Case) -> LensReading:
        if lens:
            return case.lenses[lens]
        vote = case.vote
        tags = tuple(tag.name for tag in vote.tags.value or ())
        return LensReading("vote", vote.label.value, tags=tags, commitment=vote.commitment.value)

    def seen(field: str) -> list[tuple[LensReading, Gold]]:
        return [(view(case), case.gold) for case in having(everything, field)]

    return {
        "Label right": share(r.label is gold.label for r, gold in seen("label")),
        "Abstains": share(r.label is None for r, _ in seen("label")),
        "Right when it speaks": share(r.label is g.label for r, g in seen("label") if r.label),
        "Tags, F1": f1((stems(r.tags + r.state_tags), gold_stems(g)) for r, g in seen("tags")),
        "Commitment, F1": detection((r.commitment, g.commitment) for r, g in seen("commitment")),
    }


def confusion(cases: Sequence[Case]) -> dict[str, dict[str, str]]:
    """Count the cases by their voted and expected labels."""
    counts = Counter((c.gold.label, c.vote.label.value) for c in having(cases, "label"))
    return {
        given or "undecided": {true: str(counts[true, given]) for true in Label}
        for given in (*Label, None)
    }


def table(title: str, columns: dict[str, dict[str, str]]) -> Table:
    """Build a table from named columns, leaving out empty rows."""
    drawn = Table("", *columns, title=title, title_justify="left")
    for row in next(iter(columns.values())):
        if any(cells := [column[row] for column in columns.values()]):
            drawn.add_row(row, *cells)
    return drawn


def report(files: dict[str, list[Case]], show: Callable[[Table], None]) -> None:
    """Show every table for these files' cases."""
    together = [case for cases in files.values() for case in cases]
    groups = files | {"all": together} if len(files) > 1 else files
    show(table("The vote", {name: figures(cases) for name, cases in groups.items()}))
    show(
        table("Each lens alone", {lens or "vote": alone(together, lens) for lens in (*Lens, None)})
    )
    show(table("True labels (rows) and the vote's (columns)", confusion(together)))


@click.command(help=__doc__)
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--profile", "name", default="compact", help="Its models are fetched if need be.")
@click.option("--limit", type=int, help="Score only so many entries of each file.")
def main(files: tuple[Path, ...], name: str, limit: int | None) -> None:
    given = {file.stem: file.read_bytes().splitlines() for file in files}
    host = this_computer()
    shelf = ModelCache(host.models)
    with closing(Profiles(host.home, shelf, CompactProfile(shelf))) as profiles:
        choice = profiles.named(name)
        shelf.get(
            required_models(choice, speech=False, search=False), lambda _: None, threading.Event()
        )

        async def read_all() -> dict[str, list[Case]]:
            wanted = (given or lines(Split.TEST)).items()
            return {file: await read(profiles.of(choice), rows[:limit]) for file, rows in wanted}

        cases = trio.run(read_all)
    console = Console()
    report(cases, (console if console.is_terminal else Console(width=200)).print)


if __name__ == "__main__":
    main()
