"""GGUF files with a true header and next to no weights, and pins for them."""

import hashlib

import gguf
import numpy as np

from tests.shelf.hub import TINY
from vestige.core.profiles import ShippedProfile
from vestige.models.files.catalogue import Model, PinnedFile

CHAT = {"tokenizer.chat_template": "{{ messages }}"}
EARS = {"clip.audio.projector_type": "gemma4a"}


def write_gguf(path, keys, weights=200_000):
    writer = gguf.GGUFWriter(path, "llama")
    for key, value in keys.items():
        writer.add_string(key, value)
    writer.add_tensor("token_embd.weight", np.arange(weights, dtype=np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


def publish(hub, path):
    """Put a file on the hub, as one of Gemma's."""
    hub.files[path.name] = data = path.read_bytes()
    pin = PinnedFile(path.name, len(data), hashlib.sha256(data).hexdigest())
    return Model(TINY.repo, TINY.revision, None, (pin,), profile=ShippedProfile.GEMMA)
