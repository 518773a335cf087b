"""What the observations teach: the lessons worth weighing, and the evidence for each."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from msgspec import Struct

from vestige.core.entries import Entry, Status
from vestige.core.learning.absence import opposed
from vestige.core.learning.ledger import Kind, Observation
from vestige.core.learning.lessons import Lesson, Note, Phrase, SameTags
from vestige.core.learning.observations import introductions, note_in
from vestige.core.learning.phrases import Key, Passage, listed, ordinary
from vestige.core.learning.rules import SAME_CLUSTER, roots
from vestige.core.reading import Label, Verdict
from vestige.core.words import jaccard, kebab, stem, tag_key

DAYS = 3
EVERYDAY_DAYS = 5
MOST_SWAPPED = 3  # a correction that changes more tags than this doesn't say which became which


class Seen(Struct, frozen=True):
    kind: Kind
    observation: Observation
    entry: Entry


class Evidence(Struct, frozen=True):
    supporting: dict[str, dt.date]  # entries, with their local days
    against: int
    pool: int = 0  # those that it might have recurred among: with its label, and no other phrase

    @property
    def days(self) -> int:
        return len(set(self.supporting.values()))


class _Recurring(Struct, frozen=True):
    stems: frozenset[str]
    words: str
    solid: bool
    entries: list[str]
    days: int

    def stands_out(self, passages: Sequence[Passage]) -> bool:
        """Neither just a name, nor an everyday word alone that is borne out only briefly."""
        if len(self.stems) == 1 and self.stems <= ordinary() and self.days < EVERYDAY_DAYS:
            return False
        names = {name for passage in passages for name in passage.names}
        if len(self.stems) > 1 and self.stems & ordinary():
            return True  # "Soup Brain"
        as_figure = sum(not self.stems.isdisjoint(passage.figures) for passage in passages)
        return not self.stems <= names or as_figure >= len(passages) / 2

    @property
    def trails(self) -> bool:
        last = self.words.split()[-1]
        return last in listed("tails") or last.isdigit()

    def spelt(self, passages: Sequence[Passage]) -> str:
        """A word keeps its capital if it is a name in every entry."""
        names = set.intersection(*(passage.names for passage in passages))
        return " ".join(w.capitalize() if stem(w) in names else w for w in self.words.split())

    def gives_way_to(self, other: "_Recurring") -> bool:
        """To "soup brain" give way "soup", "soup brain at the office" and "soup brain day"."""
        if self.solid and other.solid and self.trails != other.trails:
            return self.trails and bool(self.stems & other.stems) and other.days >= self.days
        if self.stems > other.stems:
            return other.solid and not self.solid
        if self.stems < other.stems and (other.solid or not self.solid):
            return other.days >= (self.days if len(self.stems) > 1 else self.days / 2)
        return False


class Study:
    """The observations that still stand, oldest first.

    A quiet entry counts, as it does for a pattern, but nothing is proposed mostly in its words.
    """

    def __init__(self, seen: Iterable[Seen]) -> None:
        self.entries: dict[str, Entry] = {}
        self._labels: dict[str, Label] = {}
        self._upheld: dict[str, Label] = {}  # against a re-eval: it can only object to a rule
        self._swaps: dict[str, list[Observation]] = defaultdict(list)
        self._notes: dict[tuple[str, str], Note] = {}
        for each in seen:
            self._take(each.kind, each.observation, each.entry)
        given = self._upheld | self._labels
        self._passages = {id_: Passage(self.entries[id_].text) for id_ in given}
        self._roots = {note: roots(note.words) for note in self._notes.values()}
        self._phrases = dict(self._recurring())
        longer = (ids for found, ids in self._phrases.items() if len(roots(found.words)) > 1)
        explained = {id_ for ids in longer for id_ in ids}
        self._unexplained = {
            label: {id_ for id_, own in self._labels.items() if own is label} - explained
            for label in Label
        }

    def lessons(self) -> Iterator[Lesson]:
        """All that recur on enough days."""
        swapped = {pair for id_ in self._swaps for pair in self._swapped(id_)}
        counts = Counter(self._notes.values())  # the commonest wording speaks for its cluster
        notes = sorted(counts, key=lambda note: (-counts[note], len(note.words)))
        every: list[Lesson] = [*self._phrases, *sorted(swapped, key=lambda s: s.words), *notes]
        for lesson in every:
            evidence = self.evidence(lesson)
            quiet = sum(self.entries[id_].reading.quiet for id_ in evidence.supporting)
            if evidence.days >= DAYS and quiet < len(evidence.supporting) / 2:
                yield lesson

    def evidence(self, lesson: Lesson) -> Evidence:
        match lesson:
            case Phrase(words, label):
                phrase = Passage(words)
                having = [id_ for id_, passage in self._passages.items() if passage.find(phrase)]
                ids = [id_ for id_ in having if self._labels.get(id_) is label]
                given = (self._labels.get(id_) or self._upheld[id_] for id_ in having)
                against = sum(other is not label for other in given)
                pool = self._unexplained[label].union(ids)
                return Evidence(self._dated(ids), against, len(pool))
            case SameTags(tag):
                having = [id_ for id_ in self._swaps if tag in (s.tag for s in self._swapped(id_))]
                ids = [id_ for id_ in having if lesson in self._swapped(id_)]
                return Evidence(self._dated(ids), len(having) - len(ids))
            case Note(words):
                own = roots(words)
                near = {
                    n for n, other in self._roots.items() if jaccard(own, other) >= SAME_CLUSTER
                }
                ids = [id_ for (id_, _), note in self._notes.items() if note in near]
                rivals = {i for (i, _), n in self._notes.items() if n.subject == lesson.subject}
                return Evidence(self._dated(ids), len(rivals.difference(ids)))

    def with_all(self, words: str) -> set[str]:
        """The labelled entries that have each of these words, in whatever order or form."""
        sought = roots(words)
        return {id_ for id_, passage in self._passages.items() if sought <= roots(passage)}

    def _take(self, kind: Kind, seen: Observation, entry: Entry) -> None:
        self.entries[entry.id], label = entry, entry.reading.label
        if seen.annotation:
            self._notes.pop(slot := (entry.id, seen.annotation[0]), None)
            if note := note_in(seen, entry.text):
                self._notes[slot] = note
            if seen.label and seen.label in _annotated_labels(entry):
                self._labels[entry.id] = seen.label
        elif kind is Kind.MENTION and entry.status is Status.DONE:
            self._notes |= {(entry.id, note.words): note for note in introductions(entry.text)}
        elif seen.label and seen.label is label.value:
            if kind is Kind.REEVAL_REJECTED:
                self._upheld[entry.id] = seen.label
            elif kind is Kind.REEVAL_ACCEPTED or label.verdict is Verdict.USER:
                self._labels[entry.id] = seen.label
        if kind is Kind.CORRECTION and 0 < len(seen.added) <= MOST_SWAPPED:
            self._swaps[entry.id].append(seen)

    def _swapped(self, entry: str) -> list[SameTags]:
        tags = {tag_key(tag.name) for tag in self.entries[entry].reading.counted_tags}
        pairs = (pair for seen in self._swaps[entry] for pair in product(seen.removed, seen.added))
        stand = (SameTags(a, b) for a, b in pairs if tag_key(a) not in tags and tag_key(b) in tags)
        # A swap for the opposite corrects a misreading.
        return [swap for swap in stand if not opposed(swap.tag, swap.name)]

    def _recurring(self) -> Iterator[tuple[Phrase, list[str]]]:
        having: dict[tuple[Label, Key], list[str]] = defaultdict(list)
        for id_, label in self._labels.items():
            for key in self._passages[id_].phrases:
                having[label, key].append(id_)
        found: dict[Label, list[_Recurring]] = defaultdict(list)
        for (label, key), ids in having.items():
            if len(ids) >= DAYS and (days := len({*self._dated(ids).values()})) >= DAYS:
                quotes = Counter(self._passages[id_].phrases[key].lower() for id_ in ids)
                usual = max(quotes, key=lambda quote: (quotes[quote], -len(quote)))
                found[label].append(_Recurring(key.stems, usual, Passage(usual).solid, ids, days))
        for label, rivals in found.items():
            for each in rivals:
                passages = [self._passages[id_] for id_ in each.entries]
                if each.stands_out(passages) and not any(map(each.gives_way_to, rivals)):
                    yield Phrase(each.spelt(passages), label), each.entries

    def _dated(self, ids: Iterable[str]) -> dict[str, dt.date]:
        return {id_: self.entries[id_].moment.date for id_ in ids}


def says(entry: Entry, seen: Observation | None, lesson: Lesson) -> bool:
    """Whether a lesson's words can have come from an entry, or from this observation of it."""
    match lesson:
        case Phrase(words):
            return not seen and bool(Passage(entry.text).find(Passage(words)))
        case SameTags(tag, name):
            return seen is not None and tag in seen.removed and name in seen.added
        case Note():
            return (
                lesson == note_in(seen, entry.text) if seen else lesson in introductions(entry.text)
            )


def _annotated_labels(entry: Entry) -> list[str]:
    return [kebab(label) for label in entry.annotations.values()]
