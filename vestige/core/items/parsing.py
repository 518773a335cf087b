"""Reads an item's day, time and amounts from its words."""

from vestige.core.moments import Moment
from vestige.core.reading.readings import Item, ItemKind, ItemSpan, Verdict
from vestige.core.words import kebab


def parse_item(span: ItemSpan, verdict: Verdict, text: str, moment: Moment) -> Item:
    """Make an item of a span in an entry's text. What the words don't state stays None."""
    name = kebab(span.name or "") or None
    promised = span.kind is ItemKind.COMMITMENT
    return Item(
        span.kind,
        moment.date,
        verdict,
        span.quote or None,
        span.span if span.quote else None,
        label=span.label,
        quality=span.quality,
        taken=span.taken,
        name=None if promised else name,
        topic=name if promised else None,
        to=kebab(span.to or "") or None,
    )
