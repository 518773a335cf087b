"""Turning text into vectors for search by meaning."""

import threading
from collections.abc import Sequence
from pathlib import Path

from vestige.core.meaning import pack_vector
from vestige.models.compact.passage import parts
from vestige.models.runtime.encoder import Encoder


class Embedder:
    """Computes search vectors with a sentence encoder."""

    def __init__(self, file: Path) -> None:
        self._encoder = Encoder(file)

    def embed(self, texts: Sequence[str], stop: threading.Event) -> list[list[bytes]]:
        """Return, for each text, one packed vector per passage: the mean of its words' vectors."""
        passages = [[passage.words for passage in parts(text)] for text in texts]
        states = self._encoder.encode((words for text in passages for words in text), stop)
        return [[pack_vector(next(states).mean(0)) for _ in text] for text in passages]

    def close(self) -> None:
        """Free the encoder."""
        self._encoder.close()
