"""A BERT encoder as a Q8_0 GGUF file."""

from contextlib import closing
from pathlib import Path

import gguf

from vestige.models.conversion.checkpoint import Checkpoint, q8_0

_CONTROL_TOKENS = {"[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"}
_KEPT_WHOLE = {"position_embd.weight", "token_types.weight"}  # llama.cpp adds these as f32


def convert(checkpoint: Checkpoint, target: Path) -> None:
    with closing(gguf.GGUFWriter(target, "bert")) as writer:
        _add_shape(writer, checkpoint)
        _add_vocabulary(writer, checkpoint)
        _add_tensors(writer, checkpoint)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()


def _add_shape(writer: gguf.GGUFWriter, checkpoint: Checkpoint) -> None:
    config = checkpoint.config
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_token_type_count(config["type_vocab_size"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)


def _add_vocabulary(writer: gguf.GGUFWriter, checkpoint: Checkpoint) -> None:
    pieces = checkpoint.files["vocab.txt"].read_text("utf-8").removesuffix("\n").split("\n")
    control, normal = gguf.TokenType.CONTROL, gguf.TokenType.NORMAL
    writer.add_tokenizer_model("bert")
    writer.add_token_list([_respell(piece) for piece in pieces])
    writer.add_token_types([control if piece in _CONTROL_TOKENS else normal for piece in pieces])


def _respell(piece: str) -> str:
    """WordPiece marks the pieces that continue a word; llama.cpp marks those that start one."""
    if piece in _CONTROL_TOKENS:
        return piece
    return piece[2:] if piece.startswith("##") else f"▁{piece}"


def _add_tensors(writer: gguf.GGUFWriter, checkpoint: Checkpoint) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.BERT, checkpoint.config["num_hidden_layers"])
    for published, weights in checkpoint.tensors():
        if published.startswith("pooler."):
            continue
        layer, _, kind = published.rpartition(".")
        name = f"{names[layer]}.{kind}"
        if weights.ndim == 1 or name in _KEPT_WHOLE:
            writer.add_tensor(name, weights.copy())  # a view would hold the source file open
        else:
            writer.add_tensor(name, q8_0(weights), raw_dtype=gguf.GGMLQuantizationType.Q8_0)
