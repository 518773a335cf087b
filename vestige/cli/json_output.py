"""Entries and patterns as the JSON that scripts rely on. Keys may be added, and never renamed."""

from typing import Any

from msgspec import structs

from vestige.core.entries import Entry
from vestige.core.lessons import lesson_json
from vestige.core.patterns.pattern import Pattern
from vestige.core.patterns.quotes import PatternQuote
from vestige.core.reading.corrections import fields_of
from vestige.core.voice.roast.lines import Roast


def entry_json(entry: Entry) -> dict[str, Any]:
    """Return an entry as `--json` prints it."""
    moment, reading = entry.moment, entry.reading
    notes = {name: getattr(reading, name).note for name in ("label", "tags", "tone", "commitment")}
    return {
        "id": entry.id,
        "text": entry.text,
        "origin": entry.origin,
        "persona": entry.persona,
        "follow_up": entry.follow_up,
        "date": moment.date,
        "time": moment.at and f"{moment.at:%H:%M}",
        "at": moment.at and moment.isoformat(),
        "zone": moment.zone,
        "status": entry.status,
        "attempts": entry.attempts,
        "last_error": entry.last_error,
        **fields_of(reading),
        "notes": {name: note for name, note in notes.items() if note},
        "suggested_label": entry.suggested_label,
        "rules": [
            {"id": each.rule, **lesson_json(each.lesson), "quote": each.quote}
            for each in entry.advice
        ],
        "recurrence_link": entry.recurrence_link,
        "observations": entry.observations,
        "callout": entry.callout,
        "cut_off": entry.cut_off,
        "annotations": entry.annotations,
        "safety_message": entry.safety_message,
        "lenses": {
            lens: structs.asdict(read)
            | {"tags": (*read.tags, *read.state_tags), "items": () if reading.quiet else read.items}
            for lens, read in entry.lenses.items()
        },
    }


def pattern_json(pattern: Pattern, quotes: list[PatternQuote]) -> dict[str, Any]:
    """Return a pattern and its quotes as `--json` prints them."""
    until = pattern.life.skipped_until
    return {
        "id": pattern.id,
        "kind": pattern.signature.kind,
        "key": pattern.signature.key,
        "title": pattern.title,
        "state": pattern.life.state,
        "standing": pattern.standing,
        "text": pattern.text,
        "entries": pattern.entries,
        "first_seen": pattern.first_seen.isoformat(),
        "last_seen": pattern.last_seen.isoformat(),
        "skipped_until": until and until.astimezone().isoformat(timespec="seconds"),
        "link": pattern.link,
        "folded_under": pattern.folded_under,
        "listed": pattern.listed,
        "finding": pattern.finding,
        "unclear_since": pattern.unclear_since,
        "callout": pattern.callout,
        "quotes": [{"entry": q.entry, "date": q.moment.date, "text": q.text} for q in quotes],
    }


def roast_json(roast: Roast) -> dict[str, Any]:
    """Return a Roast as `--json` prints it."""
    lines = [{"text": line.text, "entries": line.entries} for line in roast.lines]
    return {"lines": lines, "persona": roast.persona, "note": roast.note}
