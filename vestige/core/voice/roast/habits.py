"""Material from what the entries tell of: labels, links, hours and promises."""

from collections import defaultdict
from collections.abc import Iterator

from vestige.core.patterns.comparisons import Comparer
from vestige.core.patterns.identity import PatternKey, PatternKind
from vestige.core.patterns.pattern import Standing
from vestige.core.patterns.window import NAMED
from vestige.core.reading.readings import Label
from vestige.core.voice.roast.month import Month, RoastMaterial
from vestige.core.voice.tasks import is_everyday_thing, is_ordinary_task
from vestige.wording import amount

WITH_A_SUBJECT = (Label.BUSY_STALLING, Label.DEEP_SPACE, Label.NONSTOP_SPIRAL)


def labels(month: Month) -> Iterator[RoastMaterial]:
    """Yield Roast material about each recurring label, and about what it was usually on."""
    for label in NAMED:
        marks = [mark for mark in month.window.marks if mark.label is label]
        if len(marks) > 1:
            yield RoastMaterial(label, marks, (label,), month.counts(marks))
        for tag, count in month.fair_tags(marks, label)[:1] if label in WITH_A_SUBJECT else ():
            if count > 2 or count == 2 >= len(marks) / 2:  # else it is only scenery
                about = [mark for mark in marks if tag in mark.tags]
                facts = month.counts(about) | {"tag": tag.replace("-", " ")}
                yield RoastMaterial(f"{label}_on", about, (label, tag), facts)


def small_hours(month: Month) -> Iterator[RoastMaterial]:
    """Yield Roast material about entries made in the small hours, if there are several."""
    marks = [mark for mark in month.window.timed if month.hours and mark.moment in month.hours]
    if len(marks) > 1:
        yield RoastMaterial(
            "small_hours", marks, ("small-hours", Label.GOBLIN_HOURS), month.counts(marks)
        )


def links(month: Month) -> Iterator[RoastMaterial]:
    """Yield Roast material about each clear link, with this month's counts for it."""
    comparer = Comparer(month.window)
    for pattern in month.patterns:
        if not pattern.stands or pattern.standing is not Standing.CLEAR:
            continue
        match pattern.signature.key:
            case PatternKey(label=Label() as label, tags=(tag,)) if is_everyday_thing(tag):
                found, about = comparer.with_tags(label, (tag,)), (tag,)
                facts = {"tag": tag.replace("-", " ")}
            case PatternKey(label=Label() as label, after=Label() as earlier):
                found, about = comparer.after(label, earlier), (f"after-{earlier}",)
                facts = {"after": earlier.shown}
            case PatternKey(label=Label() as label, weekday=str(weekday), block=str(block)):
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
            yield RoastMaterial(
                "slot" if kind is PatternKind.TEMPORAL else kind.value,
                marks,
                (label, *about),
                facts,
            )


def promises(month: Month) -> Iterator[RoastMaterial]:
    """Yield Roast material about everyday tasks that were promised three times or more.

    The joke is on how much is said. Whether it was then done isn't known.
    """
    by_topic = defaultdict(list)
    for mark in month.window.marks:
        commitment = month.entries[mark.id].reading.commitment.value
        if commitment and is_ordinary_task(commitment.quote):
            by_topic[mark.topic].append(mark)
    for topic, marks in by_topic.items():
        if topic and len(marks) > 2 and is_everyday_thing(topic):
            facts = month.counts(marks) | {"topic": topic.replace("-", " ")}
            yield RoastMaterial("promises", marks, (topic, "promises"), facts)
