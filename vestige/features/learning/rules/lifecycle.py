"""A rule's life, from proposal to tombstone. It is never stored: it is the ledger, replayed."""

import datetime as dt
import re
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from vestige.core.ledger import LedgerLine, RecordKind
from vestige.core.lessons import Lesson
from vestige.core.words import jaccard
from vestige.features.learning.rules.phrases import SearchableText

REST = dt.timedelta(days=90)
SAME_CLUSTER = 0.4
TOMBSTONE_REACH = 0.5

_ADJECTIVE = re.compile(r"(?<=\w{3})(?:(?<=(\w))\1)?(?:i|ish)$")  # as the stemmer leaves it


class RuleState(StrEnum):
    """Where a rule is in its life."""

    PROPOSED = "proposed"
    KEPT = "kept"
    IGNORED = "ignored"
    FORGOTTEN = "forgotten"


TRANSITIONS = {
    (RuleState.PROPOSED, RecordKind.KEEP): RuleState.KEPT,
    (RuleState.PROPOSED, RecordKind.EDIT): RuleState.KEPT,
    (RuleState.PROPOSED, RecordKind.IGNORE): RuleState.IGNORED,
    (RuleState.IGNORED, RecordKind.PROPOSE): RuleState.PROPOSED,
    (RuleState.IGNORED, RecordKind.KEEP): RuleState.KEPT,
    (RuleState.IGNORED, RecordKind.EDIT): RuleState.KEPT,
    (RuleState.KEPT, RecordKind.EDIT): RuleState.KEPT,
    (RuleState.KEPT, RecordKind.FORGET): RuleState.FORGOTTEN,
    (RuleState.FORGOTTEN, RecordKind.RESTORE): RuleState.KEPT,
}
REVIEW = frozenset(kind for _, kind in TRANSITIONS)


class LearnedRule(Struct, frozen=True):
    """A proposal, and whatever has become of it. A note takes the same path."""

    id: str
    state: RuleState
    since: dt.datetime
    place: int  # in the ledger, of the record that gave it this state
    wordings: dict[str, Lesson]  # by record, from the proposal's to the user's latest

    @property
    def lesson(self) -> Lesson:
        """What the rule says, in its latest wording."""
        return next(reversed(self.wordings.values()))

    @property
    def edited(self) -> bool:
        """Whether the user has reworded it."""
        return list(self.wordings) != [self.id]

    @property
    def rests_until(self) -> dt.date | None:
        """The date from which an ignored rule may be proposed again; None for any other."""
        return self.since.date() + REST if self.state is RuleState.IGNORED else None

    def resembles(self, lesson: Lesson, enough: float) -> bool:
        """Return whether any of the rule's wordings is at least `enough` like a lesson."""
        return any(likeness(lesson, own) >= enough for own in self.wordings.values())


def replay(lines: Mapping[int, LedgerLine]) -> list[LearnedRule]:
    """Work out the rules and their states from the ledger's lines. An erased one is left out."""
    rules: dict[str, LearnedRule] = {}
    for place, line in lines.items():
        record = line.record
        wording = {record.id: line.said} if isinstance(line.said, Lesson) else {}
        if record.kind is RecordKind.PROPOSE and not record.about:
            rules[record.id] = LearnedRule(record.id, RuleState.PROPOSED, record.at, place, wording)
        for rule in (rules[id_] for id_ in record.about if id_ in rules):
            if state := TRANSITIONS.get((rule.state, record.kind)):
                rules[rule.id] = replace(
                    rule,
                    state=state,
                    since=record.at,
                    place=place,
                    wordings=rule.wordings | wording,
                )
    return [rule for rule in rules.values() if rule.wordings]


def likeness(one: Lesson, other: Lesson) -> float:
    """Return the share of word roots that two lessons have in common, from 0 to 1."""
    return jaccard(word_roots(one.words), word_roots(other.words))


def word_roots(words: str | SearchableText) -> frozenset[str]:
    """Return the stems of some words, cut a little further: "foggy" is "fog"."""
    passage = SearchableText(words) if isinstance(words, str) else words
    return frozenset(_ADJECTIVE.sub("", stem) for stem in passage.stems)


def forgotten_rule_like(lesson: Lesson, rules: Iterable[LearnedRule]) -> LearnedRule | None:
    """Return a forgotten rule that a lesson is too much like, in any label or kind, or None."""
    forgotten = (rule for rule in rules if rule.state is RuleState.FORGOTTEN)
    return next((rule for rule in forgotten if rule.resembles(lesson, TOMBSTONE_REACH)), None)


def importable_lines(
    brought: Sequence[LedgerLine], ours: Mapping[int, LedgerLine]
) -> list[LedgerLine]:
    """Return those of an export's lines that may join this ledger. What was decided here stands.

    So they leave alone a rule that has been decided on since the export, and add none that is like
    one kept or forgotten here, unless as a forgotten one.
    """
    lines = {line.record.id: line for line in brought}
    here = {line.record.id for line in ours.values()}
    since = (line.record for line in ours.values() if line.record.id not in lines)
    barred = {
        id_ for record in since if record.kind is not RecordKind.PROPOSE for id_ in record.about
    }
    settled = [rule for rule in replay(ours) if rule.state in (RuleState.KEPT, RuleState.FORGOTTEN)]
    for rule in replay(dict(enumerate(lines.values()))):
        alike = (
            o for o in settled if o.id != rule.id and o.resembles(rule.lesson, TOMBSTONE_REACH)
        )
        if rule.state is not RuleState.FORGOTTEN and any(alike):
            barred.add(rule.id)
    return [
        line
        for id_, line in lines.items()
        if id_ in here or barred.isdisjoint((id_, *line.record.about))
    ]
