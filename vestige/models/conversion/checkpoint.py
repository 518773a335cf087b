"""A publisher's files, read one tensor at a time so that memory stays small."""

import json
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from gguf import GGMLQuantizationType, quantize
from gguf.utility import SafetensorsLocal
from numpy.typing import NDArray

Tensor = NDArray[np.float32]

_FLOATS = {"F32": "<f4", "F16": "<f2"}
_ROWS_AT_ONCE = 1024


class Checkpoint:
    """A downloaded model's configuration and weights, with optional fine-tuning deltas."""

    def __init__(
        self, files: Mapping[str, Path], deltas: Path | None, advance: Callable[[int], None]
    ) -> None:
        """`advance` is told how many bytes have been read, and may raise to stop the reading."""
        self.files = files
        self.config: dict[str, Any] = json.loads(files["config.json"].read_bytes())
        self._deltas = deltas
        self._advance = advance

    def tensors(self) -> Iterator[tuple[str, Tensor]]:
        """Yield each weight tensor under its published name, with the deltas merged in."""
        deltas = _read_deltas(self._deltas) if self._deltas else {}
        done = 0
        for name, stored in SafetensorsLocal(self.files["model.safetensors"]).tensors.items():
            if not name.endswith("position_ids"):
                weights = _to_float32(stored.mmap_bytes(), stored.dtype).reshape(stored.shape)
                yield name, _apply_deltas(name, weights, deltas)
            done += stored.data_range.size
            self._advance(done)
        if deltas:
            raise ValueError(f"These deltas fit no tensor: {', '.join(deltas)}")


def q8_0(matrix: Tensor) -> NDArray[np.uint8]:
    """Quantise a matrix to ggml's 8-bit blocks."""
    starts = range(0, len(matrix), _ROWS_AT_ONCE)
    slabs = (matrix[start : start + _ROWS_AT_ONCE] for start in starts)
    return np.concatenate([quantize(slab, GGMLQuantizationType.Q8_0) for slab in slabs])


def _to_float32(stored: NDArray[np.uint8], kind: str) -> Tensor:
    """Convert a tensor's raw bytes, of the named safetensors type, to float32."""
    if kind == "BF16":  # the top half of an f32, which numpy has no type for
        return (stored.view("<u2").astype(np.uint32) << np.uint32(16)).view(np.float32)
    return np.asarray(stored.view(_FLOATS[kind]), np.float32)


def _read_deltas(path: Path) -> dict[str, Tensor]:
    """Load the weight differences in an .npz file as float32, leaving out the head's."""
    with np.load(path) as arrays:
        names = [name for name in arrays if not name.startswith("head.")]
        return {name: arrays[name].astype(np.float32) for name in names}


def _apply_deltas(name: str, weights: Tensor, deltas: dict[str, Tensor]) -> Tensor:
    """Apply the deltas that belong to this tensor, and take them out of `deltas`."""
    merged = deltas.pop(name, weights)
    layer = name.removesuffix(".weight")
    if f"{layer}.up" in deltas:
        merged = merged + deltas.pop(f"{layer}.up") @ deltas.pop(f"{layer}.down")
    if merged.shape != weights.shape:
        raise ValueError(f"The delta for {name} is {merged.shape}, not {weights.shape}")
    return merged
