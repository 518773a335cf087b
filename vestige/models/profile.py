"""What the actors ask of a set of models, whichever set it is."""

from collections.abc import AsyncIterable, Sequence
from pathlib import Path
from typing import Protocol

from msgspec import Struct

from vestige.core.reading import Known, Lens, LensReading


class Heard(Struct, frozen=True):
    text: str  # "" if there was no speech
    question: str | None = None  # as the model wrote it: the voice guard has yet to see it


class ModelFiles(Struct, frozen=True):
    """A generative model. With a projector it hears audio itself."""

    name: str
    weights: Path
    projector: Path | None = None


class Profile(Protocol):
    """Every method can be cancelled, and raises ModelTrouble if a model is missing or damaged."""

    patience: float  # the seconds after which a lens counts as hung

    @property
    def writes(self) -> bool:
        """Whether `write` can give a line, and the lenses can choose among known patterns."""

    async def load(self) -> None:
        """Make the lenses ready. Once they are, this costs nothing."""

    async def read(
        self, lens: Lens, texts: Sequence[str], known: Sequence[Known] = ()
    ) -> list[LensReading]:
        """One lens's reading of each text, in order."""

    async def transcribe(
        self, audio: AsyncIterable[bytes], *, anyway: bool = False, ask: str | None = None
    ) -> Heard:
        """The words in a stream of PCM.

        Finished phrases are transcribed while the stream goes on. `anyway` skips the check for
        speech. A model that hears audio itself follows the instruction `ask` in the same call.
        """

    async def write(
        self, instructions: str, material: str, *, most_characters: int, urgent: bool = False
    ) -> str | None:
        """One line, unguarded. `instructions` are Vestige's own; `material` is only ever text."""

    async def embed(self, texts: Sequence[str]) -> list[list[bytes]]:
        """For each text, a packed vector for each of its parts."""

    def close(self) -> None:
        """Free the models, once any cancelled call has wound down."""
