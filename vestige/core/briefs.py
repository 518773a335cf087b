"""What a model is asked to write, and which of its drafts will do. The rest give way to frames."""

import re
from collections.abc import Iterator
from enum import StrEnum

from msgspec import Struct

from vestige.core.entries import Entry, Observation, Persona
from vestige.core.patterns.claims import TITLE_LENGTH
from vestige.core.vetting import has_listed_shape, tidy
from vestige.core.voice import Breach, Evidence, breaches, quotes_in
from vestige.core.words import words
from vestige.wording import lookup, say

ENTRY_CHARACTERS = 1200  # of a long entry, the model is shown this much

_TITLE = re.compile(r"[\w ,:+'’-]+")


class Form(StrEnum):
    FOLLOW_UP = "follow_up"
    OBSERVATION = "observation"
    TITLE = "title"
    PUNCHLINE = "punchline"

    @property
    def most_characters(self) -> int:
        return {Form.OBSERVATION: 240, Form.TITLE: TITLE_LENGTH}.get(self, 160)

    def instructions(self, persona: Persona) -> str:
        """The same for every entry, so that a model computes them once."""
        manner = say(f"briefs.personas.{persona}")
        return say(f"briefs.{self}", manner=manner, rules=say("briefs.rules")).strip()


class Brief(Struct, frozen=True):
    form: Form
    persona: Persona
    material: str  # the user's words are here, and never in the instructions
    evidence: Evidence = Evidence()
    keeps: tuple[str, ...] = ()  # an observation's quotes, or a title's words in their order

    @property
    def instructions(self) -> str:
        return self.form.instructions(self.persona)

    def accept(self, draft: str | None) -> str | None:
        """The draft as it will be shown, if it breaks no rule."""
        line = tidy(draft or "", self.evidence)
        return None if any(self.breaches(line)) else line

    def breaches(self, line: str) -> Iterator[Breach]:
        fits = 0 < len(line) <= self.form.most_characters and not line[0].islower()
        if not (fits and self._has_its_shape(line)):
            yield Breach("shape", line)
        yield from breaches(line, self.evidence)

    def _has_its_shape(self, line: str) -> bool:
        if self.form is Form.TITLE:
            in_order = tuple(word for word in words(line) if word in self.keeps) == self.keeps
            listed = set(words(line)) <= set(self.evidence.names)
            return in_order and listed and bool(_TITLE.fullmatch(line))
        quotes_kept = quotes_in(line, self.evidence) == self.keeps
        return quotes_kept and has_listed_shape(line, self.form, self.evidence)


def follow_up_brief(text: str, persona: Persona) -> Brief:
    material = say("briefs.material.follow_up", text=text[:ENTRY_CHARACTERS])
    return Brief(Form.FOLLOW_UP, persona, material, Evidence((text,)))


def observation_brief(entry: Entry, framed: Observation) -> Brief | None:
    """The model rewords a line around its quote, and is shown no more of the entry than that."""
    if not (entry.reading.light and framed.quotes):
        return None
    material = say("briefs.material.observation", quote=framed.quotes[0])
    evidence = Evidence(framed.quotes)
    return Brief(Form.OBSERVATION, entry.persona, material, evidence, framed.quotes)


def title_brief(framed: str) -> Brief | None:
    """Made of the framed title's words alone, so it holds nothing that a deletion would miss."""
    if framed.endswith("…") or "→" in framed:  # there is no room for more
        return None
    joints = lookup("lexicon.title.joints").split()
    keeps = tuple(word for word in words(framed) if word not in joints)
    evidence = Evidence(names=(*keeps, *lookup("lexicon.title.additions").split()))
    return Brief(Form.TITLE, Persona.WITNESS, framed, evidence, keeps)


def punchline_brief(setup: str, persona: Persona) -> Brief:
    """With no evidence of its own, a punchline can hold no name, quote or count."""
    return Brief(Form.PUNCHLINE, persona, say("briefs.material.punchline", setup=setup))
