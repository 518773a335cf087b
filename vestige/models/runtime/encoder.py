"""A BERT encoder on llama.cpp's C API: words in, a vector for each word out."""

import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vestige.core.errors import ModelTrouble
from vestige.models.runtime.llama import start_llama
from vestige.models.runtime.threads import thread_count

WINDOW = 512  # BERT's positions. One token more aborts the process
# Tokens to a decode. From 64 on, llama.cpp sums attention in tiles, whose rounding depends on where
# a passage lies in the pack. Below that, a passage's states are the same in any company.
PACK = 63
_MOST_SEQUENCES = 16
_UNKNOWN = 100  # BERT's [UNK], for a word that normalises to nothing

Vectors = NDArray[np.float32]
Layout = tuple[list[int], list[int]]  # tokens, and where each word begins in them


class EncodingCancelled(Exception):
    """Raised when the caller cancels an encoding."""


def lay_out(pieces: Sequence[Sequence[int]], first: int, last: int) -> Layout:
    """Join words' tokens into one sequence, and return it with the index where each word starts.

    If they would overflow the window, every word keeps an equal share of its pieces.
    """
    room = WINDOW - 2
    if len(pieces) > room:
        raise ValueError(f"{len(pieces)} words don't fit an encoder's window")
    share = room if sum(map(len, pieces)) <= room else room // len(pieces)
    tokens, begins = [first], []
    for word in pieces:
        begins.append(len(tokens))
        tokens += word[:share]
    return [*tokens, last], begins


class Encoder:
    """A loaded BERT model that gives a vector for each word. It serves one thread at a time."""

    def __init__(self, file: Path) -> None:
        start_llama()
        import llama_cpp as llama

        self._llama = llama
        with ExitStack() as undo:
            model_options = llama.llama_model_default_params()
            model_options.n_gpu_layers = 0
            model = llama.llama_model_load_from_file(os.fsencode(file), model_options)
            if not model:
                raise ModelTrouble("lenses.unloadable", path=file)
            undo.callback(llama.llama_model_free, model)

            options = llama.llama_context_default_params()
            options.n_ctx = options.n_batch = options.n_ubatch = WINDOW
            options.n_seq_max = _MOST_SEQUENCES
            options.n_threads = options.n_threads_batch = thread_count()
            options.embeddings = options.kv_unified = True
            options.pooling_type = llama.LLAMA_POOLING_TYPE_NONE
            options.flash_attn_type = llama.LLAMA_FLASH_ATTN_TYPE_ENABLED
            context = llama.llama_init_from_model(model, options)
            if not context:
                raise ModelTrouble("lenses.unloadable", path=file)
            undo.callback(llama.llama_free, context)

            self._batch = llama.llama_batch_init(WINDOW, 0, 1)
            undo.callback(llama.llama_batch_free, self._batch)
            self._context: Any = context
            self._vocabulary: Any = llama.llama_model_get_vocab(model)
            self._width = llama.llama_model_n_embd(model)
            self._edges = (
                llama.llama_vocab_bos(self._vocabulary),
                llama.llama_vocab_sep(self._vocabulary),
            )
            self._pieces = lru_cache(maxsize=1 << 14)(self._tokenize)
            self._undo = undo.pop_all()

    def encode(self, passages: Iterable[Sequence[str]], stop: threading.Event) -> Iterator[Vectors]:
        """Yield a matrix for each passage, with one row per word.

        A word's row is the state of its first token. Raises `EncodingCancelled` once `stop` is set.
        """
        if self._context is None:
            raise ValueError("the encoder is closed")
        pack: list[Layout] = []
        for words in passages:
            layout = self.lay_out(words)
            size = sum(len(tokens) for tokens, _ in (*pack, layout))
            if pack and (size > PACK or len(pack) == _MOST_SEQUENCES):
                yield from self._encode_batch(pack, stop)
                pack = []
            pack.append(layout)
        if pack:
            yield from self._encode_batch(pack, stop)

    def lay_out(self, words: Sequence[str]) -> Layout:
        """Return a passage's tokens, and where each word begins in them."""
        return lay_out([self._pieces(word) for word in words], *self._edges)

    def close(self) -> None:
        """Free the model and its context."""
        self._context = None
        self._undo.close()

    def _tokenize(self, word: str) -> list[int]:
        """Return the tokens of one word.

        Word by word, since llama.cpp gives no offsets. "[SEP]" is text here, not a token.
        """
        raw = word.encode(errors="replace")
        tokens = (self._llama.llama_token * WINDOW)()
        count = self._llama.llama_tokenize(
            self._vocabulary, raw, len(raw), tokens, WINDOW, False, False
        )
        return tokens[:count] if count > 0 else [_UNKNOWN]

    def _encode_batch(self, pack: list[Layout], stop: threading.Event) -> list[Vectors]:
        """Run several passages through the model in one batch, and return their word vectors."""
        # llama.cpp's own abort callback would take the GIL at every node of the graph.
        if stop.is_set():
            raise EncodingCancelled
        batch, rows, at = self._batch, [], 0
        for sequence, (tokens, begins) in enumerate(pack):
            rows.append([at + begin for begin in begins])
            for position, token in enumerate(tokens):
                batch.token[at], batch.pos[at], batch.logits[at] = token, position, True
                batch.n_seq_id[at], batch.seq_id[at][0] = 1, sequence
                at += 1
        batch.n_tokens = at
        if status := self._llama.llama_encode(self._context, batch):
            raise RuntimeError(f"llama.cpp couldn't encode a passage (status {status})")
        found: Any = self._llama.llama_get_embeddings(self._context)
        states = np.ctypeslib.as_array(found, (at, self._width))
        return [states[words] for words in rows]
