"""One encoder's pass over 400-word entries: llama.cpp at each tensor type, beside ONNX Runtime.

python -m bench.encoders [--quick] [--onnx FILE]

The encoder is all-MiniLM-L6-v2. Every way gets the same tokens and threads, entry by entry in turn.
"""

import threading
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

import click
import numpy as np

from bench.harness import (
    Stopwatch,
    cpu_time_option,
    long_entries,
    quick_option,
    report,
    throwaway_host,
)
from vestige.models.compact.passage import parts
from vestige.models.files.cache import ModelCache
from vestige.models.files.catalogue import SEARCH_ENCODER
from vestige.models.files.converters import BERT_TO_BF16, BERT_TO_Q8_0
from vestige.models.runtime.encoder import Encoder
from vestige.models.runtime.threads import thread_count

Passages = Sequence[Sequence[str]]


def llama_pass(encoder: Encoder, passages: Passages) -> object:
    """Encode passages as the lenses do."""
    return list(encoder.encode(passages, threading.Event()))


def onnx_pass(file: Path, tokenizer: Encoder) -> Callable[[Passages], object]:
    """Load an ONNX model, and return a function that encodes passages with it."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = thread_count()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    session = onnxruntime.InferenceSession(file, options)

    def encode(words: Sequence[str]) -> object:
        ids = np.array([tokenizer.lay_out(words)[0]], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        return session.run(None, inputs)

    return lambda passages: list(map(encode, passages))


@click.command(help=__doc__)
@quick_option
@cpu_time_option
@click.option(
    "--onnx",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Also run onnxruntime, which you install, on this export of the model.",
)
def main(quick: bool, onnx: Path | None) -> None:
    entries = [[part.words for part in parts(text)] for text in long_entries(20 if quick else 200)]
    ways, took = {}, Counter()
    with throwaway_host() as host, ExitStack() as loaded:
        for name, converter in (("Q8_0", BERT_TO_Q8_0), ("BF16", BERT_TO_BF16)):
            cache = ModelCache(host.models)
            file = cache.convert_for_another_device(SEARCH_ENCODER, converter, host.home)
            encoder = loaded.enter_context(closing(Encoder(file)))
            ways[f"llama.cpp, {name}"] = partial(llama_pass, encoder)
        if onnx:
            ways["ONNX Runtime"] = onnx_pass(onnx, encoder)
        for encode in ways.values():
            encode(entries[0])
        for passages in entries:
            for name, encode in ways.items():
                started = Stopwatch.now()
                encode(passages)
                took[name] += Stopwatch.now() - started
    rows = [(name, f"{1000 * total / len(entries):.0f}") for name, total in took.items()]
    report([f"{len(entries)} entries", "ms an entry"], rows)


if __name__ == "__main__":
    main()
