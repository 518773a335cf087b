"""A count's rows as the JSON that scripts rely on, and as `--robot` lines of the same fields."""

from collections.abc import Iterator
from typing import Any

import msgspec

from vestige.cli.terminal import escape_controls
from vestige.features.counts.rules.census import (
    Census,
    CountRow,
    Doubt,
    PairRow,
    PhraseRow,
    RowTally,
    SequenceRow,
)

_ESCAPES = str.maketrans(
    {"\\": r"\\", "\r": r"\r", "\n": r"\n", "\u2028": r"\u2028", "\u2029": r"\u2029"}
)


def census_json(census: Census) -> list[dict[str, Any]]:
    """Return a count's rows as JSON for scripts."""
    return [_row_json(row, census) for row in census.rows]


def robot_lines(rows: list[dict[str, Any]]) -> Iterator[str]:
    """Yield a `result_N_field=value` line for each field of each row.

    A string is given bare, null as nothing, and any other value as its JSON.
    """
    for number, row in enumerate(msgspec.to_builtins(rows)):
        for field, value in row.items():
            if not isinstance(value, str):
                value = "" if value is None else msgspec.json.encode(value).decode()
            if "\\" in value or not value.isprintable():
                value = escape_controls(value.translate(_ESCAPES))
            yield f"result_{number}_{field}={value}\n"


def _row_json(row: CountRow, census: Census) -> dict[str, Any]:
    """Return one row of any count as JSON."""
    match row:
        case SequenceRow():
            return {"labels": row.labels, "days": row.days, "entries": row.entries}
        case PairRow():
            coverage = dict([("entries", census.entries), *census.left_out.items()])
            return {
                "label": row.label,
                "tag": row.tag,
                **_tally_json(row.tally),
                "coverage": coverage,
            }
        case PhraseRow():
            words = {"shape": row.shape, "example": row.example, "loose": row.loose}
            return {**words, "normaliser": row.normaliser, **_tally_json(row.tally)}
        case Doubt():
            return {
                "id": row.id,
                "confidence": row.confidence,
                "reasons": row.reasons,
                "earlier": row.earlier,
                "date": row.moment.date,
                "at": row.moment.at and row.moment.isoformat(),
                "origin": row.origin,
                "label": row.label,
                "text": row.text,
                "annotations": row.annotations,
            }


def _tally_json(tally: RowTally) -> dict[str, Any]:
    """Return the JSON keys for a row's entries, days and trend."""
    fields: dict[str, Any] = {"count": len(tally.entries), "days": tally.days}
    if trend := tally.trend:
        weeks = [{"week": week, "count": count} for week, count in trend.weeks.items()]
        fields |= {"growth": trend.growth, "earlier": trend.earlier, "later": trend.later}
        fields["weeks"] = weeks
    return fields | {"entries": tally.entries}
