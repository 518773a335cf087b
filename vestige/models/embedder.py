"""What a text means, as vectors for search."""

import threading
from collections.abc import Sequence
from pathlib import Path

from vestige.core.meaning import pack_vector
from vestige.models.compact.passage import parts
from vestige.models.encoder import Encoder


class Embedder:
    def __init__(self, file: Path) -> None:
        self._encoder = Encoder(file)

    def embed(self, texts: Sequence[str], stop: threading.Event) -> list[list[bytes]]:
        """For each text, the mean of the words of each of its parts."""
        passages = [[passage.words for passage in parts(text)] for text in texts]
        states = self._encoder.encode((words for text in passages for words in text), stop)
        return [[pack_vector(next(states).mean(0)) for _ in text] for text in passages]

    def close(self) -> None:
        self._encoder.close()
