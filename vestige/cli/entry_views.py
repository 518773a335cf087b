"""How entries look in the terminal."""

import datetime as dt
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from vestige.cli.terminal import console, dotted, grid, one_line, text
from vestige.core.entries import Entry, Status
from vestige.core.items.chips import chip_words
from vestige.core.lessons import lesson_kind, lesson_title
from vestige.core.moments import Moment, short_date, weekday_name
from vestige.core.reading.care import why_quiet
from vestige.core.reading.corrections import Reeval, advised
from vestige.core.reading.readings import Commitment, Field, Item, Label, LensReading, Verdict
from vestige.core.search import SearchHit
from vestige.wording import amount, say

EXCERPT = 240
ONE_LINE_WIDTH = (
    72  # columns; with fewer, an entry's id, time and label leave no room for its words
)

Row = tuple[RenderableType, ...]


def short_id(whole: str) -> Text:
    """Return an id for display, cut to eight characters if it is a random one.

    One that came from a file is left whole, since it may differ only at its end.
    """
    return text(whole[:8] if len(whole) >= 24 and whole.isalnum() else whole, "faint")


def day(date: dt.date, today: dt.date) -> str:
    """Word a date as its weekday and a short date."""
    return f"{weekday_name(date)[:3]} {short_date(date, today)}"


def when(moment: Moment, today: dt.date) -> str:
    """Word a moment as its day and, if known, its time."""
    return f"{day(moment.date, today)} {_clock(moment)}".strip()


def heading(entry: Entry, today: dt.date) -> Text:
    """Return an entry's first line: its label, when it was made, and its id."""
    label = Text() if entry.safety_message else _label(entry)
    return dotted(label, text(when(entry.moment, today)), short_id(entry.id))


def reading(entry: Entry, today: dt.date, *, with_text: bool = True) -> RenderableType:
    """Return an entry at a glance: its heading, text, reading and Vestige's remarks."""
    blocks: list[RenderableType] = [_marked_text(entry)] if with_text else []
    blocks += [grid(*rows) for rows in (list(_fields(entry)), list(_remarks(entry))) if rows]
    return Group(heading(entry, today), *(Padding(b, (1, 0, 0, 2)) for b in blocks))


def with_lenses(entry: Entry, today: dt.date) -> RenderableType:
    """Return an entry in full, with what each lens read in it."""
    rows = [(text(lens, "bold"), _lens(read)) for lens, read in entry.lenses.items()]
    facts = [entry.origin, entry.persona, entry.moment.zone]
    facts += [amount(entry.attempts, "attempt")] if entry.attempts else []
    blocks: list[RenderableType] = [grid(*rows)] if rows else []
    blocks.append(text(" · ".join(facts), "faint"))
    return Group(reading(entry, today), *(Padding(block, (1, 0, 0, 2)) for block in blocks))


def item_list(entry: Entry) -> RenderableType:
    """Return an entry's items, numbered, each with the words that tell it."""
    rows = []
    for number, item in enumerate(entry.reading.items, 1):
        remarks = (item.quote and f"“{one_line(item.quote)}”", say(f"cli.verdicts.{item.verdict}"))
        about = text("  ".join(filter(None, remarks)), "faint")
        rows.append((text(str(number), "faint"), Text("  ").join((_chip(item, entry), about))))
    return grid(*rows) if rows else text(say("items.cli.none", id=short_id(entry.id).plain))


def history(entries: Sequence[Entry], today: dt.date) -> RenderableType:
    """Return a list of entries by day: a line for each, or two in a narrow terminal."""
    lines, width = [], console().width
    for date, same_day in groupby(entries, lambda entry: entry.moment.date):
        lines.append(text(day(date, today), "bold"))
        for entry in same_day:
            label = _label(entry)
            label.pad_right(max(0, 15 - label.cell_len))
            parts = (short_id(entry.id), text(f"{_clock(entry.moment):5}"), label)
            head, words = Text("  ").join((Text(), *parts)), Text(f"  {one_line(entry.text[:200])}")
            lines += [head + words] if width >= ONE_LINE_WIDTH else [head, words]
    for line in lines:
        line.truncate(width, overflow="ellipsis")
    return Group(*lines)


def results(found: Sequence[SearchHit], today: dt.date) -> RenderableType:
    """Return search results with the text around each match. Those related by meaning are last."""
    blocks: list[RenderableType] = []
    for by_words, matches in groupby(found, lambda match: bool(match.spans)):
        if not by_words:
            blocks += [text(say("search.related"), "bold"), Text()]
        for match in matches:
            blocks += [heading(match.entry, today), Padding(_excerpt(match), (0, 0, 1, 2))]
    return Group(*blocks)


