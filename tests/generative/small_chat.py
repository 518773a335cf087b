"""SmolLM2 and its converter, to test and time decoding. It is too small to read entries."""

import json
from pathlib import Path

import gguf

from vestige.models.conversion.checkpoint import Checkpoint, Tensor
from vestige.models.conversion.ggufs import Writer, writing
from vestige.models.files.catalogue import Model, PinnedFile
from vestige.models.files.converters import Converter


def convert(checkpoint: Checkpoint, target: Path) -> None:
    config = checkpoint.config
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    with writing(checkpoint, target, gguf.MODEL_ARCH.LLAMA) as writer:
        writer.add_head_count_kv(config["num_key_value_heads"])
        writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
        writer.add_rope_freq_base(config["rope_theta"])
        writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
        _add_vocabulary(writer, checkpoint)
        for published, weights in checkpoint.tensors():
            count = heads.get(published.split(".")[-2])
            writer.add_weights(published, _interleave(weights, count) if count else weights)


def _add_vocabulary(writer: Writer, checkpoint: Checkpoint) -> None:
    tokenizer = json.loads(checkpoint.files["tokenizer.json"].read_bytes())
    settings = json.loads(checkpoint.files["tokenizer_config.json"].read_bytes())
    ids = tokenizer["model"]["vocab"]
    pieces = sorted(ids, key=ids.__getitem__)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    control, normal = gguf.TokenType.CONTROL, gguf.TokenType.NORMAL
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(pieces)
    writer.add_token_types([control if piece in special else normal for piece in pieces])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(ids[settings["bos_token"]])
    writer.add_eos_token_id(ids[settings["eos_token"]])
    writer.add_add_bos_token(False)
    writer.add_chat_template(settings["chat_template"])


def _interleave(weights: Tensor, heads: int) -> Tensor:
    """The publisher rotates each head's two halves together; llama.cpp rotates neighbours."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


SMALL_CHAT = Model(
    repo="HuggingFaceTB/SmolLM2-360M-Instruct",
    revision="a10cc1512eabd3dde888204e902eca88bddb4951",
    converter=Converter(convert, version="1"),
    files=(
        PinnedFile(
            "config.json", 846, "224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee"
        ),
        PinnedFile(
            "tokenizer.json",
            2_104_556,
            "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
        ),
        PinnedFile(
            "tokenizer_config.json",
            3_764,
            "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df",
        ),
        PinnedFile(
            "model.safetensors",
            723_674_912,
            "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e",
        ),
    ),
)
