"""What every model's Q8_0 GGUF file has in common."""

from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import gguf

from vestige.models.conversion.checkpoint import Checkpoint, Tensor, q8_0


class Writer(gguf.GGUFWriter):
    """A GGUF writer that fills in the metadata common to every architecture."""

    def __init__(self, checkpoint: Checkpoint, target: Path, architecture: gguf.MODEL_ARCH) -> None:
        super().__init__(target, gguf.MODEL_ARCH_NAMES[architecture])
        config = checkpoint.config
        self._names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
        self.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
        self.add_block_count(config["num_hidden_layers"])
        self.add_context_length(config["max_position_embeddings"])
        self.add_embedding_length(config["hidden_size"])
        self.add_feed_forward_length(config["intermediate_size"])
        self.add_head_count(config["num_attention_heads"])

    def add_weights(self, published: str, weights: Tensor, whole: Collection[str] = ()) -> None:
        """Add a tensor under llama.cpp's name for it. Vectors, and those in `whole`, stay f32."""
        layer, _, kind = published.rpartition(".")
        name = f"{self._names[layer]}.{kind}"
        if weights.ndim == 1 or name in whole:
            self.add_tensor(name, weights.copy())  # a view would hold the source file open
        else:
            self.add_tensor(name, q8_0(weights), raw_dtype=gguf.GGMLQuantizationType.Q8_0)


@contextmanager
def writing(
    checkpoint: Checkpoint, target: Path, architecture: gguf.MODEL_ARCH
) -> Iterator[Writer]:
    """Yield a GGUF writer, and write its file if the block ends without an error."""
    with closing(Writer(checkpoint, target, architecture)) as writer:
        yield writer
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
