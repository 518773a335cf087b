"""The episodes, facts and commitments on a line of JSON Lines."""

import datetime as dt
from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta, Struct

from vestige.core.entries import Entry, ItemEdit
from vestige.core.errors import Refused
from vestige.core.items.changes import MOST_HOURS, MOST_MG
from vestige.core.items.shapes import FIELDS
from vestige.core.moments import parse_moment
from vestige.core.parsing.days import speaking_day
from vestige.core.reading.corrections import find_quote
from vestige.core.reading.readings import Item, ItemKind, Label, SleepQuality, Verdict
from vestige.core.settings import parse_choice
from vestige.core.words import MAX_NAME, kebab
from vestige.exchange.dates import parse_time

Name = Annotated[str, Meta(max_length=MAX_NAME)]


class LineItem(Struct, frozen=True):
    """One object in a line's `episodes`, `facts` or `commitments`."""

    kind: ItemKind | None = None
    quote: str | None = None
    date: str | None = None
    time: str | None = None
    label: str | None = None
    hours: Annotated[float, Meta(ge=0, le=MOST_HOURS)] | None = None
    quality: SleepQuality | None = None
    taken: bool | None = None
    name: Name | None = None
    mg: Annotated[float, Meta(ge=0, le=MOST_MG)] | None = None
    topic: Name | None = None
    to: Name | None = None
    due: str | None = None


def edits_of(entry: Entry, items: list[LineItem], kind: ItemKind | None) -> Iterator[ItemEdit]:
    """Yield an edit that adds each of a list's items as the user's own, except any Brain Dump.

    With no `kind`, each must give its own or is refused. A quote that the entry lacks is dropped.
    """
    for given in items:
        if not (its_kind := kind or given.kind):
            raise Refused("imports.why.no_kind")
        label = parse_choice(Label, given.label or "") if its_kind is ItemKind.EPISODE else None
        if label is Label.BRAIN_DUMP:
            continue
        values = {
            "label": label,
            "time": parse_time(given.time) if given.time else None,
            "hours": given.hours,
            "quality": given.quality,
            "taken": its_kind is not ItemKind.MEAL if given.taken is None else given.taken,
            "mg": given.mg,
            "due": _date(given.due),
            **{name: kebab(getattr(given, name) or "") or None for name in ("name", "topic", "to")},
        }
        date = _date(given.date) or speaking_day(entry.moment)
        item = Item(its_kind, date, Verdict.USER, **{n: values[n] for n in FIELDS[its_kind]})  # type: ignore[arg-type]
        quote = given.quote and find_quote(entry.text, given.quote)
        span = (start := entry.text.find(quote), start + len(quote)) if quote else None
        yield ItemEdit(its_kind, span, item)


def _date(text: str | None) -> dt.date | None:
    """Parse text as a date, or return None if it is empty."""
    return parse_moment(text, dt.UTC).date if text else None
