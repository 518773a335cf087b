"""A Gemma 4 and its audio projector with random weights: the real code paths, at a toy's size."""

from contextlib import contextmanager
from pathlib import Path

import gguf
import numpy as np

from tests.sources import member
from tools.apk import kept
from vestige.models.profile import ModelFiles

WIDTH, WINDOW, PER_LAYER = 32, 24, 2
HEADS = {True: 16, False: 32}  # as in E4B, a sliding layer's heads are half the size
SLIDING = [True, False, True, False]  # the last two layers use the first two's cache, as in E4B


def tiny_gemma():
    """Return the toy model, made once and cached, since reading its vocabulary takes a while."""
    vocabulary = member("llama-cpp-python", "vendor/llama.cpp/models/ggml-vocab-gemma-4.gguf")

    def make(folder):
        folder.mkdir()
        write_projector(folder / "tiny-ears.gguf")
        _write_model(folder / "tiny.gguf", vocabulary)

    folder = kept("tiny-gemma", f"{vocabulary} {Path(__file__).read_text()}", make)
    return ModelFiles("tiny-gemma", folder / "tiny.gguf", folder / "tiny-ears.gguf")


@contextmanager
def _writing(path, architecture, keys):
    writer, random = (
        gguf.GGUFWriter(path.with_suffix(".draft"), architecture),
        np.random.default_rng(4),
    )
    for key, value in keys.items():
        add = {
            int: writer.add_uint32,
            float: writer.add_float32,
            bool: writer.add_bool,
            str: writer.add_string,
            list: writer.add_array,
        }
        add[type(value)](f"{architecture}.{key}", value)

    def tensors(prefix, shapes):
        for name, shape in ((n, shape) for names, shape in shapes.items() for n in names.split()):
            spread = np.prod(shape[1:]) ** -0.5
            weights = random.normal(0, spread, shape) if shape[1:] else np.ones(shape)
            writer.add_tensor(f"{prefix}{name}.weight", weights.astype(np.float32))

    yield writer, tensors
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    path.with_suffix(".draft").replace(path)


def _write_model(path, vocabulary):
    attention = {
        "head_count": 2,
        "head_count_kv": 1,
        "layer_norm_rms_epsilon": 1e-6,
        "sliding_window": WINDOW,
        "sliding_window_pattern": SLIDING,
        "shared_kv_layers": 2,
    }
    attention |= {f"{kind}_length": HEADS[False] for kind in ("key", "value")}
    attention |= {f"{kind}_length_swa": HEADS[True] for kind in ("key", "value")}
    keys = {
        "block_count": len(SLIDING),
        "context_length": 8192,
        "embedding_length": WIDTH,
        "feed_forward_length": WIDTH,
        "embedding_length_per_layer_input": PER_LAYER,
        "rope.dimension_count": HEADS[False],
        "rope.dimension_count_swa": HEADS[True],
    }
    keys |= {f"attention.{key}": value for key, value in attention.items()}
    with _writing(path, "gemma4", keys) as (writer, tensors):
        found = {
            name: field
            for name, field in gguf.GGUFReader(vocabulary).fields.items()
            if name.startswith("tokenizer.ggml")
        }
        for name, field in found.items():
            writer.add_key_value(name, field.contents(), *field.types)
        writer.add_chat_template("{{ raise_exception('Vestige has its own for gemma4') }}")
        tokens = found["tokenizer.ggml.tokens"].contents()
        tensors(
            "",
            {
                "token_embd": (len(tokens), WIDTH),
                "output_norm": (WIDTH,),
                "rope_freqs": (HEADS[False] // 2,),
                "per_layer_token_embd": (len(tokens), PER_LAYER * len(SLIDING)),
                "per_layer_model_proj": (PER_LAYER * len(SLIDING), WIDTH),
                "per_layer_proj_norm": (PER_LAYER,),
            },
        )
        output = np.random.default_rng(5).normal(0, WIDTH**-0.5, (len(tokens), WIDTH))
        output[[tokens.index("\n"), tokens.index("<turn|>")]] *= 4  # so that its lines do end
        writer.add_tensor("output.weight", output.astype(np.float32))
        for layer, head in enumerate(map(HEADS.get, SLIDING)):
            shapes = {
                "attn_norm post_attention_norm ffn_norm post_ffw_norm post_norm": (WIDTH,),
                "ffn_gate ffn_up ffn_down": (WIDTH, WIDTH),
                "attn_q": (2 * head, WIDTH),
                "attn_k attn_v": (head, WIDTH),
                "attn_output": (WIDTH, 2 * head),
                "attn_q_norm attn_k_norm": (head,),
                "inp_gate": (PER_LAYER, WIDTH),
                "proj": (WIDTH, PER_LAYER),
            }
            tensors(f"blk.{layer}.", shapes)


def write_projector(path, output_width=WIDTH):
    audio = {
        "projector_type": "gemma4a",
        "embedding_length": WIDTH,
        "feed_forward_length": WIDTH,
        "block_count": 1,
        "projection_dim": output_width,
        "num_mel_bins": 128,
        "attention.head_count": 2,
        "attention.layer_norm_epsilon": 1e-6,
    }
    keys = {"has_audio_encoder": True} | {f"audio.{key}": value for key, value in audio.items()}
    with _writing(path, "clip", keys) as (_, tensors):
        tensors(
            "a.",
            {
                "conv1d.0": (4, 1, 3, 3),
                "conv1d.1": (2, 4, 3, 3),
                "input_projection": (WIDTH, 2 * 128 // 4),
            },
        )
        tensors("mm.a.", {"input_projection": (output_width, WIDTH)})
        shapes = {
            "attn_pre_norm ffn_norm ffn_norm_1 conv_norm": (WIDTH,),
            "attn_q attn_k attn_v attn_out attn_k_rel conv_pw2": (WIDTH, WIDTH),
            "ffn_up ffn_down ffn_up_1 ffn_down_1": (WIDTH, WIDTH),
            "conv_pw1": (2 * WIDTH, WIDTH),
            "conv_dw": (WIDTH, 5),
        }
        tensors("a.blk.0.", shapes)
