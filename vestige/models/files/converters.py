"""The converters that a model in the catalogue can name.

Each imports its code only when it runs, because a phone has no `gguf` package and never converts.
"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

if TYPE_CHECKING:
    from vestige.models.conversion.checkpoint import Checkpoint


class Converter(Struct, frozen=True):
    """How to turn a publisher's files into the one file that Vestige loads."""

    convert: Callable[["Checkpoint", Path], None]
    version: int  # raise it when the output changes, so that models are converted again
    suffix: str = "gguf"


def _convert_bert(checkpoint: "Checkpoint", target: Path) -> None:
    from vestige.models.conversion import bert

    bert.convert(checkpoint, target)


def _convert_whisper(checkpoint: "Checkpoint", target: Path) -> None:
    from vestige.models.conversion import whisper

    whisper.convert(checkpoint, target)


BERT_TO_GGUF = Converter(_convert_bert, version=1)
WHISPER_TO_GGML = Converter(_convert_whisper, version=1, suffix="bin")
