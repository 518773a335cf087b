"""A hub on the loopback interface, and a tiny BERT for it to publish."""

import hashlib
import json
import struct
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np

from vestige.models.files.catalogue import Model, PinnedFile
from vestige.models.files.converters import BERT_TO_GGUF

WIDTH = 64
PIECES = [f"[unused{n}]" for n in range(100)] + ["[UNK]", "[CLS]", "[SEP]", "tab", "##s", "open"]
PIECES += [f"word{n}" for n in range(2500)]  # enough to make the download several chunks long
QUERY = "encoder.layer.0.attention.self.query"


def tiny_weights():
    shapes = {
        "embeddings.word_embeddings.weight": (len(PIECES), WIDTH),
        "embeddings.position_embeddings.weight": (512, WIDTH),
        "embeddings.token_type_embeddings.weight": (2, WIDTH),
    }
    attention = ["self.query", "self.key", "self.value", "output.dense"]
    dense = [*(f"attention.{name}" for name in attention), "intermediate.dense", "output.dense"]
    for layer in [*(f"encoder.layer.0.{name}" for name in dense), "pooler.dense"]:
        shapes |= {f"{layer}.weight": (WIDTH, WIDTH), f"{layer}.bias": (WIDTH,)}
    for norm in ["embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"]:
        shapes |= {f"{norm}.LayerNorm.weight": (WIDTH,), f"{norm}.LayerNorm.bias": (WIDTH,)}
    random = np.random.default_rng(0)
    return {name: random.normal(0, 0.2, shape).astype("<f4") for name, shape in shapes.items()}


def tiny_files():
    index, data = {}, b""
    for name, array in tiny_weights().items():
        offsets = [len(data), len(data) + array.nbytes]
        index[name] = {"dtype": "F32", "shape": array.shape, "data_offsets": offsets}
        data += array.tobytes()
    header = json.dumps(index).encode()
    config = {
        "hidden_size": WIDTH,
        "intermediate_size": WIDTH,
        "layer_norm_eps": 1e-12,
        "max_position_embeddings": 512,
        "num_attention_heads": 2,
        "num_hidden_layers": 1,
        "type_vocab_size": 2,
    }
    return {
        "config.json": json.dumps(config).encode(),
        "vocab.txt": "\n".join([*PIECES, ""]).encode(),
        "model.safetensors": struct.pack("<Q", len(header)) + header + data,
    }


FILES = tiny_files()
TINY = Model(
    "publisher/tiny-bert",
    "0123abc",
    BERT_TO_GGUF,
    tuple(
        PinnedFile(name, len(data), hashlib.sha256(data).hexdigest())
        for name, data in FILES.items()
    ),
)


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Answer)
        self.files = dict(FILES)
        self.starts = []  # the offset of each request for the weights
        self.honours_ranges = True
        self.hangs_up_after = []  # bytes, for each coming request for the weights


class _Answer(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        name = self.path.removeprefix(f"/{TINY.repo}/resolve/{TINY.revision}/")
        if name not in hub.files:
            self.send_error(404)
            return
        start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").rstrip("-"))
        limit = None
        if name == "model.safetensors":
            hub.starts.append(start)
            limit = hub.hangs_up_after.pop(0) if hub.hangs_up_after else None
        resumed = start and hub.honours_ranges
        body = hub.files[name][start if resumed else 0 :]
        self.send_response(206 if resumed else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:limit])

    def log_message(self, *_):
        pass
