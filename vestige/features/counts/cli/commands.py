"""The commands that count entries, and those of the review loop: context and annotate."""

import gc
import math
from functools import partial
from typing import Any

import click
from click.core import ParameterSource

from vestige.api.entries import History
from vestige.cli import terminal
from vestige.cli.commands.entries import entry_argument
from vestige.cli.commands.finding import effective_limit, filter_options
from vestige.cli.entry_views import short_id
from vestige.cli.json_output import entry_json
from vestige.cli.session import Session, engine_command, mention_waiting
from vestige.cli.terminal import print_hint
from vestige.core.entries import Origin
from vestige.engine import Engine
from vestige.features.counts.api import Annotate, Count, GetContext
from vestige.features.counts.cli import views
from vestige.features.counts.cli.json_output import census_json, robot_lines
from vestige.features.counts.rules import remarks
from vestige.features.counts.rules.annotations import parse_annotation
from vestige.features.counts.rules.census import MIN_SUPPORT, Census, CountKind
from vestige.wording import say

HOW_MANY = click.IntRange(0, 10**9)
ONLY_FOR = {
    "trend": (CountKind.ACTIVITIES, CountKind.TROUBLE),
    "min_support": (CountKind.PHRASES, CountKind.SEQUENCES),
    "labels": (CountKind.SEQUENCES,),
    "min_confidence": (CountKind.CORRECTIONS,),
    "origin": (CountKind.CORRECTIONS,),
    "pending": (CountKind.CORRECTIONS,),
}


def _one_of(choices: type[CountKind | Origin]) -> click.Choice[str]:
    """Return a click choice among an enum's values, in any case."""
    return click.Choice([choice.value for choice in choices], case_sensitive=False)


@click.command()
@click.argument("kind", type=_one_of(CountKind), metavar="KIND")
@filter_options
@click.option("--offset", type=HOW_MANY, default=0, metavar="N", help="Skip this many rows.")
@click.option("--trend", is_flag=True, help="Activities, trouble: by week, and what grows first.")
@click.option(
    "--min-support",
    type=click.IntRange(1, 10**9),
    default=MIN_SUPPORT,
    metavar="N",
    help=f"Phrases: in this many entries. Sequences: on this many days. Without it: {MIN_SUPPORT}.",
)
@click.option("--labels", metavar="A,B", help="Sequences: only this one, with all of its entries.")
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1),
    default=0,
    metavar="P",
    help="Corrections: at least this likely to be wrong.",
)
@click.option("--origin", type=_one_of(Origin), help="Corrections: only entries made this way.")
@click.option("--pending", is_flag=True, help="Corrections: only those with no annotation yet.")
@click.option("--robot", is_flag=True, help="Print result_N_field=value lines.")
@engine_command()
async def count(
    session: Session, engine: Engine, kind: str, robot: bool, labels: str | None, **options: Any
) -> None:
    """Count all entries: activities, trouble, phrases, corrections or sequences."""
    _check_usage(CountKind(kind), robot and session.as_json, options["min_confidence"])
    among = {name: options.pop(name) for name in History.__struct_fields__}
    among["limit"] = among["limit"] if robot else effective_limit(session, among["limit"])
    order = () if labels is None else tuple(labels.split(","))
    call = Count(kind, History(**among), labels=order, **options)
    gc.disable()  # a count makes a million objects and no cycle, and then this process ends
    census = await engine.ask(call)
    if robot:
        click.echo("".join(robot_lines(census_json(census))), nl=False)
    elif census.rows or session.as_json:
        session.print_result(
            partial(census_json, census), partial(views.census, census, session.today)
        )
    _print_hints(session, call, census)
    await mention_waiting(engine)


def _check_usage(kind: CountKind, two_forms: bool, confidence: float) -> None:
    """Raise a usage error for options that don't go with this count, or with each other."""
    context = click.get_current_context()
    for name, kinds in ONLY_FOR.items():
        if kind not in kinds and context.get_parameter_source(name) is not ParameterSource.DEFAULT:
            slots = {"option": f"--{name.replace('_', '-')}", "kinds": " and ".join(kinds)}
            raise click.UsageError(say("counts.cli.not_for", kind=kind, **slots))
    if two_forms:
        raise click.UsageError(say("counts.cli.two_forms"))
    if math.isnan(confidence):  # which is outside no range
        raise click.BadParameter(say("counts.cli.not_a_number"), param_hint="'--min-confidence'")


def _print_hints(session: Session, call: Count, census: Census) -> None:
    """Print the notes under a count: why it is empty, which page it is, and what it left out."""
    among, shown = call.among, len(census.rows)
    if not census.entries:
        filtered = any((among.label, among.tag, among.since, among.until, call.origin))
        print_hint(say("cli.no_matches" if filtered else "cli.no_entries"))
        return
    if not census.total:
        narrowed = call.labels or call.min_confidence
        print_hint(
            say("cli.no_matches") if narrowed else remarks.why_empty(call.kind, call.min_support)
        )
    elif not shown:
        print_hint(say("counts.cli.past_the_end", total=census.total))
    elif shown < census.total:
        first, last = among.offset + 1, among.offset + shown
        print_hint(say("counts.cli.page", first=first, last=last, total=census.total))
    if shown and call.trend:
        print_hint(remarks.weeks_compared(census, session.today))
    if call.kind == CountKind.TROUBLE or any(census.left_out.values()):
        print_hint(remarks.coverage(census))


@click.command()
@entry_argument
@click.option("--before", type=HOW_MANY, default=1, metavar="N", help="How many earlier entries.")
@click.option("--after", type=HOW_MANY, default=1, metavar="N", help="How many later entries.")
@engine_command()
async def context(session: Session, engine: Engine, entry: str, before: int, after: int) -> None:
    """Show an entry between its neighbours: one on each side, unless told."""
    found = await engine.ask(GetContext(entry, before, after))
    placed = enumerate((*found.before, found.entry, *found.after), -len(found.before))
    session.print_result(
        lambda: [{**entry_json(each), "offset": offset} for offset, each in placed],
        partial(views.surroundings, found, session.today),
    )


@click.command()
@entry_argument
@click.option("--kind", required=True, help="What the label is about, such as review.")
@click.option("--label", required=True, help='Any words. "" removes the annotation.')
@engine_command()
async def annotate(session: Session, engine: Engine, entry: str, kind: str, label: str) -> None:
    """Give an entry a label of your own. It replaces any of the same kind."""
    found = await engine.ask(Annotate(entry, kind, label))
    made = parse_annotation(kind, label)
    row = {"id": found.id, "kind": made.kind, "label": made.label}
    line = say(
        f"counts.cli.{'annotated' if made.label else 'removed'}",
        **row | {"id": short_id(found.id).plain},
    )
    session.print_result(lambda: [row], partial(terminal.text, line))


COMMANDS = [count, context, annotate]
