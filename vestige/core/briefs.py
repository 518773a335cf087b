"""What a model is asked to write, and which of its drafts will do. The rest give way to frames."""

import re
from collections.abc import Iterator
from enum import StrEnum

from msgspec import Struct

from vestige.core.entries import Entry, Observation, ObservationKind, Persona
from vestige.core.patterns.claims import TITLE_LENGTH
from vestige.core.reading import Verdict
from vestige.core.vetting import faults, shared_words, tidy
from vestige.core.voice import Breach, Evidence, quotes_in, unquoted
from vestige.core.words import words
from vestige.wording import lookup, say

ENTRY_CHARACTERS = 1200  # of a long entry, the model is shown this much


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
        yield from faults(line, self.evidence, joking=self.form is Form.PUNCHLINE)

    def _has_its_shape(self, line: str) -> bool:
        quotes = quotes_in(line, self.evidence)
        match self.form:
            case Form.FOLLOW_UP:
                asked = line.count("?") - "".join(quotes).count("?")
                about_it = quotes or shared_words(line, self.evidence.sources[0])
                return line.endswith("?") and asked == 1 and bool(about_it)
            case Form.OBSERVATION:
                kept = (any(_overlap(old, new) for new in quotes) for old in self.keeps)
                remarks = any(map(str.isalpha, unquoted(line, self.evidence)))
                return all(kept) and remarks and line[-1] in ".?”"
            case Form.TITLE:
                in_order = tuple(word for word in words(line) if word in self.keeps) == self.keeps
                return in_order and set(words(line)) <= set(self.evidence.names)
            case Form.PUNCHLINE:
                return line.endswith(".") and len(line.split()) > 2


def follow_up_brief(text: str, persona: Persona) -> Brief:
    material = say("briefs.material.follow_up", text=text[:ENTRY_CHARACTERS])
    return Brief(Form.FOLLOW_UP, persona, material, Evidence((text,)))


def observation_brief(entry: Entry, framed: Observation) -> Brief | None:
    """The model rewords what the frame quotes. A line that hedges, or quotes nothing, stays."""
    reading, kind = entry.reading, framed.kind
    unsure = kind is ObservationKind.COMMITMENT and not reading.commitment.verdict.counts
    if unsure or not framed.quotes:
        return None
    agreed = reading.label.verdict in (Verdict.CONSENSUS, Verdict.CONSENSUS_WITH_CONFLICT)
    label = reading.label.value if agreed and kind is ObservationKind.THEME else None
    names = (label.shown,) if label and label.shown in framed.text else ()
    lines = [say(f"briefs.material.{kind}", text=entry.text[:ENTRY_CHARACTERS])]
    lines += [say("briefs.material.quote", quote=quote) for quote in framed.quotes]
    lines += [say("briefs.material.label", label=name) for name in names]
    evidence = Evidence((entry.text,), names)
    return Brief(Form.OBSERVATION, entry.persona, "\n".join(lines), evidence, framed.quotes)


def title_brief(framed: str) -> Brief | None:
    """Made of the framed title's words alone, so it holds nothing that a deletion would miss."""
    if framed.endswith("…") or "→" in framed:  # there is no room for more
        return None
    joints = lookup("lexicon.joints").split()
    keeps = tuple(word for word in words(framed) if word not in joints)
    evidence = Evidence(names=(*keeps, *lookup("lexicon.titles").split()))
    return Brief(Form.TITLE, Persona.WITNESS, framed, evidence, keeps)


def punchline_brief(setup: str, persona: Persona) -> Brief:
    """With no evidence of its own, a punchline can hold no name, quote or count."""
    return Brief(Form.PUNCHLINE, persona, say("briefs.material.punchline", setup=setup))


def _overlap(old: str, new: str) -> bool:
    """A quote may be widened, or cut to no less than half."""
    return old in new or (
        2 * len(new) >= len(old) and bool(re.search(rf"(?<!\w){re.escape(new)}(?!\w)", old))
    )
