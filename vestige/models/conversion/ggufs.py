"""What every model's GGUF file has in common."""

from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import gguf
from gguf import GGMLQuantizationType as Type

from vestige.models.conversion.checkpoint import Checkpoint, Tensor, q8_0

_LOOKED_UP = "token_embd.weight"  # never multiplied in an encoder, so only its size matters


class Writer(gguf.GGUFWriter):
    """A GGUF writer that fills in the metadata common to every architecture."""

    def __init__(
        self, checkpoint: Checkpoint, target: Path, architecture: gguf.MODEL_ARCH, matrices: Type
    ) -> None:
        super().__init__(target, gguf.MODEL_ARCH_NAMES[architecture])
        config = checkpoint.config
        self._names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
        self._matrices = matrices
        self.add_file_type(gguf.LlamaFileType[f"MOSTLY_{matrices.name}"])
        self.add_block_count(config["num_hidden_layers"])
        self.add_context_length(config["max_position_embeddings"])
        self.add_embedding_length(config["hidden_size"])
        self.add_feed_forward_length(config["intermediate_size"])
        self.add_head_count(config["num_attention_heads"])

    def add_weights(self, published: str, weights: Tensor, whole: Collection[str] = ()) -> None:
        """Add a tensor, quantised, under llama.cpp's name for it.

        Vectors, and those in `whole`, stay f32. The token embeddings are always Q8_0.
        """
        layer, _, kind = published.rpartition(".")
        name = f"{self._names[layer]}.{kind}"
        if weights.ndim == 1 or name in whole:
            self.add_tensor(name, weights.copy())  # a view would hold the source file open
        elif name == _LOOKED_UP or self._matrices is Type.Q8_0:
            self.add_tensor(name, q8_0(weights), raw_dtype=Type.Q8_0)
        else:
            self.add_tensor(name, gguf.quantize(weights, self._matrices), raw_dtype=self._matrices)


@contextmanager
def writing(
    checkpoint: Checkpoint, target: Path, architecture: gguf.MODEL_ARCH, matrices: Type = Type.Q8_0
) -> Iterator[Writer]:
    """Yield a GGUF writer, and write its file if the block ends without an error."""
    with closing(Writer(checkpoint, target, architecture, matrices)) as writer:
        yield writer
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
