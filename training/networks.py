"""The three lenses as torch modules, and their weights as the arrays that Vestige ships."""

from functools import cache

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, AutoTokenizer

from training.examples import TONES
from vestige.core.reading.readings import FactKind, Label
from vestige.models.compact import heads
from vestige.models.compact.heads import Mark, Quote, Scores, Sign
from vestige.models.compact.ngrams import BUCKETS, ngrams
from vestige.models.runtime.encoder import lay_out

HIDDEN, SIDE = 192, 96
SPREAD = 0.7  # of each dimension of a word's vector, at the start
EVIDENCE = {  # at the start, a sign is as likely as the likeliest word of its quote
    (Sign.COMMITMENT, Quote.COMMITMENT): 1.0,
    (Sign.FACT, Quote.FACT): 1.0,
    (Sign.AGAIN, Quote.AGAIN): 1.0,
    (Sign.CONFLICT, Quote.CLAIM): 0.5,
    (Sign.CONFLICT, Quote.COUNTERCLAIM): 0.5,
}


def padded(rows: list) -> Tensor:
    return pad_sequence([torch.as_tensor(row) for row in rows], batch_first=True)


class Ngrams(nn.Module):
    """A word is the sum of its hashed n-grams' vectors."""

    width = 32

    def __init__(self) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.zeros(BUCKETS, self.width))

    def forward(self, passages: list[list[str]]) -> Tensor:
        buckets = padded([ngrams(words) for words in passages])
        if self.training:
            buckets = buckets * (torch.rand(buckets.shape) > 0.3)
            buckets = buckets * (torch.rand(*buckets.shape[:2], 1) > 0.1)
        bags = functional.embedding_bag(
            buckets.flatten(0, 1), self.table, mode="sum", padding_idx=0
        )
        return bags.unflatten(0, buckets.shape[:2]) / (0.7 if self.training else 1)

    def arrays(self) -> dict[str, Tensor]:
        return {"head.ngrams": self.table}


class LowRank(nn.Module):
    """A frozen linear layer with a trained delta, `up @ down`."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.register_buffer("weight", frozen.weight.detach().bfloat16())
        self.bias = nn.Parameter(frozen.bias.detach())
        self.down = nn.Parameter(torch.randn(rank, frozen.in_features) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, inputs: Tensor) -> Tensor:
        inputs = inputs.bfloat16()
        delta = functional.linear(functional.linear(inputs, self.down), self.up)
        return functional.linear(inputs, self.weight, self.bias) + delta


class Tuned(nn.Module):
    """A word is the state of its first piece in a BERT encoder with low-rank deltas."""

    def __init__(self, repository: str, revision: str, rank: int, frozen_layers: int) -> None:
        super().__init__()
        tokenizer = AutoTokenizer.from_pretrained(repository, revision=revision)
        self._pieces = cache(lambda word: tokenizer.encode(word, add_special_tokens=False))
        self._edges = tokenizer.cls_token_id, tokenizer.sep_token_id
        self._mask = tokenizer.mask_token_id
        self.bert = AutoModel.from_pretrained(
            repository,
            revision=revision,
            add_pooling_layer=False,
            attn_implementation="eager",  # on short texts, the fused kernel's gradient is slower
            hidden_dropout_prob=0,  # pieces are masked instead, which costs nothing
            attention_probs_dropout_prob=0,
        ).requires_grad_(False)
        self.width = self.bert.config.hidden_size
        for block in self.bert.encoder.layer[:frozen_layers]:
            for module in block.modules():
                if isinstance(module, nn.Linear):
                    module.bfloat16()
        for block in self.bert.encoder.layer[frozen_layers:]:
            for name, module in list(block.named_modules()):
                if isinstance(module, nn.Linear):
                    block.set_submodule(name, LowRank(module, rank))
                elif isinstance(module, nn.LayerNorm):
                    module.requires_grad_(True)

    def forward(self, passages: list[list[str]]) -> Tensor:
        laid = [lay_out([self._pieces(word) for word in words], *self._edges) for words in passages]
        tokens, firsts = (padded(list(rows)) for rows in zip(*laid, strict=True))
        real = tokens != 0
        if self.training:
            hidden = (torch.rand(tokens.shape) < 0.04) & (tokens > self._mask)
            tokens = tokens.masked_fill(hidden, self._mask)
        with torch.autocast("cpu", torch.bfloat16):
            states = self.bert(tokens, attention_mask=real).last_hidden_state
        return states.float().take_along_dim(firsts[..., None], 1)

    @torch.no_grad()
    def standardise(self, passages: list[list[str]]) -> None:
        """Rescale the last norm. Heads learn slowly in an embedder's narrow cone of states."""
        states = torch.cat([self([words])[0] for words in passages])
        norm, scale = self.bert.encoder.layer[-1].output.LayerNorm, SPREAD / states.std(0)
        norm.weight *= scale
        norm.bias.copy_((norm.bias - states.mean(0)) * scale)

    def arrays(self) -> dict[str, Tensor]:
        return {name: array for name, array in self.bert.named_parameters() if array.requires_grad}


class Network(nn.Module):
    """One lens: word vectors, and the heads that the runtime shares."""

    def __init__(self, body: Ngrams | Tuned, *, by_clause: bool) -> None:
        super().__init__()
        self.body, self.by_clause = body, by_clause
        summary = 2 * body.width + HIDDEN
        shapes = {
            "hidden": (body.width, HIDDEN),
            "focus": (body.width, 1),
            "label": (summary, len(Label)),
            "tone": (summary, len(TONES)),
            "fact": (summary, len(FactKind)),
            "signs": (summary, len(Sign)),
            "evidence": (len(Quote), len(Sign)),
            "marks": (HIDDEN, len(Mark)),
            **dict.fromkeys(("starts", "insides", "ends"), (HIDDEN, len(Quote))),
        }
        if by_clause:
            shapes |= {"side": (body.width, SIDE), "compare": (3 * SIDE, SIDE), "pair": (SIDE, 1)}
        self.layers = nn.ModuleDict({name: nn.Linear(*shape) for name, shape in shapes.items()})
        evidence = [[EVIDENCE.get((sign, quote), 0.0) for quote in Quote] for sign in Sign]
        self.layers["evidence"].weight = nn.Parameter(torch.tensor(evidence))

    def head(self) -> dict[str, Tensor]:
        return {name: array.t() for name, array in self.layers.named_parameters()}

    def forward(self, passages: list[list[str]]) -> Scores:
        vectors = functional.dropout(self.body(passages), 0.1, self.training)
        real = padded([torch.ones(len(words)) for words in passages])
        by_clause = None
        if self.by_clause:
            means = [heads.clause_means(words) for words in passages]
            wide = [np.pad(m, ((0, 0), (0, real.shape[1] - m.shape[1]))) for m in means]
            by_clause = padded(wide)
        return heads.score(torch, self.head(), vectors, real, by_clause)

    def arrays(self) -> dict[str, Tensor]:
        """Everything that training changes, under the names that Vestige loads."""
        return self.body.arrays() | {f"head.{name}": array for name, array in self.head().items()}
