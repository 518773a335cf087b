"""Entries whose readings come from the labels of the training data, through the real vote."""

import datetime as dt
import json
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from tests.scripted import ITEM_MARK, marked, marked_item
from vestige.core.entries import Entry, Origin, Persona
from vestige.core.moments import Moment
from vestige.core.reading.corrections import final_reading
from vestige.core.reading.readings import (
    Care,
    Commitment,
    Flag,
    FlagKind,
    Label,
    Lens,
    LensReading,
)
from vestige.core.voice.follow_ups import follow_up
from vestige.core.voice.observations import observe
from vestige.core.words import kebab

DATA = Path(__file__).parents[2] / "training" / "data"
WRITERS = ("care", "deadpan", "denial", "dictated", "texting", "workdays")
NOON = Moment.of(dt.datetime(2027, 1, 5, 12, tzinfo=dt.UTC))


def entry(text, persona=Persona.WITNESS, **seen):
    """An entry that all three lenses read alike."""
    lenses = dict.fromkeys(Lens, LensReading("test", **{"care": Care.LIGHT} | seen))
    care = lenses[Lens.LITERAL].care
    unread = Entry("id", text, NOON, Origin.SPOKEN, persona, lenses=lenses, screened=care)
    return replace(unread, reading=final_reading(unread, None))


def marked_entry(text, persona=Persona.WITNESS):
    """An entry with the items that the scripted model's marks give, and the marks taken out."""
    plain = ITEM_MARK.sub(r"\g<quote>", text)
    spans = map(marked_item, ITEM_MARK.finditer(text))
    items = tuple(replace(span, start=plain.index(span.quote)) for span in spans)
    return entry(plain, persona, items=items, care=marked(text).care)


def revised(entry, **fields):
    return replace(entry, reading=replace(entry.reading, **fields))


def answered(entries):
    """The entries with what Vestige said to each, in turn."""
    done = []
    for each in entries:
        earlier = done[:-41:-1]
        question = follow_up(each.text, each.reading, each.persona, earlier)
        asked = replace(each, follow_up=question if each.reading.light else None)
        done.append(replace(asked, observations=observe(asked, earlier)))
    return done


@cache
def labelled():
    files = [(DATA / f"{writer}.jsonl").read_bytes() for writer in WRITERS]
    return [json.loads(line) for file in files for line in file.splitlines()]


def as_entry(row, persona):
    flags = [
        Flag(FlagKind(kind), tuple(row[kind]))
        for kind in ("contradiction", "time_mismatch")
        if row.get(kind)
    ]
    if again := row.get("again"):
        flags.append(Flag(FlagKind.UNSUPPORTED_RECURRENCE, (again,)))
    promise = row.get("commitment")
    if promise and promise.get("vague"):
        flags.append(Flag(FlagKind.VAGUE_COMMITMENT, (promise["quote"],)))
    missed = [f"no {tag}" for tag in row.get("missed_tags", ())]
    return entry(
        row["text"],
        persona,
        label=Label(row["label"]),
        cue=row.get("cue"),
        tags=tuple(map(kebab, [*row.get("tags", ()), *missed])),
        state_tags=tuple(map(kebab, row.get("state_tags", ()))),
        commitment=promise and Commitment(promise["quote"], promise.get("topic")),
        flags=tuple(flags),
        care=Care.QUIET if row.get("quiet") or row.get("urgent") else Care.LIGHT,
        foreign=row.get("foreign", False),
    )
