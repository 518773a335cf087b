"""How well a profile reads labelled entries, through the shipped runtime, the vote and the parser.

With no file, the project's test sets are scored. A line of a file needs `text`, and a figure is
printed if the file has its field: those of training/data/, `conflict`, `care`, `feelings`,
`also_ok`, or `at` and `truth` as in bench/diaries/.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

import click
import trio
from rich.console import Console
from rich.table import Table

from bench.harness import quick_option
from bench.scoring import harms, items, labels
from bench.scoring.cases import Case, decode, held_out, read
from training.splits import Split
from vestige.core.reading.readings import Lens
from vestige.device.host import this_computer
from vestige.models.compact.profile import CompactProfile
from vestige.models.files.cache import ModelCache
from vestige.models.profiles import Profiles, required_models

Sets = dict[str, list[Case]]

QUICK_ENTRIES = 40


def table(title: str, columns: dict[str, dict[str, str]]) -> Table:
    """Build a table from named columns, leaving out empty rows."""
    drawn = Table("", *columns, title=title, title_justify="left")
    for row in next(iter(columns.values())):
        if any(cells := [column[row] for column in columns.values()]):
            drawn.add_row(row, *cells)
    return drawn


def side_by_side(
    title: str, sets: Sets, score: Callable[[Sequence[Case]], dict[str, str]]
) -> Table:
    """Build a table with a column for each set, and one for all of them together."""
    together = {"all": [case for cases in sets.values() for case in cases]} if len(sets) > 1 else {}
    return table(title, {name: score(cases) for name, cases in (sets | together).items()})


def tables(sets: Sets) -> Iterator[Table]:
    """Yield every table for which these sets are labelled."""
    by_people = {name: cases for name, cases in sets.items() if "also_ok" in cases[0].fields}
    written = {name: cases for name, cases in sets.items() if name not in by_people}
    with_items = {name: cases for name, cases in written.items() if "truth" in cases[0].fields}
    with_label = {name: cases for name, cases in written.items() if "label" in cases[0].fields}
    for title, chosen, score in (
        ("Real text", by_people, harms.figures),
        ("Care, on written text", written, harms.figures),
        ("Items", with_items, items.figures),
        ("Entries written to fit a label", with_label, labels.figures),
    ):
        if chosen:
            yield side_by_side(title, chosen, score)
    if together := [case for cases in with_label.values() for case in cases]:
        alone = {lens or "vote": labels.alone(together, lens) for lens in (*Lens, None)}
        yield table("Each lens alone", alone)
        yield table("True labels (rows) and the vote's (columns)", labels.confusion(together))


@click.command(help=__doc__)
@quick_option
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--profile", "name", default="compact", help="Its models are fetched if need be.")
@click.option("--limit", type=click.IntRange(1), help="Score only so many entries of each set.")
@click.option("--validation", is_flag=True, help="Score the validation sets, and not the test's.")
@click.option(
    "--real",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder of real texts that training/README.md describes.",
)
def main(
    quick: bool,
    files: tuple[Path, ...],
    name: str,
    limit: int | None,
    validation: bool,
    real: Path | None,
) -> None:
    limit = limit or (QUICK_ENTRIES if quick else None)
    given = {file.stem: decode(file.read_bytes().splitlines()) for file in files}
    wanted = given or held_out(Split.VALIDATION if validation else Split.TEST, real)
    host = this_computer()
    cache = ModelCache(host.models)
    with closing(Profiles(host.home, cache, CompactProfile(cache))) as profiles:
        choice = profiles.named(name)
        models = required_models(choice, speech=False, search=False)
        cache.get(models, lambda _: None, threading.Event())

        async def read_all() -> Sets:
            profile = profiles.of(choice)
            return {key: await read(profile, rows[:limit]) for key, rows in wanted.items() if rows}

        sets = trio.run(read_all)
    console = Console()
    for each in tables(sets):
        (console if console.is_terminal else Console(width=240)).print(each)


if __name__ == "__main__":
    main()
