"""An entry as the JSON that scripts rely on. Keys may be added here, and never renamed."""

from typing import Any

from msgspec import structs

from vestige.core.corrections import fields_of
from vestige.core.entries import Entry
from vestige.core.learning.review import fields_of_lesson


def entry_json(entry: Entry) -> dict[str, Any]:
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
            {"id": each.rule, **fields_of_lesson(each.lesson), "quote": each.quote}
            for each in entry.advice
        ],
        "recurrence_link": entry.recurrence_link,
        "observations": entry.observations,
        "callout": entry.callout,
        "cut_off": entry.cut_off,
        "annotations": entry.annotations,
        "safety_message": entry.safety_message,
        "lenses": {
            lens: {**structs.asdict(read), "tags": (*read.tags, *read.state_tags)}
            for lens, read in entry.lenses.items()
        },
    }
