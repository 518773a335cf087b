"""What the actors ask of a set of models, whichever set it is."""

from collections.abc import AsyncIterable, Sequence
from pathlib import Path
from typing import Protocol

from msgspec import Struct

from vestige.core.reading.readings import KnownPattern, Lens, LensReading


class Heard(Struct, frozen=True):
    """A transcript, with the follow-up question if the model wrote one."""

    text: str  # "" if there was no speech
    question: str | None = None  # as the model wrote it: the voice guard has yet to see it
    missed: bool = False  # some of the speech gave no words


class ModelFiles(Struct, frozen=True):
    """The files of a generative model. With a projector, it takes audio itself."""

    name: str
    weights: Path
    projector: Path | None = None


class Profile(Protocol):
    """A set of models that can read, transcribe, write and embed.

    Every method can be cancelled, and raises ModelTrouble if a model is missing or damaged.
    """

    patience: float  # the seconds after which a lens counts as hung

    @property
    def writes(self) -> bool:
        """Whether `write` can give a line, and the lenses can choose among known patterns."""

    async def load(self) -> None:
        """Make the lenses ready. Once they are, this costs nothing."""

    async def read(
        self, lens: Lens, texts: Sequence[str], known: Sequence[KnownPattern] = ()
    ) -> list[LensReading]:
        """Return one lens's reading of each text, in order."""

    async def transcribe(
        self,
        audio: AsyncIterable[bytes],
        *,
        anyway: bool = False,
        ask: str | None = None,
        listed: Sequence[str] = (),
    ) -> Heard:
        """Return the words in a stream of PCM.

        Finished phrases are transcribed while the stream goes on. `anyway` skips the check for
        speech. A model that hears audio itself follows the instruction `ask` in the same call.
        `listed` holds the user's names and medicines.
        """

    async def write(self, instructions: str, material: str, *, most_characters: int) -> str | None:
        """Generate one line for someone who is waiting, or return None. The caller must check it.

        `instructions` are Vestige's own; `material` is the user's, and only ever text.
        """

    async def embed(self, texts: Sequence[str]) -> list[list[bytes]]:
        """Return, for each text, a packed search vector for each of its passages."""

    def close(self) -> None:
        """Free the models, once any cancelled call has wound down."""
