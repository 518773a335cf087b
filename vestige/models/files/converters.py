"""The converters that a model in the catalogue can name.

Each imports its code only when it runs, because a phone has no `gguf` package and never converts.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

if TYPE_CHECKING:
    from vestige.models.conversion.checkpoint import Checkpoint


class Converter(Struct, frozen=True):
    """How to turn a publisher's files into the one file that Vestige loads."""

    convert: Callable[["Checkpoint", Path], None]
    version: str  # change it when the output changes, so that models are converted again
    suffix: str = "gguf"


def _convert_bert(matrices: str, checkpoint: "Checkpoint", target: Path) -> None:
    """Convert a BERT checkpoint to a GGUF file, importing the converter only now."""
    from vestige.models.conversion import bert

    bert.convert(checkpoint, target, matrices)


def _convert_whisper(checkpoint: "Checkpoint", target: Path) -> None:
    """Convert a Whisper checkpoint for whisper.cpp, importing the converter only now."""
    from vestige.models.conversion import whisper

    whisper.convert(checkpoint, target)


BERT_TO_Q8_0 = Converter(partial(_convert_bert, "Q8_0"), version="1")
BERT_TO_BF16 = Converter(partial(_convert_bert, "BF16"), version="1 BF16")
WHISPER_TO_GGML = Converter(_convert_whisper, version="1", suffix="bin")


def bert_converter(cpuinfo: Path = Path("/proc/cpuinfo")) -> Converter:
    """Return the converter whose encoders llama.cpp runs fastest on this processor.

    That is BF16 where the processor multiplies it natively with AVX-512, and otherwise Q8_0.
    """
    try:
        with cpuinfo.open(encoding="utf-8") as lines:
            flags = next((line for line in lines if line.startswith("flags")), "")
    except OSError:  # not Linux
        flags = ""
    return BERT_TO_BF16 if "avx512_bf16" in flags.split() else BERT_TO_Q8_0


BERT_TO_GGUF = bert_converter()
