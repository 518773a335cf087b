"""What narrows the history, or a search."""

import datetime as dt

from msgspec import Struct

from vestige.core.moments import parse_moment
from vestige.core.reading import Label
from vestige.core.settings import parse_choice


class Filter(Struct, frozen=True):
    """Limits on the label, tag and dates of the entries to list or search."""

    label: Label | None = None
    tag: str | None = None
    since: dt.date | None = None
    until: dt.date | None = None


def parse_filter(
    label: str | None, tag: str | None, since: str | None, until: str | None, zone: dt.tzinfo
) -> Filter:
    """Build a filter from typed values, refusing an unknown label or a bad date."""

    def day(text: str | None) -> dt.date | None:
        return None if text is None else parse_moment(text, zone).date

    return Filter(
        None if label is None else parse_choice(Label, label), tag, day(since), day(until)
    )
