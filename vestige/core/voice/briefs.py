"""What a model is asked to write, and which of its drafts will do. The rest give way to frames."""

from collections.abc import Iterator
from enum import StrEnum

from msgspec import Struct

from vestige.core.entries import Persona
from vestige.core.voice.guard import Breach, LineEvidence, breaches
from vestige.core.voice.vetting import has_listed_shape
from vestige.wording import say

ENTRY_CHARACTERS = 1200  # of a long entry, the model is shown this much
LINE_CHARACTERS = 160


class LineKind(StrEnum):
    """The kinds of line that a generative model may be asked to write."""

    FOLLOW_UP = "follow_up"
    PUNCHLINE = "punchline"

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

    @property
    def instructions(self) -> str:
        """The prompt for this kind of line and persona."""
        return self.form.instructions(self.persona)

    def accept(self, draft: str | None) -> str | None:
        """Return a model's draft, tidied for display, or None if it breaks any rule."""
        line = " ".join((draft or "").split())
        return None if any(self.breaches(line)) else line

    def breaches(self, line: str) -> Iterator[Breach]:
        """Yield each rule of shape or wording that a line breaks."""
        fits = 0 < len(line) <= LINE_CHARACTERS and not line[0].islower()
        if not (fits and has_listed_shape(line, self.form)):
            yield Breach("shape", line)
        yield from breaches(line, self.evidence)


def follow_up_brief(text: str, persona: Persona) -> Brief:
    """Build the request for a model to write a follow-up question about an entry."""
    material = say("briefs.material.follow_up", text=text[:ENTRY_CHARACTERS])
    return Brief(LineKind.FOLLOW_UP, persona, material, LineEvidence((text,)))


def punchline_brief(setup: str, persona: Persona) -> Brief:
    """Build the request for a model to write a Roast line's punchline.

    With no evidence of its own, a punchline can hold no name, quote or count.
    """
    return Brief(LineKind.PUNCHLINE, persona, say("briefs.material.punchline", setup=setup))
