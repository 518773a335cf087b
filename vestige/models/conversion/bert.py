"""A BERT encoder as a GGUF file."""

from pathlib import Path

import gguf

from vestige.models.conversion.checkpoint import Checkpoint
from vestige.models.conversion.ggufs import Writer, writing

_CONTROL_TOKENS = {"[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"}
_KEPT_WHOLE = {"position_embd.weight", "token_types.weight"}  # llama.cpp adds these as f32


def convert(checkpoint: Checkpoint, target: Path, matrices: str) -> None:
    """Write a BERT checkpoint to `target` as a GGUF file. `matrices` names their tensor type."""
    tensor_type = gguf.GGMLQuantizationType[matrices]
    with writing(checkpoint, target, gguf.MODEL_ARCH.BERT, tensor_type) as writer:
        writer.add_layer_norm_eps(checkpoint.config["layer_norm_eps"])
        writer.add_token_type_count(checkpoint.config["type_vocab_size"])
        writer.add_causal_attention(False)
        writer.add_pooling_type(gguf.PoolingType.MEAN)
        _add_vocabulary(writer, checkpoint)
        for published, weights in checkpoint.tensors():
            if not published.startswith("pooler."):
                writer.add_weights(published, weights, whole=_KEPT_WHOLE)


def _add_vocabulary(writer: Writer, checkpoint: Checkpoint) -> None:
    """Write the checkpoint's WordPiece vocabulary to the GGUF file."""
    pieces = checkpoint.files["vocab.txt"].read_text("utf-8").removesuffix("\n").split("\n")
    control, normal = gguf.TokenType.CONTROL, gguf.TokenType.NORMAL
    writer.add_tokenizer_model("bert")
    writer.add_token_list([_respell(piece) for piece in pieces])
    writer.add_token_types([control if piece in _CONTROL_TOKENS else normal for piece in pieces])


def _respell(piece: str) -> str:
    """Convert a WordPiece token to llama.cpp's spelling.

    WordPiece marks the pieces that continue a word; llama.cpp marks those that start one.
    """
    if piece in _CONTROL_TOKENS:
        return piece
    return piece[2:] if piece.startswith("##") else f"▁{piece}"
