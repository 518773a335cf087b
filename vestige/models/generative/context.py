"""A decoder on llama.cpp's C API: several sequences in one cache. Every call blocks."""

import ctypes
import os
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import llama_cpp as llama
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from vestige.models.generative.vocabulary import Vocabulary
from vestige.models.runtime.llama import start_llama
from vestige.models.runtime.threads import thread_count

CELLS = 6144  # tokens held at once, by all sequences together
SEQUENCES = 16  # a higher id aborts the process
# Tokens to a decode, and one more aborts the process. A capture waits for one batch at most.
_CPU_BATCH, _GPU_BATCH = 128, 512
_ALL_LAYERS = -1

Logits = NDArray[np.float32]


class Unloadable(Exception):
    """Raised when llama.cpp refuses a model file, or has no memory for it."""


class Feed(Struct, frozen=True):
    """Tokens to add to a sequence, and whether the logits after the last of them are wanted."""

    sequence: int
    tokens: Sequence[int]
    asks: bool = True


class DecoderContext:
    """A loaded decoder, and the KV cache that its sequences share.

    A sequence is only ever added to, copied or dropped whole. Going back in one that was restored
    would silently give wrong logits, since a saved state holds only the last window of a sliding
    layer.
    """

    def __init__(self, weights: Path, *, gpu: bool) -> None:
        start_llama()
        self.gpu, self.batch_size = gpu, _GPU_BATCH if gpu else _CPU_BATCH
        with ExitStack() as undo:
            model_options = llama.llama_model_default_params()
            model_options.n_gpu_layers = _ALL_LAYERS if gpu else 0
            self.model: Any = llama.llama_model_load_from_file(os.fsencode(weights), model_options)
            if not self.model:
                raise Unloadable
            undo.callback(llama.llama_model_free, self.model)

            options = llama.llama_context_default_params()
            options.n_ctx = CELLS
            options.n_seq_max = options.n_outputs_max = (
                SEQUENCES  # a row of Gemma's logits is 1 MiB
            )
            options.n_batch = options.n_ubatch = self.batch_size
            options.n_threads = options.n_threads_batch = thread_count(large_model=True)
            options.kv_unified = options.swa_full = True  # so that copies share their cells
            options.offload_kqv = options.op_offload = gpu
            if not gpu:  # it is a fifth slower there, on batches of the size that three lenses make
                options.flash_attn_type = llama.LLAMA_FLASH_ATTN_TYPE_DISABLED
            self.handle: Any = llama.llama_init_from_model(self.model, options)
            if not self.handle:
                raise Unloadable
            undo.callback(llama.llama_free, self.handle)

            self._batch = llama.llama_batch_init(self.batch_size, 0, 1)
            undo.callback(llama.llama_batch_free, self._batch)
            self._memory: Any = llama.llama_get_memory(self.handle)
            if not self._memory:  # an encoder
                raise Unloadable
            self.vocabulary = Vocabulary(self.model)
            self.close = undo.pop_all().close

    def describe(self, key: str) -> str | None:
        """Return a value from the model file's metadata, or None if it lacks the key."""
        size = llama.llama_model_meta_val_str(self.model, key.encode(), None, 0)
        if size < 0:
            return None
        value = ctypes.create_string_buffer(size + 1)
        llama.llama_model_meta_val_str(self.model, key.encode(), value, len(value))
        return value.value.decode()

    def length(self, sequence: int) -> int:
        """Return how many tokens a sequence holds."""
        return int(llama.llama_memory_seq_pos_max(self._memory, sequence)) + 1

    def decode(self, feeds: Sequence[Feed]) -> list[Logits | None]:
        """Decode one batch, and return the logits that each feed asked for.

        Give a sequence one feed at most. The logits are valid until the next call.
        """
        batch, at, lasts = self._batch, 0, []
        if sum(len(feed.tokens) for feed in feeds) > self.batch_size:
            raise ValueError("too many tokens for one batch")
        for feed in feeds:
            for position, token in enumerate(feed.tokens, self.length(feed.sequence)):
                batch.token[at], batch.pos[at], batch.logits[at] = token, position, False
                batch.n_seq_id[at], batch.seq_id[at][0] = 1, feed.sequence
                at += 1
            batch.logits[at - 1] = feed.asks
            lasts.append(at - 1 if feed.asks else None)
        batch.n_tokens = at
        if status := llama.llama_decode(self.handle, batch):
            raise RuntimeError(f"llama.cpp couldn't decode (status {status})")
        return [None if last is None else self._logits(last) for last in lasts]

    def copy(self, source: int, target: int) -> None:
        """Replace the `target` sequence with a copy of `source`."""
        self.drop(target)
        llama.llama_memory_seq_cp(self._memory, source, target, -1, -1)

    def drop(self, sequence: int) -> None:
        """Empty a sequence."""
        llama.llama_memory_seq_rm(self._memory, sequence, -1, -1)

    def state(self, sequence: int) -> bytes:
        """Serialise a sequence's cache."""
        size = llama.llama_state_seq_get_size(self.handle, sequence)
        state = (ctypes.c_uint8 * size)()
        llama.llama_state_seq_get_data(self.handle, state, size, sequence)
        return bytes(state)

    def restore(self, sequence: int, state: bytes) -> bool:
        """Load a serialised cache into a sequence, and return whether that worked."""
        source = (ctypes.c_uint8 * len(state)).from_buffer_copy(state)
        return bool(llama.llama_state_seq_set_data(self.handle, source, len(state), sequence))

    def _logits(self, row: int) -> Logits:
        """Return a view of the logits of one row of the last batch, without copying."""
        found: Any = llama.llama_get_logits_ith(self.handle, row)
        return np.ctypeslib.as_array(found, (len(self.vocabulary.pieces),))


def open_context(weights: Path) -> DecoderContext:
    """Load a model: on the GPU if there is one and the model fits, or else on the CPU."""
    start_llama()
    if llama.llama_supports_gpu_offload():
        try:
            return DecoderContext(weights, gpu=True)
        except Unloadable:
            pass
    return DecoderContext(weights, gpu=False)
