"""A pattern as the JSON that scripts rely on. Keys may be added here, and never renamed."""

from typing import Any

from vestige.core.patterns.pattern import Pattern
from vestige.core.patterns.quotes import Quote
from vestige.core.roast.lines import Roast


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
        "link": pattern.link,
        "folded_under": pattern.folded_under,
        "listed": pattern.listed,
        "callout": pattern.callout,
        "quotes": [{"entry": q.entry, "date": q.moment.date, "text": q.text} for q in quotes],
    }


def roast_json(roast: Roast) -> dict[str, Any]:
    lines = [{"text": line.text, "entries": line.entries} for line in roast.lines]
    return {"lines": lines, "persona": roast.persona, "note": roast.note}
