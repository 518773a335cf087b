"""Telling from its header what a GGUF file is, before any loader is trusted with it."""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_bool, c_char_p, c_int64, c_size_t, c_void_p
from functools import cache
from pathlib import Path

from vestige.core.errors import ModelTrouble
from vestige.models.runtime.llama import start_llama

_MAGIC = b"GGUF"
_PROJECTOR_KEYS = "clip."


class _Options(ctypes.Structure):
    _fields_ = (("no_alloc", c_bool), ("context", c_void_p))


def check_chat_model(path: Path) -> None:
    """Raise `ModelTrouble` unless the file is a whole GGUF chat model."""
    keys = _keys(path)
    if any(key.startswith(_PROJECTOR_KEYS) for key in keys):
        raise _file_error("projector", path)
    if any(key.endswith(".pooling_type") for key in keys):
        raise _file_error("embedder", path)
    if "tokenizer.chat_template" not in keys:
        raise _file_error("no_template", path)


def check_projector(path: Path) -> None:
    """Raise `ModelTrouble` unless the file is a whole GGUF audio projector."""
    if not any(key.startswith(f"{_PROJECTOR_KEYS}audio.") for key in _keys(path)):
        raise _file_error("no_projector", path)


def _keys(path: Path) -> list[str]:
    """Return the file's metadata keys, after checking that it isn't cut short."""
    ggml = _ggml()
    with _header(path) as header:
        count = ggml.gguf_get_n_tensors(header)
        ends = (
            ggml.gguf_get_tensor_offset(header, index) + ggml.gguf_get_tensor_size(header, index)
            for index in range(count)
        )
        if count and path.stat().st_size < ggml.gguf_get_data_offset(header) + max(ends):
            raise _file_error("cut_short", path)
        keys = (ggml.gguf_get_key(header, index) for index in range(ggml.gguf_get_n_kv(header)))
        return [key.decode(errors="replace") for key in keys]


@contextmanager
def _header(path: Path) -> Iterator[int]:
    """Parse a GGUF file's header, and yield ggml's handle to it."""
    try:
        if not path.is_file():  # opening a pipe would wait for ever
            raise _file_error("missing", path)
        with path.open("rb") as stream:
            if stream.read(len(_MAGIC)) != _MAGIC:
                raise _file_error("not_gguf", path)
    except OSError as error:
        raise ModelTrouble("models.file.unreadable", path=path, reason=error.strerror) from error
    if not (header := _ggml().gguf_init_from_file(os.fsencode(path), _Options(True, None))):
        raise _file_error("cut_short", path)
    try:
        yield header
    finally:
        _ggml().gguf_free(header)


def _file_error(how: str, path: Path) -> ModelTrouble:
    """Build the error that says how a model file is unusable, for the caller to raise."""
    return ModelTrouble(f"models.file.{how}", path=path)


@cache
def _ggml() -> ctypes.CDLL:
    """Load llama.cpp's own GGUF parser.

    The `gguf` package takes seconds over a large vocabulary.
    """
    import llama_cpp
    from llama_cpp._ctypes_extensions import load_shared_library

    ggml: ctypes.CDLL = load_shared_library("ggml-base", llama_cpp.llama_cpp._base_path)
    ggml.ggml_log_set(start_llama(), None)  # it may be a second copy, with a log of its own
    for name, result, *arguments in (
        ("init_from_file", c_void_p, c_char_p, _Options),
        ("free", None, c_void_p),
        ("get_n_kv", c_int64, c_void_p),
        ("get_key", c_char_p, c_void_p, c_int64),
        ("get_n_tensors", c_int64, c_void_p),
        ("get_data_offset", c_size_t, c_void_p),
        ("get_tensor_offset", c_size_t, c_void_p, c_int64),
        ("get_tensor_size", c_size_t, c_void_p, c_int64),
    ):
        function = getattr(ggml, f"gguf_{name}")
        function.restype, function.argtypes = result, arguments
    return ggml
