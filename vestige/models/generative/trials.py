"""The sample entries that a model is tried on, and the file that keeps its score.

The samples were written and labelled by a model for this use alone. No lens is trained on them.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

import msgspec

from vestige.core.reading.trial import Sample, Trial

SAMPLES = Path(__file__).with_name("samples.jsonl")


def samples() -> list[Sample]:
    """Return the sample entries. The first dozen have something of every kind."""
    return msgspec.json.Decoder(Sample).decode_lines(SAMPLES.read_bytes())


class TrialFile:
    """One model's saved trial, in a file that is named for its weights and the samples."""

    def __init__(self, folder: Path, weights_id: str) -> None:
        name = hashlib.sha256(weights_id.encode() + SAMPLES.read_bytes()).hexdigest()
        self._path = folder / f"{name[:32]}.trial"

    def load(self) -> Trial | None:
        """Return the saved trial, or None if none can be read."""
        try:
            return msgspec.json.decode(self._path.read_bytes(), type=Trial)
        except (OSError, UnicodeDecodeError, msgspec.DecodeError):
            return None

    def save(self, trial: Trial) -> None:
        """Save a trial. If that fails, the model stays untried."""
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.write_bytes(msgspec.json.encode(trial))
