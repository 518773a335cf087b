import gguf
import llama_cpp
import numpy as np
import pytest
from msgspec.structs import replace

from tests.shelf.hub import QUERY, TINY, WIDTH, tiny_weights
from vestige.core.errors import ModelTrouble
from vestige.core.profiles import ModelState
from vestige.models.files import layout
from vestige.models.files.cache import ModelCache
from vestige.models.files.converters import BERT_TO_BF16, BERT_TO_Q8_0, bert_converter


@pytest.fixture
def tuned(tmp_path):
    """Makes the tiny model as a release with these deltas would name it."""

    def tuned(deltas):
        np.savez(tmp_path / "deltas.npz", **deltas)
        return replace(TINY, deltas=tmp_path / "deltas.npz")

    return tuned


def stored(path, name):
    [tensor] = [tensor for tensor in gguf.GGUFReader(path).tensors if tensor.name == name]
    return gguf.dequantize(tensor.data, tensor.tensor_type)


def plain_bert(ids):
    """The mean hidden state, computed from the publisher's weights in plain numpy."""
    weights = {name.removeprefix("encoder.layer.0."): w for name, w in tiny_weights().items()}

    def dense(name, x):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(name, x):
        x = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    def embed(kind, rows):
        return weights[f"embeddings.{kind}_embeddings.weight"][rows]

    x = embed("word", ids) + embed("position", range(len(ids))) + embed("token_type", 0)
    x = norm("embeddings", x)
    q, k, v = (np.hsplit(dense(f"attention.self.{n}", x), 2) for n in ("query", "key", "value"))
    scores = [np.exp(q[head] @ k[head].T / np.sqrt(WIDTH / 2)) for head in range(2)]
    mixed = np.hstack([s / s.sum(-1, keepdims=True) @ v[head] for head, s in enumerate(scores)])
    x = norm("attention.output", x + dense("attention.output.dense", mixed))
    up = dense("intermediate.dense", x)
    gelu = up / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (up + 0.044715 * up**3)))
    return norm("output", x + dense("output.dense", gelu)).mean(0)


def test_llama_cpp_reads_the_converted_encoder_as_plain_numpy_reads_the_original(get, shelf):
    get()
    encoder = llama_cpp.Llama(str(shelf.path(TINY)), embedding=True, verbose=False)
    ids = encoder.tokenize(b"Open tabs zzz")
    assert ids == [101, 105, 103, 104, 100, 102]
    assert encoder.embed("Open tabs zzz") == pytest.approx(plain_bert(ids), abs=0.02)
    encoder.close()


def test_deltas_are_added_or_put_in_place_and_heads_are_left_out(get, shelf, tuned):
    random = np.random.default_rng(1)
    up, down = random.normal(0, 0.3, (WIDTH, 4)), random.normal(0, 0.3, (4, WIDTH))
    bias = np.arange(WIDTH, dtype=np.float16)
    model = tuned({f"{QUERY}.up": up, f"{QUERY}.down": down, f"{QUERY}.bias": bias, "head.x": up})
    get(model)
    merged = tiny_weights()[f"{QUERY}.weight"] + up @ down
    assert stored(shelf.path(model), "blk.0.attn_q.weight") == pytest.approx(merged, abs=0.01)
    assert stored(shelf.path(model), "blk.0.attn_q.bias").tolist() == bias.tolist()


def test_an_upgrade_merges_its_deltas_unasked_and_without_a_download(get, shelf, hub, tuned):
    get(tuned({f"{QUERY}.bias": np.zeros(WIDTH)}))
    newer = tuned({f"{QUERY}.bias": np.ones(WIDTH)})
    hub.files.clear()
    assert shelf.status(newer).state is ModelState.READY
    assert stored(shelf.path(newer), "blk.0.attn_q.bias").tolist() == [1] * WIDTH
    assert list(shelf.folder.glob("*.gguf")) == [shelf.path(newer)]