def _excerpt(match: SearchHit) -> Text:
    """Return the text around a search's first match, with the matches highlighted."""
    whole = match.entry.text
    first = match.spans[0][0] if match.spans and len(whole) > EXCERPT else 0
    at = start = max(0, first - EXCERPT // 3)
    end = start + EXCERPT
    excerpt = Text("…" if start else "")
    for begin, stop in (span for span in match.spans if span[0] < end):
        excerpt += text(whole[at:begin]) + text(whole[begin:stop], "match")
        at = stop
    return excerpt + text(whole[at:end] + ("…" if max(at, end) < len(whole) else ""))


def changes(reeval: Reeval) -> RenderableType:
    """Return a table of the old and new value of each field that a new reading would change."""
    return grid(
        *(
            (
                text(name.replace("_", " "), "faint"),
                text(f"{_describe_value(old)}  →  {_describe_value(new)}"),
            )
            for name, (old, new) in reeval.shown_diff.items()
        )
    )


def _clock(moment: Moment) -> str:
    """Return a moment's time as HH:MM, or "" if it has only a date."""
    return f"{moment.at:%H:%M}" if moment.at else ""


def _label(entry: Entry) -> Text:
    """Return an entry's label in its colour, or why it has none."""
    label = entry.reading.label
    if entry.status is not Status.DONE:
        return text(say(f"cli.status.{entry.status}"), "note")
    if entry.reading.quiet or label.value is None:
        return text(say("cli.quiet" if entry.reading.quiet else "cli.undecided"), "faint")
    return text(label.value.shown + ("" if label.verdict.counts else "?"), label.value)


def _marked_text(entry: Entry) -> Text:
    """Return an entry's text, with what its observations quote underlined."""
    marked = text(entry.text)
    quotes = (text(quote).plain for seen in entry.observations for quote in seen.quotes)
    marked.highlight_words(list(quotes) or ["\0"], "underline")
    return marked


def _fields(entry: Entry) -> Iterator[Row]:
    """Yield a table row for any error, then for each field of an entry's reading.

    An entry that is quiet or not yet read shows only the error. Empty fields are left out, but for
    the label.
    """

    def row(name: str, value: str, field: Field[Any] | None = None) -> Row:
        verdict = field and say(f"cli.verdicts.{field.verdict}")
        remark = text(f"  {verdict}" if verdict else "", "faint")
        return text(say(f"cli.fields.{name}"), "faint"), text(value) + remark

    kept = entry.reading
    if entry.last_error:
        yield row("error", entry.last_error)
    if kept.quiet or entry.status is not Status.DONE:
        return
    yield row("label", kept.label.note or _votes(entry), kept.label)
    if suggested := entry.suggested_label:
        how = say("learning.cli.take", id=short_id(entry.id).plain, label=suggested)
        yield _remarked("suggested", text(suggested.shown, suggested), how)
    for advice in entry.advice:
        yield _remarked(
            lesson_kind(advice.lesson), text(lesson_title(advice.lesson)), advice.rule[:8]
        )
    if kept.items:
        chips = (_chip(item, entry) for item in kept.items)
        yield text(say("cli.fields.items"), "faint"), Text(" ").join(chips)
    if kept.counted_tags:
        yours = kept.tags if kept.tags.verdict is Verdict.USER else None
        yield row("tags", ", ".join(tag.shown for tag in kept.counted_tags), yours)
    if kept.candidate_tags:
        yield row("maybe", ", ".join(tag.shown for tag in kept.candidate_tags))
    if kept.tone.value:
        yield row("tone", kept.tone.value, kept.tone if kept.tone.verdict is Verdict.USER else None)
    said = kept.commitment.value
    if said and (kept.light or kept.commitment.verdict.counts) and not entry.is_quoted(said.quote):
        yield row("commitment", _describe_value(said), kept.commitment)


def _chip(item: Item, entry: Entry) -> Text:
    """Return an item's words in brackets, with a question mark if it doesn't count yet."""
    words = chip_words(item, entry.moment.date)
    return text(f"[{words}{'' if item.verdict.counts else '?'}]", item.label or "")


def _remarked(name: str, value: Text, remark: str) -> Row:
    """Return a table row with a name, a value and a faint remark after it."""
    return text(say(f"learning.cli.{name}"), "faint"), Text() + value + text(f"  {remark}", "faint")


def _votes(entry: Entry) -> str:
    """Word an entry's label, with how many lenses voted for it if a vote decided it."""
    label = entry.reading.label
    if label.value is None:
        return say("cli.no_label")
    if label.verdict in (Verdict.USER, Verdict.CLOCK, Verdict.RULE):
        return label.value.shown
    votes = sum(read.label is label.value for read in advised(entry).values())
    return say("cli.votes", label=label.value.shown, votes=votes) if votes else label.value.shown


def _remarks(entry: Entry) -> Iterator[Row]:
    """Yield a row for an entry's safety message, and each observation, callout and follow-up.

    A quiet entry with no safety message opens with an acknowledgment, and why it is quiet.
    """
    if entry.safety_message:
        yield Text("!", "alert"), text(entry.safety_message, "bold")
    elif entry.reading.quiet:
        yield (text(say("care.acknowledgment")),)
        yield (text(why_quiet(entry), "faint"),)
    for seen in entry.observations:
        yield Text("›", "voice"), text(seen.text, "voice")
    if entry.callout:
        yield Text("◆", "callout"), text(entry.callout.text, "callout")
    if entry.follow_up:
        yield Text("?", "bold"), text(entry.follow_up, "bold")


def _lens(read: LensReading) -> RenderableType:
    """Return a table of what one lens read."""
    found = {
        "label": read.label or say("cli.abstains"),
        "tags": read.tags,
        "state": read.state_tags,
        "tone": read.tone,
        "commitment": read.commitment,
    }
    rows = [
        (text(say(f"cli.fields.{name}").ljust(10), "faint"), text(_describe_value(value)))
        for name, value in found.items()
        if value
    ]
    return grid(*rows, (text(say("cli.fields.model"), "faint"), text(read.model, "faint")))


def _describe_value(value: object) -> str:
    """Word any value of a reading for display: a label, tags or a commitment."""
    match value:
        case Label():
            return value.shown
        case Commitment(quote, topic):
            return f"“{quote}”" + (f" ({topic})" if topic else "")
        case dict():
            return ", ".join(f"{name} {item}" for name, item in value.items())
        case [_, *_]:
            return ", ".join(map(_describe_value, value))
        case None | []:
            return say("cli.none")
    return str(value)
