"""Items as the JSON of `--json` and of JSON Lines has them."""

import datetime as dt
from collections.abc import Iterable
from typing import Any

from vestige.core.reading.readings import Item, ItemKind

_TAKEN = ("taken", "name", "time")
FIELDS = {
    ItemKind.EPISODE: ("label", "time"),
    ItemKind.SLEEP: ("hours", "quality"),
    ItemKind.DOSE: ("taken", "name", "mg", "time"),
    ItemKind.MEAL: _TAKEN,
    ItemKind.EXERCISE: _TAKEN,
    ItemKind.ALCOHOL: _TAKEN,
    ItemKind.CAFFEINE: _TAKEN,
    ItemKind.COMMITMENT: ("topic", "to", "due"),
}  # beside the date, which every kind has

_LISTS = {ItemKind.EPISODE: "episodes", ItemKind.COMMITMENT: "commitments"}


def item_json(item: Item) -> dict[str, Any]:
    """Return an item with the fields of its kind, each None if it wasn't stated."""
    names = ("kind", "date", *FIELDS[item.kind], "quote", "verdict")
    return {name: _plain(getattr(item, name)) for name in names}


def item_lists(items: Iterable[Item]) -> dict[str, list[dict[str, Any]]]:
    """Sort items into the lists `episodes`, `facts` and `commitments`."""
    lists: dict[str, list[dict[str, Any]]] = {"episodes": [], "facts": [], "commitments": []}
    for item in items:
        lists[_LISTS.get(item.kind, "facts")].append(item_json(item))
    return lists


def _plain(value: object) -> object:
    """Return a date or time as ISO text, and any other value unchanged."""
    if isinstance(value, dt.time):
        return f"{value:%H:%M}"
    return value.isoformat() if isinstance(value, dt.date) else value
