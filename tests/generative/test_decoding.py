"""Batched, cached and restored decoding against llama-cpp-python's own, one sequence at a time."""

import random
from contextlib import closing

import numpy as np
import pytest
import trio
import trio.lowlevel
from llama_cpp import Llama, llama_get_logits_ith

from tests.generative.tiny import WINDOW
from vestige.models.generative.batcher import Batcher
from vestige.models.generative.context import CELLS, SEQUENCES, Feed, open_context
from vestige.models.generative.prefixes import FILES_KEPT, PrefixCache, PrefixFiles
from vestige.models.runtime.worker import NativeWorker


def tokens(count, seed):
    return tuple(random.Random(seed).choices(range(1000, 40_000), k=count))


def plainly(llama, prompt, following):
    """The logits after the prompt, and after each token that follows it."""
    llama.reset()
    found = []
    for more in (prompt, *zip(following)):
        llama.eval(more)
        row = np.ctypeslib.as_array(llama_get_logits_ith(llama.ctx, -1), (llama.n_vocab(),))
        found.append(row.copy())
    return np.array(found)


def gap(ours, plain):
    """The mean difference, in units of the logits' own spread."""
    return np.abs(ours - plain).mean() / plain.std()


@pytest.fixture(scope="module")
def plain(gemma):
    with closing(Llama(str(gemma.weights), n_ctx=1024, n_threads=2, verbose=False)) as llama:
        yield llama


class Rig:
    """The product's batcher and prefixes, with a note of every batch."""

    def __init__(self, context, weights, folder, monkeypatch):
        self.batcher, self.batches = Batcher(context, NativeWorker()), []
        self.saved, decode = PrefixFiles(folder, context, weights), context.decode
        monkeypatch.setattr(
            context, "decode", lambda feeds: self.batches.append(feeds) or decode(feeds)
        )
        self.restart()

    def restart(self):
        for sequence in range(SEQUENCES):
            self.batcher.context.drop(sequence)
        self.prefixes = PrefixCache(self.batcher, range(10, 14), self.saved, urgent=True)
        self.batches.clear()

    @property
    def decoded(self):
        return sum(len(feed.tokens) for batch in self.batches for feed in batch)

    async def logits(self, sequence, prefix, entry, following, urgent=False):
        found, left = [], list(following)

        def step(logits):
            found.append(logits.copy())
            return [left.pop(0)] if left else []

        await self.prefixes.start(sequence, prefix)
        await self.batcher.run(sequence, list(entry), step, urgent=urgent)
        return np.array(found)

    async def together(self, prompts, following):
        found = {}

        async def run(sequence, prefix, entry):
            found[sequence] = await self.logits(sequence, prefix, entry, following)

        async with trio.open_nursery() as nursery:
            for sequence, prompt in enumerate(prompts):
                nursery.start_soon(run, sequence, *prompt)
        return [found[sequence] for sequence in range(len(prompts))]


@pytest.fixture
async def rig(context, gemma, tmp_path, monkeypatch, nursery):
    rig = Rig(context, gemma.weights, tmp_path, monkeypatch)
    nursery.start_soon(rig.batcher.serve)
    return rig


def three_lenses(shared, own, entry):
    return [((tokens(shared, 0), tokens(own + n, n + 1)), tokens(entry + n, 9)) for n in range(3)]


def whole(prompt):
    (shared, own), entry = prompt
    return shared + own + entry


