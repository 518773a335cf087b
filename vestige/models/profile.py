"""What the actors ask of a set of models, whichever set it is."""

from collections.abc import AsyncIterable, Sequence
from typing import Protocol

from vestige.core.reading import Lens, LensReading


class Profile(Protocol):
    """Every method can be cancelled, and raises ModelTrouble if a model is missing or damaged."""

    patience: float  # the seconds after which a lens counts as hung

    async def load(self) -> None:
        """Make the lenses ready. Once they are, this costs nothing."""

    async def read(self, lens: Lens, texts: Sequence[str]) -> list[LensReading]:
        """One lens's reading of each text, in order."""

    async def transcribe(self, audio: AsyncIterable[bytes], *, anyway: bool = False) -> str:
        """The words in a stream of PCM, or "" if it holds no speech.

        Finished phrases are transcribed while the stream goes on. `anyway` skips the check for
        speech.
        """

    async def embed(self, texts: Sequence[str]) -> list[list[bytes]]:
        """For each text, a packed vector for each of its parts."""

    def close(self) -> None:
        """Free the models, once any cancelled call has wound down."""
