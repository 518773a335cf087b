"""A pattern as the JSON that scripts rely on. Keys may be added here, and never renamed."""

from typing import Any

from vestige.core.patterns.detection import Pattern
from vestige.core.patterns.quotes import Quote


def pattern_json(pattern: Pattern, quotes: list[Quote]) -> dict[str, Any]:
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
        "callout": pattern.callout,
        "quotes": [{"entry": q.entry, "date": q.moment.date, "text": q.text} for q in quotes],
    }
