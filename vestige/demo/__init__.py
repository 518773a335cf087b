"""A made-up month and one spoken clip. Neither is training data."""

import datetime as dt
from pathlib import Path

import msgspec
from msgspec import Struct

from vestige.api.captures import AddAudio, AddText

MONTH = Path(__file__).with_name("month.jsonl")
CLIP = Path(__file__).with_name("clip.ogg")


class _Line(Struct, frozen=True):
    days_ago: int
    time: str
    text: str
    persona: str | None = None


def month(today: dt.date) -> list[AddText]:
    """Return the calls that add the demo's typed entries, oldest first, ending yesterday."""
    lines = msgspec.json.Decoder(_Line).decode_lines(MONTH.read_bytes())
    return [
        AddText(line.text, _at(today, line.days_ago, line.time), line.persona) for line in lines
    ]


def spoken(today: dt.date) -> AddAudio:
    """Return the call that adds the demo's audio clip as an entry of yesterday."""
    return AddAudio(str(CLIP), _at(today, 1, "15:40"))


def _at(today: dt.date, days_ago: int, time: str) -> str:
    """Return the ISO text of a time on a day some days ago."""
    return f"{today - dt.timedelta(days_ago)}T{time}"
