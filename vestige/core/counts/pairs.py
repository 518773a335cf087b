"""Activities and trouble: entries by label and tag."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter

from vestige.core.counts.census import Asked, Census, Gap, Pair, Row, Seen
from vestige.core.counts.trends import Weeks, ranked
from vestige.core.reading import Label, Tag

TROUBLE = (Label.CRASHED, Label.BUSY_STALLING, Label.NONSTOP_SPIRAL)


def activities(entries: Sequence[Seen], asked: Asked) -> Census:
    """Count the entries under each pair of a label and a tag."""
    return _count_pairs(entries, asked, tuple(Label), lambda tags: {tag.name for tag in tags})


def trouble(entries: Sequence[Seen], asked: Asked) -> Census:
    """Count the entries with a label of trouble, each once: under its leading tag, or none."""
    return _count_pairs(entries, asked, TROUBLE, lambda tags: [tags[0].name if tags else ""])


def _count_pairs(
    entries: Sequence[Seen],
    asked: Asked,
    labels: Sequence[Label],
    under: Callable[[list[Tag]], Iterable[str]],
) -> Census:
    """Count the entries that have one of `labels`, by label and by the tags that `under` picks."""
    groups, left_out = defaultdict(list), Counter({Gap.UNLABELLED: 0})
    for entry in reversed(entries):
        if (label := entry.reading.label.counted) is None:
            left_out[Gap.UNLABELLED] += 1
        elif label in labels:
            if not (names := under(entry.reading.counted_tags)):
                left_out[Gap.UNTAGGED] += 1
            for name in names:
                groups[label, name].append(entry)
    weeks = Weeks(entries)
    rows: list[Row] = [
        Pair(label, tag or None, tally)
        for (label, tag), tally in ranked(sorted(groups.items(), key=itemgetter(0)), weeks, asked)
    ]
    return Census(rows, len(groups), len(entries), dict(left_out), weeks.shown)
