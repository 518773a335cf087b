"""Whisper in whisper.cpp's own format: a header, mel filters, the vocabulary, then tensors."""

import json
import re
import struct
from pathlib import Path
from typing import BinaryIO

import numpy as np
from gguf import GGML_QUANT_VERSION, GGMLQuantizationType, LlamaFileType
from gguf.vocab import bytes_to_unicode

from vestige.core.audio import SAMPLE_RATE
from vestige.models.conversion.checkpoint import Checkpoint, Tensor, q8_0

_MAGIC = 0x67676D6C
_FILE_TYPE = 1000 * GGML_QUANT_VERSION + LlamaFileType.MOSTLY_Q8_0
_FFT_SAMPLES = 400
_HEADER = (
    "vocab_size",
    *("max_source_positions", "d_model", "encoder_attention_heads", "encoder_layers"),
    *("max_target_positions", "d_model", "decoder_attention_heads", "decoder_layers"),
    "num_mel_bins",
)
_RENAMES = {
    "encoder.layer_norm": "encoder.ln_post",
    "decoder.layer_norm": "decoder.ln",
    "embed_positions.weight": "positional_embedding",
    "embed_tokens": "token_embedding",
    "layers": "blocks",
    "self_attn": "attn",
    "self_attn_layer_norm": "attn_ln",
    "encoder_attn": "cross_attn",
    "encoder_attn_layer_norm": "cross_attn_ln",
    "final_layer_norm": "mlp_ln",
    "q_proj": "query",
    "k_proj": "key",
    "v_proj": "value",
    "out_proj": "out",
    "fc1": "mlp.0",
    "fc2": "mlp.2",
}
_RENAMED = re.compile(rf"\b({'|'.join(map(re.escape, _RENAMES))})\b")


def convert(checkpoint: Checkpoint, target: Path) -> None:
    """Write a Whisper checkpoint to `target` in whisper.cpp's format."""
    filters = mel_filters(checkpoint.config["num_mel_bins"])
    with target.open("wb") as out:
        out.write(_pack_int32s(_MAGIC, *(checkpoint.config[key] for key in _HEADER), _FILE_TYPE))
        out.write(_pack_int32s(*filters.shape) + filters.tobytes())
        _write_vocabulary(out, json.loads(checkpoint.files["vocab.json"].read_bytes()))
        for published, weights in checkpoint.tensors():
            if published.startswith("model."):  # the output layer is the token embedding again
                name = _RENAMED.sub(lambda old: _RENAMES[old[0]], published.removeprefix("model."))
                _write_tensor(out, name, weights)


def mel_filters(count: int) -> Tensor:
    """Compute the mel filter bank that Whisper's spectrogram uses.

    Triangles of equal area on Slaney's scale: linear to 1 kHz (15 mels), logarithmic above.
    """
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(SAMPLE_RATE / 2 / 1000) / step, count + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp((mels - 15) * step))
    hertz = np.fft.rfftfreq(_FFT_SAMPLES, 1 / SAMPLE_RATE)
    corners = [edges[index : index + 3] for index in range(count)]
    return np.array([np.interp(hertz, at, [0, 2 / np.ptp(at), 0]) for at in corners], np.float32)


def _write_vocabulary(out: BinaryIO, ids: dict[str, int]) -> None:
    """Write the tokens in order of id, as whisper.cpp reads them."""
    byte_of = {character: byte for byte, character in bytes_to_unicode().items()}
    out.write(_pack_int32s(len(ids)))
    for token in sorted(ids, key=ids.__getitem__):
        out.write(_pack_int32s(len(token)) + bytes(byte_of[character] for character in token))


def _write_tensor(out: BinaryIO, name: str, weights: Tensor) -> None:
    """Write a tensor for whisper.cpp: convolutions as F16, matrices as Q8_0, else F32."""
    if weights.ndim == 3:
        kind, data = GGMLQuantizationType.F16, weights.astype(np.float16).tobytes()
    elif weights.ndim == 2 and name.endswith(".weight"):
        kind, data = GGMLQuantizationType.Q8_0, q8_0(weights).tobytes()
    else:
        kind, data = GGMLQuantizationType.F32, weights.tobytes()
    shape = (len(weights), 1) if ".conv" in name and name.endswith(".bias") else weights.shape
    out.write(_pack_int32s(len(shape), len(name), kind, *reversed(shape)) + name.encode())
    out.write(data)


def _pack_int32s(*values: int) -> bytes:
    """Return integers as little-endian 32-bit bytes."""
    return struct.pack(f"<{len(values)}i", *values)