@pytest.mark.parametrize("lengths", [(5, 3, 4), (12 * WINDOW, WINDOW // 2, 3 * WINDOW)])
async def test_batched_cached_and_restored_logits_are_those_of_plain_decoding(rig, plain, lengths):
    prompts, following = three_lenses(*lengths), tokens(WINDOW + 4, 7)
    expected = [plainly(plain, whole(prompt), following) for prompt in prompts]
    entries = sum(len(entry) + len(following) for _, entry in prompts)
    modules = sum(len(own) for (_, own), _ in prompts)

    batched = await rig.together(prompts, following)
    assert rig.decoded == lengths[0] + modules + entries
    rig.batches.clear()
    cached = await rig.together(prompts, following)
    assert rig.decoded == entries
    assert sum(len(batch) == 3 for batch in rig.batches) >= WINDOW
    rig.restart()
    restored = await rig.together(prompts, following)
    assert rig.decoded == modules + entries

    for found in (batched, cached, restored):
        assert max(map(gap, found, expected)) < 0.01
    other_start = plainly(plain, tokens(3, 8) + whole(prompts[0])[3:], following)
    assert gap(other_start, expected[0]) > 0.01  # so the bound would notice a few wrong cells


async def test_a_trained_model_gives_plain_logits_too(smol, tmp_path, monkeypatch, nursery):
    with closing(open_context(smol.weights)) as context:
        rig, words = Rig(context, smol.weights, tmp_path, monkeypatch), context.vocabulary.of_text
        nursery.start_soon(rig.batcher.serve)
        shared = tuple(words("A list of countries and their capitals."))
        prompts = [
            ((shared, tuple(words(f" In {land}"))), tuple(words(" it is")))
            for land in ("France", "Japan")
        ]
        found = await rig.together(prompts, words(" the"))
        rig.restart()
        found += await rig.together(prompts, words(" the"))
        with closing(Llama(str(smol.weights), n_threads=2, verbose=False)) as llama:
            expected = [plainly(llama, whole(prompt), words(" the")) for prompt in prompts]
    # Q8_0 rounds the activations, so a last bit's difference in one layer shows in the next.
    assert max(map(gap, found, expected * 2)) < 0.05 < gap(*expected) / 3


async def test_urgent_work_stops_the_rest_which_then_goes_on_unharmed(rig, plain):
    [background, urgent, _], following = three_lenses(40, 4, 10), tokens(60, 7)
    found = {}

    async def read():
        found["background"] = await rig.logits(0, *background, following)

    async with trio.open_nursery() as nursery:
        nursery.start_soon(read)
        while len(rig.batches) < 10:
            await trio.lowlevel.checkpoint()
        with rig.batcher.holding():
            await rig.prefixes.start(1, urgent[0])
            before = len(rig.batches)
            found["urgent"] = await rig.logits(1, *urgent, following, urgent=True)
            assert {feed.sequence for batch in rig.batches[before:] for feed in batch} == {1}
            assert "background" not in found
    assert gap(found["background"], plainly(plain, whole(background), following)) < 0.01
    assert gap(found["urgent"], plainly(plain, whole(urgent), following)) < 0.01


@pytest.mark.parametrize(
    "damage", [lambda b: b[:-9], lambda b: b[:99] + b"??" + b[101:], lambda b: b""]
)
async def test_a_damaged_saved_prefix_is_decoded_again(rig, tmp_path, damage):
    [prompt, *_] = three_lenses(40, 4, 4)
    first = await rig.logits(0, *prompt, ())
    [file] = tmp_path.glob("*.prefix")
    file.write_bytes(damage(file.read_bytes()))
    rig.restart()
    assert gap(await rig.logits(0, *prompt, ()), first) < 0.01
    assert rig.decoded == len(whole(prompt))


async def test_prefixes_make_way_for_others_in_memory_and_on_disk(rig, plain, tmp_path):
    prompts = [((tokens(30, n), tokens(3, 1)), tokens(3, 2)) for n in range(FILES_KEPT + 2)]
    for prompt in (*prompts, prompts[0], prompts[-2]):
        assert gap(await rig.logits(0, *prompt, ()), plainly(plain, whole(prompt), ())) < 0.01
    assert len(list(tmp_path.glob("*.prefix"))) == FILES_KEPT


async def test_what_would_abort_the_process_is_an_error(rig, context):
    with pytest.raises(ValueError, match="too many tokens"):
        context.decode([Feed(0, tokens(context.batch_size + 1, 0))])
    with pytest.raises(RuntimeError, match="status 1"):
        await rig.batcher.run(0, list(tokens(CELLS + 1, 0)), None, urgent=False)
