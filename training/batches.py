"""Turns examples into padded arrays, and draws an endless stream of augmented batches."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from random import Random
from typing import NamedTuple, Protocol

import numpy as np
import torch
from torch.utils.data import IterableDataset, get_worker_info
from transformers import AutoTokenizer

from training.augment import Augmenter
from training.examples import TONES, UNKNOWN, Example
from vestige.models.compact.heads import Array, clause_means
from vestige.models.compact.ngrams import ngrams
from vestige.models.compact.passage import is_word
from vestige.models.runtime.encoder import lay_out

GIBBERISH = 0.005  # of the examples drawn
_BATCHES_AT_ONCE = 12  # drawn together and sorted by length, so that little is padding

Source = tuple[list[Example], float]  # examples, and their share of the draws


class Spelling(Protocol):
    """Turns passages into the padded arrays that one network reads."""

    def __call__(self, passages: Sequence[Sequence[str]]) -> tuple[np.ndarray, ...]: ...


def spell_ngrams(passages: Sequence[Sequence[str]]) -> tuple[np.ndarray]:
    """Spell passages as Literal's hashed n-grams."""
    return (_padded([ngrams(words) for words in passages]),)


class WordPieces:
    """Spells passages as an encoder's tokens, with the place of each word's first one."""

    def __init__(self, repository: str, revision: str) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(repository, revision=revision)
        self._pieces = cache(self._tokenize)

    def __call__(self, passages: Sequence[Sequence[str]]) -> tuple[np.ndarray, np.ndarray]:
        edges = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        laid = [lay_out([self._pieces(word) for word in words], *edges) for words in passages]
        tokens = _padded([np.array(tokens) for tokens, _ in laid], self.tokenizer.pad_token_id)
        return tokens, _padded([np.array(firsts) for _, firsts in laid])

    def _tokenize(self, word: str) -> list[int]:
        spaced = f" {word}" if is_word(word) else word  # RoBERTa's pieces hold the space
        pieces = self.tokenizer.encode(spaced, add_special_tokens=False)
        return pieces or [self.tokenizer.unk_token_id]


class Batch(NamedTuple):
    """The shape of some passages, and their answers, which are UNKNOWN on padding."""

    real: Array
    by_clause: Array
    labels: Array
    tones: Array
    kinds: Array
    signs: Array
    marks: Array
    quotes: Array


def collate(examples: Sequence[Example], spellings: Sequence[Spelling]) -> list[tuple[Array, ...]]:
    """The arrays of a Batch, and then each network's spelling of its words."""
    batch = Batch(
        real=_padded([np.ones(len(e.words), np.float32) for e in examples]),
        by_clause=_padded([clause_means(e.words) for e in examples]),
        labels=np.stack([e.labels for e in examples]),
        tones=np.array([[tone in e.tones for tone in TONES] for e in examples]),
        kinds=np.stack([e.kinds for e in examples]),
        signs=np.stack([e.signs for e in examples]),
        marks=_padded([e.marks for e in examples], UNKNOWN),
        quotes=_padded([e.quotes for e in examples], UNKNOWN),
    )
    return [batch, *(spell([e.words for e in examples]) for spell in spellings)]


def on_device(collated: list[tuple[Array, ...]], device: torch.device) -> tuple[Batch, list]:
    """What `collate` made, as tensors: the batch, and the spellings."""
    batch, *spelled = ([torch.as_tensor(a).to(device) for a in arrays] for arrays in collated)
    return Batch._make(batch), spelled


def _padded(arrays: Sequence[np.ndarray], fill: float = 0) -> np.ndarray:
    shape = np.max([array.shape for array in arrays], 0)
    stacked = np.full((len(arrays), *shape), fill, arrays[0].dtype)
    for row, array in zip(stacked, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return stacked


class Stream(IterableDataset):
    """Collated batches without end. `spliced` is the share of made-up, unlabelled examples."""

    def __init__(
        self,
        sources: Sequence[Source],
        spellings: Sequence[Spelling],
        *,
        size: int,
        spliced: float,
        seed: int,
    ) -> None:
        self._examples = [example for examples, _ in sources for example in examples]
        weights = (share / len(examples) for examples, share in sources for _ in examples)
        self._weights = list(accumulate(weights))
        self._spellings, self._size, self._spliced, self._seed = spellings, size, spliced, seed

    def __iter__(self) -> Iterator[list[tuple[Array, ...]]]:
        worker = get_worker_info()
        random = Random(f"{self._seed} {worker and worker.id}")
        augment, count = Augmenter(self._examples, random), self._size * _BATCHES_AT_ONCE

        def draw(share: float) -> list[Example]:
            return random.choices(self._examples, cum_weights=self._weights, k=int(share * count))

        while True:
            drawn = [augment.gibberish() for _ in range(int(GIBBERISH * count))]
            drawn += map(augment.splice, draw(self._spliced), draw(self._spliced))
            drawn += map(augment, draw(1)[len(drawn) :])
            drawn.sort(key=lambda example: len(example.words) * random.uniform(1, 1.3))
            for at in random.sample(range(0, count, self._size), _BATCHES_AT_ONCE):
                yield collate(drawn[at : at + self._size], self._spellings)
