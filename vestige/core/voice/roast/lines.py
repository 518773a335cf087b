"""Choosing the Roast's material, and putting it in a persona's words."""

import re
from collections.abc import Iterable
from random import Random

from msgspec import Struct

from vestige.core.entries import Persona
from vestige.core.patterns.window import RECENT_DAYS
from vestige.core.voice.frames import Speaker
from vestige.core.voice.guard import LineEvidence, guard, unquoted
from vestige.core.voice.roast import habits, prose
from vestige.core.voice.roast.month import Month, RoastMaterial
from vestige.wording import lookup, say

ENTRIES_NEEDED = 10
FEWEST_LINES = 3
MOST_LINES = 5
SHUFFLE = 0.35  # how far a turn may move a bit's weight, so that a second Roast isn't the first

_SENTENCE_END = re.compile(r"[.?](?= )|_(?= [A-Z])")

SOURCES = (
    *(habits.day_links, habits.links, habits.labels, habits.small_hours, habits.promises),
    *(prose.tics, prose.synonyms),
)


class RoastLine(Struct, frozen=True):
    """One line of a Roast, with the entries that it rests on."""

    text: str
    entries: tuple[str, ...]  # all that it counts or quotes, oldest first
    setup: str = ""  # the sentences of `text` that hold its evidence, before the punchline


class Roast(Struct, frozen=True):
    """A Roast's lines, or the reason why there are none."""

    persona: Persona
    lines: tuple[RoastLine, ...] = ()
    note: str | None = None  # why there are no lines


def roast(month: Month, persona: Persona) -> Roast:
    """Write a Roast of up to five lines in a persona's voice, varied by the month's `turn`.

    Fallback material tops it up to three lines. With under ten light entries it has no lines, only
    a note that says why.
    """
    if len(month.entries) < ENTRIES_NEEDED:
        return Roast(persona, note=say("roast.too_few", needed=ENTRIES_NEEDED, days=RECENT_DAYS))
    random = Random(month.turn)
    bits = [bit for source in SOURCES for bit in source(month) if month.allows(bit)]
    bits.sort(key=lambda bit: -_weight(bit) * random.uniform(1 - SHUFFLE, 1 + SHUFFLE))
    act = _RoastBuilder(month, persona, random)
    act.add(bits, MOST_LINES)
    spares = sorted(prose.fallbacks(month), key=lambda bit: not month.allows(bit))
    act.add((bit for bit in spares if month.allows(bit) or not bit.about), FEWEST_LINES)
    return Roast(persona, tuple(act.lines))


def _weight(bit: RoastMaterial) -> float:
    """Score material by its kind, with a little more for much evidence and for quotes."""
    kind: float = lookup("roast.weights")[bit.pool]
    return kind + min(len(bit.entries), 8) / 4 + bool(bit.quotes)


class _RoastBuilder:
    """Collects a Roast's lines, so that none repeats another's subject or joke."""

    def __init__(self, month: Month, persona: Persona, random: Random) -> None:
        self._month, self._persona, self._random = month, persona, random
        self._subjects: set[str] = set()
        self._jokes: set[str] = set()
        self.lines: list[RoastLine] = []

    def add(self, bits: Iterable[RoastMaterial], up_to: int) -> None:
        """Add a line for each piece of material in order, until there are `up_to` lines in all.

        Material is skipped if its subject is used already, or if no unused joke passes the guard.
        """
        for bit in bits:
            if len(self.lines) < up_to and self._subjects.isdisjoint(bit.about):
                self._add_line(bit)

    def _add_line(self, bit: RoastMaterial) -> None:
        """Word material with an unused joke, and keep the line if it passes the guard."""
        texts = tuple(self._month.entries[entry.id].text for entry in bit.entries)
        evidence = LineEvidence(texts, tuple(bit.facts.values()))
        speaker = Speaker("roast", self._persona, self._random.randrange(1 << 16))
        framed = speaker.lines([f"frames.{bit.pool}"], bit.facts | bit.quotes)
        fresh = (line for line in framed if _punchline(line, evidence) not in self._jokes)
        if text := guard(fresh, evidence):
            self._jokes.add(_punchline(text, evidence))
            self._subjects.update(bit.about)
            ids = tuple(entry.id for entry in bit.entries)
            self.lines.append(RoastLine(text, ids, _setup(text, evidence)))


def _punchline(text: str, evidence: LineEvidence) -> str:
    """Return what follows a line's facts and quotes, or the whole line if nothing does."""
    return text.removeprefix(_setup(text, evidence)) or text


def _setup(text: str, evidence: LineEvidence) -> str:
    """Return a line up to the end of the last sentence that holds a fact or a quote."""
    own = unquoted(text, evidence)
    ends = (own.rfind(fact) + len(fact) for fact in (*evidence.names, "_") if fact in own)
    sentence_end = _SENTENCE_END.search(own, max(ends, default=1) - 1)
    return text[: sentence_end.end()] if sentence_end else text
