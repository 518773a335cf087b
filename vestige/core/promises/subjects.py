"""What a promise is about, so that it is known when it is made again or seems to be kept."""

import re
from functools import cache

from msgspec import Struct

from vestige.core.reading.readings import Item
from vestige.core.voice.excerpts import clauses
from vestige.core.voice.tasks import VERBS, listed_stems, names_in, stems_of
from vestige.core.words import word_list, words
from vestige.wording import lookup


class Subject(Struct, frozen=True):
    """The stems of a promise's people, of the things that it is about, and of its verbs."""

    people: frozenset[str]
    things: frozenset[str]
    verbs: frozenset[str]

    @property
    def keys(self) -> frozenset[str]:
        """Stems of which any other wording of the promise has at least one."""
        return self.things or self.people

    def is_same(self, other: "Subject") -> bool:
        """Whether two promises are one: about mostly the same things, and not to other people.

        If neither names a thing, they must share a person and have the same verbs.
        """
        if self.people and other.people and self.people.isdisjoint(other.people):
            return False
        if self.things or other.things:
            return 2 * len(self.things & other.things) > min(len(self.things), len(other.things))
        return bool(self.people & other.people) and self.verbs == other.verbs


class Deed(Struct, frozen=True):
    """A clause that tells of something done, with the stems of its words and of its names."""

    quote: str
    stems: frozenset[str]
    people: frozenset[str]

    def seems_to_keep(self, promised: Subject) -> bool:
        """Whether it is about a promise's things or, if that has none, reaches its person."""
        if promised.people and self.people and promised.people.isdisjoint(self.stems):
            return False
        if promised.things:
            return 2 * len(promised.things & self.stems) > len(promised.things)
        reached = not _words("reached").isdisjoint(words(self.quote))
        return reached and promised.verbs == _REACH and bool(promised.people & self.stems)


_REACH = frozenset(["reach"])  # stands for every verb of getting in touch


def subject_of(commitment: Item) -> Subject:
    """Work out what a commitment is about, from its topic or else from its words."""
    quote = commitment.quote or ""
    said, all_verbs = stems_of(quote), listed_stems(*VERBS)
    people = stems_of(" ".join([commitment.to or "", *names_in(quote)]))
    topic = stems_of(commitment.topic or "") - people
    rest = said - people - all_verbs - listed_stems("times", "others") - _filler()
    things = topic - all_verbs or topic or {word for word in rest if word.isalpha()}
    verbs = _REACH if said & listed_stems("reaching") else said & all_verbs
    return Subject(frozenset(people), frozenset(things), frozenset(verbs))


def deeds_in(text: str) -> list[Deed]:
    """Return a text's clauses that tell of something done, and neither deny, plan nor ask it.

    A clause about "he", "she" or "they" is left out.
    """
    if _words("done").isdisjoint(words(text)):
        return []
    return [
        Deed(clause, frozenset(stems_of(clause)), frozenset(stems_of(" ".join(names_in(clause)))))
        for clause in clauses(text)
        if not _words("done").isdisjoint(said := words(clause))
        and (_words("not_done") | word_list("negations")).isdisjoint(said)
        and not re.search(r"\?|\b(?:he|she|they)\b(?!['’]s got)", clause, re.IGNORECASE)
    ]


@cache
def _words(name: str) -> frozenset[str]:
    """Return one of the word lists under `promises.words`, as a set."""
    return frozenset(lookup(f"promises.words.{name}").split())


@cache
def _filler() -> frozenset[str]:
    """Return the stems of the filler words."""
    return frozenset(stems_of(" ".join(word_list("filler"))))
