"""Sentence shapes that recur. A shape is a quote, so a quiet entry has no part in one."""

from collections import defaultdict
from collections.abc import Sequence

from vestige.core.counts import sentences
from vestige.core.counts.census import Asked, Census, Gap, Phrase, Row, Seen
from vestige.core.counts.drain import SLOT, Cluster, drain
from vestige.core.counts.trends import Weeks, ranked


def phrases(entries: Sequence[Seen], asked: Asked) -> Census:
    quotable = [entry for entry in entries if not entry.reading.quiet]
    said_in = defaultdict(list)
    for number, entry in enumerate(quotable):
        for words in sentences.normalised(entry.text):
            said_in[tuple(words)].append(number)
    groups = []
    for cluster in drain(said_in):
        numbers = {number for sentence in cluster.sentences for number in said_in[sentence]}
        if len(numbers) >= asked.min_support:
            newest_first = [quotable[number] for number in sorted(numbers, reverse=True)]
            groups.append(((cluster, newest_first[0]), newest_first))
    groups.sort(key=lambda group: group[0][0].template)
    weeks = Weeks(entries)
    rows: list[Row] = [
        Phrase(*_worded(*key), sentences.VERSION, tally)
        for key, tally in ranked(groups, weeks, asked)
    ]
    left_out = {Gap.QUIET: len(entries) - len(quotable)}
    return Census(rows, len(groups), len(entries), left_out, weeks.shown)


def _worded(cluster: Cluster, latest: Seen) -> tuple[str, str]:
    """The shape and an example of it, as its latest entry spells them."""
    members = set(cluster.sentences)
    both = zip(sentences.normalised(latest.text), sentences.as_written(latest.text), strict=True)
    written = next(written for plain, written in both if tuple(plain) in members)
    shape = [
        SLOT if fixed is SLOT or sentences.NUMBER in fixed else word
        for fixed, word in zip(cluster.template, written, strict=True)
    ]
    return sentences.joined(shape), sentences.joined(written)
