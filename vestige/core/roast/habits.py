"""Material from what the entries tell of: labels, links, hours and promises."""

from collections import defaultdict
from collections.abc import Iterator

from vestige.core.excerpts import trim
from vestige.core.patterns.comparisons import Comparer
from vestige.core.patterns.identity import Key, Kind
from vestige.core.patterns.pattern import Standing
from vestige.core.patterns.window import NAMED, Mark
from vestige.core.reading import Label
from vestige.core.roast.month import Bit, Month, phrase
from vestige.wording import amount, lookup

WITH_A_SUBJECT = (Label.BUSY_STALLING, Label.DEEP_SPACE, Label.NONSTOP_SPIRAL)


def labels(month: Month) -> Iterator[Bit]:
    for label in NAMED:
        marks = [mark for mark in month.window.marks if mark.label is label]
        if len(marks) > 1:
            yield _quoting(month, label, marks, (label,))
        for tag, count in month.fair_tags(marks, label)[:1] if label in WITH_A_SUBJECT else ():
            if count > 2 or count == 2 >= len(marks) / 2:  # else it is only scenery
                about = [mark for mark in marks if tag in mark.tags]
                yield _quoting(month, f"{label}_on", about, (label, tag), tag=tag.replace("-", " "))


def small_hours(month: Month) -> Iterator[Bit]:
    marks = [mark for mark in month.window.timed if month.hours and mark.moment in month.hours]
    if len(marks) > 1:
        yield _quoting(month, "small_hours", marks, ("small-hours", Label.GOBLIN_HOURS))


def links(month: Month) -> Iterator[Bit]:
    """A link that is clear over its own window, with this month's share of it."""
    comparer = Comparer(month.window)
    for pattern in month.patterns:
        if not pattern.stands or pattern.standing is not Standing.CLEAR:
            continue
        match pattern.signature.key:
            case Key(label=Label() as label, tags=(tag,)) if month.is_fair(tag):
                found, about = comparer.with_tags(label, (tag,)), (tag,)
                facts = {"tag": tag.replace("-", " ")}
            case Key(label=Label() as label, after=Label() as earlier):
                found, about = comparer.after(label, earlier), (f"after-{earlier}",)
                facts = {"after": earlier.shown}
            case Key(label=Label() as label, weekday=str(weekday), block=str(block)):
                found, about = comparer.in_slot(label, weekday, block), (f"{weekday}-{block}",)
                facts = {"weekday": weekday.title(), "block": block}
            case _:
                continue
        inside, outside = found.inside, found.outside
        theirs = set(pattern.entries)
        marks = [mark for mark in month.window.marks if mark.id in theirs]
        if inside.hits > 1 and inside.hits * outside.of > outside.hits * inside.of:
            facts |= {"label": label.shown, "hits": f"{inside.hits}", "of": f"{inside.of}"}
            facts["inside"] = f"{inside.hits} of {amount(inside.of, 'entry')}"
            facts["outside"] = f"{outside.hits} of the {outside.of}"
            kind = pattern.signature.kind
            yield Bit(
                "slot" if kind is Kind.TEMPORAL else kind.value, marks, (label, *about), facts
            )


def promises(month: Month) -> Iterator[Bit]:
    """The joke is on how much is said. Whether it was then done isn't known."""
    by_topic = defaultdict(list)
    for mark in month.window.marks:
        if mark.topic and not phrase("off_limits.health").search(mark.topic.replace("-", " ")):
            by_topic[mark.topic].append(mark)
    for topic, marks in by_topic.items():
        said = [
            words
            for mark in marks
            if month.may_quote(mark)
            and (commitment := month.entries[mark.id].reading.commitment.value)
            and (words := trim(commitment.quote))
        ]
        if len(marks) > 2 and said:
            quotes = {"quote": said[-1]} | ({"earlier": said[0]} if said[0] != said[-1] else {})
            facts = month.counts(marks) | {"topic": _as_written(topic, said)}
            yield Bit("promises", marks, (topic, "promises"), facts, quotes)


def missed(month: Month) -> Iterator[Bit]:
    for thing in lookup("roast.missable"):
        marks = month.window.by_tags.get((f"no-{thing}",), ())
        if len(marks) > 1:
            yield Bit(
                "missed", marks, ("missed", f"no-{thing}"), month.counts(marks) | {"thing": thing}
            )


def _quoting(
    month: Month, pool: str, marks: list[Mark], about: tuple[str, ...], **facts: str
) -> Bit:
    """The counts, and the best quote with its date and time, if any entry may be quoted."""
    facts |= month.counts(marks)
    for mark, words in month.quotes(marks)[:1]:
        facts["date"] = month.date(mark.moment.date)
        if mark.moment.at:
            facts["time"] = f"{mark.moment.at:%H:%M}"
        return Bit(pool, marks, about, facts, {"quote": words})
    return Bit(pool, marks, about, facts)


def _as_written(topic: str, said: list[str]) -> str:
    spaced = topic.replace("-", " ")
    return next((name for name in (spaced.title(),) if name in " ".join(said)), spaced)
