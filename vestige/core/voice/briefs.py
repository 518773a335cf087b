"""What a model is asked to write, and which of its drafts will do. The rest give way to frames."""

import re
from collections.abc import Iterator
from enum import StrEnum

from msgspec import Struct

from vestige.core.entries import Entry, Observation, Persona
from vestige.core.patterns.claims import TITLE_LENGTH
from vestige.core.voice.guard import Breach, LineEvidence, breaches, quotes_in
from vestige.core.voice.vetting import has_listed_shape, tidy
from vestige.core.words import words
from vestige.wording import lookup, say

ENTRY_CHARACTERS = 1200  # of a long entry, the model is shown this much

_TITLE = re.compile(r"[\w ,:+'’-]+")


class LineKind(StrEnum):
    """The kinds of line that a generative model may be asked to write."""

    FOLLOW_UP = "follow_up"
    OBSERVATION = "observation"
    TITLE = "title"
    PUNCHLINE = "punchline"

    @property
    def most_characters(self) -> int:
        """The length limit for a line of this kind."""
        return {LineKind.OBSERVATION: 240, LineKind.TITLE: TITLE_LENGTH}.get(self, 160)

    def instructions(self, persona: Persona) -> str:
        """Return the prompt for writing this kind of line in a persona's manner.

        The same for every entry, so that a model computes them once.
        """
        manner = say(f"briefs.personas.{persona}")
        return say(f"briefs.{self}", manner=manner, rules=say("briefs.rules")).strip()


class Brief(Struct, frozen=True):
    """A request for a model to write one line, with what its draft will be checked against."""

    form: LineKind
    persona: Persona
    material: str  # the user's words are here, and never in the instructions
    evidence: LineEvidence = LineEvidence()
    keeps: tuple[str, ...] = ()  # an observation's quotes, or a title's words in their order

    @property
    def instructions(self) -> str:
        """The prompt for this kind of line and persona."""
        return self.form.instructions(self.persona)

    def accept(self, draft: str | None) -> str | None:
        """Return a model's draft, tidied for display, or None if it breaks any rule."""
        line = tidy(draft or "", self.evidence)
        return None if any(self.breaches(line)) else line

    def breaches(self, line: str) -> Iterator[Breach]:
        """Yield each rule of shape or wording that a line breaks."""
        fits = 0 < len(line) <= self.form.most_characters and not line[0].islower()
        if not (fits and self._has_its_shape(line)):
            yield Breach("shape", line)
        yield from breaches(line, self.evidence)

    def _has_its_shape(self, line: str) -> bool:
        """Return whether a line has an allowed form and keeps the required words or quotes."""
        if self.form is LineKind.TITLE:
            in_order = tuple(word for word in words(line) if word in self.keeps) == self.keeps
            listed = set(words(line)) <= set(self.evidence.names)
            return in_order and listed and bool(_TITLE.fullmatch(line))
        quotes_kept = quotes_in(line, self.evidence) == self.keeps
        return quotes_kept and has_listed_shape(line, self.form, self.evidence)


def follow_up_brief(text: str, persona: Persona) -> Brief:
    """Build the request for a model to write a follow-up question about an entry."""
    material = say("briefs.material.follow_up", text=text[:ENTRY_CHARACTERS])
    return Brief(LineKind.FOLLOW_UP, persona, material, LineEvidence((text,)))


def observation_brief(entry: Entry, framed: Observation) -> Brief | None:
    """Build the request to reword an observation, or None unless it quotes a light entry.

    The model is shown no more of the entry than the quote.
    """
    if not (entry.reading.light and framed.quotes):
        return None
    material = say("briefs.material.observation", quote=framed.quotes[0])
    evidence = LineEvidence(framed.quotes)
    return Brief(LineKind.OBSERVATION, entry.persona, material, evidence, framed.quotes)


def title_brief(framed: str) -> Brief | None:
    """Build the request to reword a pattern's title, or None if the title must stay as it is.

    It holds only the title's own words, so there is nothing that a deletion would miss.
    """
    if framed.endswith("…") or "→" in framed:  # there is no room for more
        return None
    joints = lookup("lexicon.title.joints").split()
    keeps = tuple(word for word in words(framed) if word not in joints)
    evidence = LineEvidence(names=(*keeps, *lookup("lexicon.title.additions").split()))
    return Brief(LineKind.TITLE, Persona.WITNESS, framed, evidence, keeps)


def punchline_brief(setup: str, persona: Persona) -> Brief:
    """Build the request for a model to write a Roast line's punchline.

    With no evidence of its own, a punchline can hold no name, quote or count.
    """
    return Brief(LineKind.PUNCHLINE, persona, say("briefs.material.punchline", setup=setup))
