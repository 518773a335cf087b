"""An entry's Reading: what each lens gave for each surface, before the vote."""

from collections.abc import Callable, Iterator

from kivy.uix.widget import Widget

from vestige.core.entries import Entry
from vestige.core.reading.readings import Lens, LensReading
from vestige.ui import theme
from vestige.ui.parts.values import describe_value
from vestige.ui.phrasing import dotted
from vestige.ui.widgets.layout import Card, Row, at_top
from vestige.ui.widgets.text import Text
from vestige.wording import amount, say

SURFACES: dict[str, Callable[[LensReading], object]] = {
    "label": lambda read: read.label,
    "behavioral": lambda read: read.tags,
    "state": lambda read: read.state_tags,
    "vocabulary": lambda read: read.tone,
    "commitment": lambda read: read.commitment,
}


def lens_cards(entry: Entry) -> Iterator[Widget]:
    """Yield a card for each lens with what it read in the entry, and then the entry's details."""
    for lens in Lens:
        name = Text(say(f"app.lenses.{lens}"), theme.HEADING)
        if read := entry.lenses.get(lens):
            rows = (_row(surface, of(read)) for surface, of in SURFACES.items())
            yield Card(name, *rows, Text(read.model, theme.SMALL))
        else:
            yield Card(name, Text(say("app.entry.no_lens"), theme.ASIDE))
    recurrence = say("app.entry.recurs" if entry.recurrence_link else "app.entry.no_recurrence")
    attempts = amount(entry.attempts, "attempt") if entry.attempts else None
    yield Text(recurrence, theme.SMALL)
    yield Text(dotted(entry.moment.zone, attempts, entry.last_error), theme.SMALL)


def _row(surface: str, value: object) -> Widget:
    """Return a row with a surface's name and what a lens gave for it."""
    name = Text(say(f"app.surfaces.{surface}"), theme.ASIDE, theme.FAINT)
    name.size_hint_x = 0.75
    said = Text(describe_value(value), theme.ASIDE, theme.INK) if value else Text("–", theme.ASIDE)
    return Row(at_top(name), at_top(said), gap=theme.GAP)