def test_an_upgrade_never_starts_a_download_to_mend_a_kept_file(get, shelf, tuned):
    get(tuned({f"{QUERY}.bias": np.zeros(WIDTH)}))
    kept = next(shelf.folder.glob("*.source"))
    kept.write_bytes(bytes(kept.stat().st_size))
    with pytest.raises(ModelTrouble, match="another release"):
        shelf.path(tuned({f"{QUERY}.bias": np.ones(WIDTH)}))


@pytest.mark.parametrize("name", ["no.such.layer.weight", f"{QUERY}.weight"])
def test_a_delta_that_fits_no_tensor_is_never_silently_dropped(get, shelf, tuned, name):
    model = tuned({name: np.ones(3)})
    with pytest.raises(ValueError, match=name):
        get(model)
    assert shelf.status(model).state is ModelState.MISSING


def test_an_install_without_its_deltas_is_refused_before_any_download(get, hub, tmp_path):
    with pytest.raises(ModelTrouble, match=r"lacks .*gone\.npz"):
        get(replace(TINY, deltas=tmp_path / "gone.npz"))
    assert hub.starts == []


def test_the_deltas_are_checksummed_once_however_often_they_are_asked_about(
    get, shelf, tuned, monkeypatch
):
    summed, checksum = [], layout._checksum

    def recording(path, **options):
        summed.append(path)
        return checksum(path, **options)

    monkeypatch.setattr(layout, "_checksum", recording)
    get(model := tuned({f"{QUERY}.bias": np.zeros(WIDTH)}))
    assert not shelf.lacks(model) and shelf.path(model).exists()
    assert summed.count(model.deltas) == 1


@pytest.mark.parametrize(
    ("cpuinfo", "expected"),
    [
        ("processor : 0\nflags : avx2 avx512f avx512_bf16\n", BERT_TO_BF16),
        ("processor : 0\nflags : avx2 avx512f\n", BERT_TO_Q8_0),
        ("processor : 0\nFeatures : asimddp i8mm bf16\n", BERT_TO_Q8_0),
        (None, BERT_TO_Q8_0),
    ],
)
def test_encoders_are_bf16_only_on_a_processor_with_avx512_bf16(tmp_path, cpuinfo, expected):
    if cpuinfo:
        (tmp_path / "cpuinfo").write_text(cpuinfo)
    assert bert_converter(tmp_path / "cpuinfo") is expected


def tensor_type(path):
    tensors = {tensor.name: tensor for tensor in gguf.GGUFReader(path).tensors}
    return tensors["blk.0.attn_q.weight"].tensor_type.name


def test_a_q8_0_encoder_becomes_bf16_unasked_and_without_a_download(get, shelf, hub, tuned):
    model = tuned({f"{QUERY}.bias": np.zeros(WIDTH)})
    get(replace(model, converter=BERT_TO_Q8_0))
    hub.files.clear()
    renewed = shelf.path(replace(model, converter=BERT_TO_BF16))
    assert (tensor_type(renewed), list(shelf.folder.glob("*.gguf"))) == ("BF16", [renewed])
    published = tiny_weights()[f"{QUERY}.weight"]
    assert stored(renewed, "blk.0.attn_q.weight") == pytest.approx(published, rel=2**-8)


def test_a_phone_finds_the_q8_0_file_that_a_bf16_computer_made_for_it(get, shelf, tuned, tmp_path):
    get(model := replace(tuned({f"{QUERY}.bias": np.zeros(WIDTH)}), converter=BERT_TO_BF16))
    made = shelf.convert_for_another_device(model, BERT_TO_Q8_0, tmp_path / "phone")
    assert ModelCache(tmp_path / "phone").path(replace(model, converter=BERT_TO_Q8_0)) == made
    assert (tensor_type(made), tensor_type(shelf.path(model))) == ("Q8_0", "BF16")
