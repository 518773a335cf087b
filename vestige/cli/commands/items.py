"""`vestige items`: what an entry tells of, and corrections to it."""

from typing import Any

import click
from msgspec.structs import replace

from vestige.api.entries import AddItem, GetEntry, RemoveItem, SetItem
from vestige.cli import entry_views
from vestige.cli.session import Session, engine_command
from vestige.core.entries import Entry
from vestige.core.errors import Refused
from vestige.core.items.changes import ItemChange
from vestige.core.items.shapes import item_json
from vestige.core.reading.readings import Item, ItemKind, Label
from vestige.engine import Engine
from vestige.wording import say


@click.command()
@click.argument("entry", metavar="ID")
@click.argument("action", required=False, type=click.Choice(["add", "set", "remove"]))
@click.argument("which", metavar="[KIND|NUMBER]", required=False)
@click.option("--date", metavar="WHEN", help="The day that it is about.")
@click.option("--time", metavar="TIME", help="When it began or was taken, such as 15:00.")
@click.option("--label", help="An episode's label.")
@click.option("--hours", metavar="N", help="Hours of sleep.")
@click.option("--quality", metavar="poor|good", help="How you slept.")
@click.option("--taken/--not-taken", default=None, help="Whether you had it or did it.")
@click.option("--name", help="The medicine, meal, drink or exercise.")
@click.option("--mg", metavar="N", help="A dose's strength.")
@click.option("--topic", help="What a commitment is about.")
@click.option("--to", metavar="PERSON", help="Whom a commitment is owed to.")
@click.option("--due", metavar="WHEN", help="The day that a commitment is due.")
@click.option("--quote", metavar="WORDS", default="", help="With add: the entry's words for it.")
@engine_command()
async def items(
    session: Session,
    engine: Engine,
    entry: str,
    action: str | None,
    which: str | None,
    quote: str,
    **values: Any,
) -> None:
    """List, add, correct or remove an entry's episodes, facts and commitments.

    KIND is sleep, dose, meal, exercise, alcohol, caffeine, commitment, or a label such as crashed.
    NUMBER is an item's place in the list. No later reading overwrites a change; "" clears a value.
    """
    change = ItemChange(**values)
    misplaced = (quote and action != "add") or (
        change != ItemChange() and action in (None, "remove")
    )
    if misplaced or (action and which is None):
        raise click.UsageError(say("items.cli.usage"))
    found = await engine.ask(GetEntry(entry))
    if action == "add":
        if which in list(Label):
            which, change = ItemKind.EPISODE, replace(change, label=which)
        found = await engine.ask(AddItem(found.id, which or "", change, quote))
    elif action == "set":
        found = await engine.ask(SetItem(found.id, _numbered(found, which), change))
    elif action == "remove":
        found = await engine.ask(RemoveItem(found.id, _numbered(found, which)))
    session.print_result(
        lambda: [{"number": n, **item_json(item)} for n, item in enumerate(found.reading.items, 1)],
        lambda: entry_views.item_list(found),
    )


def _numbered(entry: Entry, number: str | None) -> Item:
    """Return the item with this number in the list, or refuse the number."""
    by_number = {str(n): item for n, item in enumerate(entry.reading.items, 1)}
    if number not in by_number:
        raise Refused("items.cli.no_number", number=number, id=entry_views.short_id(entry.id).plain)
    return by_number[number]


COMMANDS = [items]
