"""The lenses and their teacher as torch modules, and their weights as named arrays."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel

from training.batches import Batch, WordPieces, spell_ngrams
from training.examples import TONES
from vestige.core.reading.readings import Label
from vestige.models.compact import heads
from vestige.models.compact.heads import KINDS, Mark, Quote, Scores, Sign
from vestige.models.compact.ngrams import BUCKETS, REACHES, in_context

HIDDEN, SIDE = 256, 96
SPREAD = 0.7  # of each dimension of a word's vector, at the start
RARE = -3.0  # the logit of every mark, at the start
EVIDENCE = {  # at the start, a sign is as likely as the likeliest word of its quote
    (Sign.TIME_LOST, Quote.TIME_LOST): 1.0,
    (Sign.AGAIN, Quote.AGAIN): 1.0,
    (Sign.CONFLICT, Quote.CLAIM): 0.5,
    (Sign.CONFLICT, Quote.COUNTERCLAIM): 0.5,
}


class Layers(nn.ModuleDict):
    """Named linear layers, for the arithmetic that the runtime shares."""

    def __init__(self, shapes: dict[str, tuple[int, int]]) -> None:
        super().__init__({name: nn.Linear(*shape) for name, shape in shapes.items()})

    def head(self) -> dict[str, Tensor]:
        return {name: array.t() for name, array in self.named_parameters()}

    def arrays(self) -> dict[str, Tensor]:
        return {f"head.{name}": array for name, array in self.head().items()}


class Ngrams(nn.Module):
    """A word is the sum of its hashed n-grams' vectors, mixed with its neighbours'."""

    narrow, width = 40, 160
    spelling = staticmethod(spell_ngrams)

    def __init__(self) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.zeros(BUCKETS, self.narrow))
        shapes = {"widen": (self.narrow, self.width)}
        for reach in REACHES:
            shapes[f"reach{reach}"] = (3 * self.width, HIDDEN)
            shapes[f"mix{reach}"] = (HIDDEN, self.width)
        self.layers = Layers(shapes)

    def forward(self, batch: Batch, buckets: Tensor) -> Tensor:
        if self.training:
            buckets = buckets * (torch.rand_like(buckets, dtype=torch.float) > 0.3)
            buckets = buckets * (torch.rand_like(batch.real) > 0.05)[..., None]
        bags = functional.embedding_bag(
            buckets.flatten(0, 1), self.table, mode="sum", padding_idx=0
        )
        bags = bags.unflatten(0, buckets.shape[:2]) / (0.7 if self.training else 1)
        return in_context(torch, self.layers.head(), bags, batch.real)

    def tuned(self) -> list[Tensor]:
        return [self.table]

    def arrays(self) -> dict[str, Tensor]:
        return {"head.ngrams": self.table} | self.layers.arrays()


class LowRank(nn.Module):
    """A frozen linear layer with a trained delta, `up @ down`."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.register_buffer("weight", frozen.weight.detach())
        self.bias = nn.Parameter(frozen.bias.detach())
        self.down = nn.Parameter(torch.randn(rank, frozen.in_features) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, inputs: Tensor) -> Tensor:
        return functional.linear(inputs, self.weight.addmm(self.up, self.down), self.bias)

    def merged(self) -> nn.Linear:
        """A plain layer that does the same, faster."""
        layer = nn.Linear(self.down.shape[1], len(self.up), device="meta")
        layer.weight = nn.Parameter(self.weight.addmm(self.up, self.down))
        layer.bias = self.bias
        return layer.bfloat16()


class Tuned(nn.Module):
    """A word is the state of its first piece in an encoder with low-rank deltas."""

    def __init__(self, repository: str, revision: str, rank: int) -> None:
        super().__init__()
        self.bert = AutoModel.from_pretrained(
            repository, revision=revision, add_pooling_layer=False, dtype=torch.float32
        ).requires_grad_(False)
        self.spelling = WordPieces(repository, revision)
        self.width = self.bert.config.hidden_size
        for block in self.bert.encoder.layer:
            for name, module in list(block.named_modules()):
                if isinstance(module, nn.Linear):
                    block.set_submodule(name, LowRank(module, rank))
                elif isinstance(module, nn.LayerNorm):
                    module.requires_grad_(True)

    def forward(self, batch: Batch, tokens: Tensor, firsts: Tensor) -> Tensor:
        tokenizer = self.spelling.tokenizer
        present = tokens != tokenizer.pad_token_id
        if self.training:
            hidden = present & (torch.rand_like(tokens, dtype=torch.float) < 0.03)
            tokens = tokens.masked_fill(hidden, tokenizer.mask_token_id)
        with torch.autocast(tokens.device.type, torch.bfloat16):
            states = self.bert(tokens, attention_mask=present).last_hidden_state
        return states.float().take_along_dim(firsts[..., None], 1)

    def merge(self) -> None:
        """Folds the deltas into the weights, for an encoder that will only be read."""
        for name, module in list(self.bert.named_modules()):
            if isinstance(module, LowRank):
                self.bert.set_submodule(name, module.merged())

    @torch.no_grad()
    def standardise(self, batch: Batch, spelled: list[Tensor]) -> None:
        """Rescales the last norm. Heads learn slowly in an embedder's narrow cone of states."""
        states = self(batch, *spelled)[batch.real > 0]
        norm = self.bert.encoder.layer[-1].output.LayerNorm
        scale = SPREAD / states.std(0).clamp(1e-2)  # a few of MiniLM's dimensions are constant
        norm.weight *= scale
        norm.bias.copy_((norm.bias - states.mean(0)) * scale)

    def tuned(self) -> list[Tensor]:
        return list(self.arrays().values())

    def arrays(self) -> dict[str, Tensor]:
        return {name: array for name, array in self.bert.named_parameters() if array.requires_grad}


class Network(nn.Module):
    """One reader: word vectors, and the heads that the runtime shares."""

    def __init__(self, body: Ngrams | Tuned, *, compares_clauses: bool) -> None:
        super().__init__()
        self.body = body
        summary = 2 * body.width + HIDDEN
        shapes = {
            **dict.fromkeys(("hidden", "clause"), (body.width, HIDDEN)),
            "focus": (body.width, 1),
            "label": (summary, len(Label)),
            "tone": (summary, len(TONES)),
            "kinds": (summary, len(KINDS)),
            "signs": (summary, len(Sign)),
            "evidence": (len(Quote), len(Sign)),
            "marks": (HIDDEN, len(Mark)),
            **dict.fromkeys(("starts", "insides", "ends"), (HIDDEN, len(Quote))),
        }
        if compares_clauses:
            shapes |= {"side": (body.width, SIDE), "compare": (3 * SIDE, SIDE), "pair": (SIDE, 1)}
            shapes["clash"] = (1, len(Sign))
        self.layers = Layers(shapes)
        evidence = [[EVIDENCE.get((sign, quote), 0.0) for quote in Quote] for sign in Sign]
        self.layers["evidence"].weight = nn.Parameter(torch.tensor(evidence))
        nn.init.constant_(self.layers["marks"].bias, RARE)
        if compares_clauses:
            clash = [[float(sign is Sign.CONFLICT)] for sign in Sign]
            self.layers["clash"].weight = nn.Parameter(torch.tensor(clash))

    def forward(self, batch: Batch, spelled: list[Tensor]) -> Scores:
        vectors = functional.dropout(self.body(batch, *spelled), 0.1, self.training)
        return heads.score(torch, self.layers.head(), vectors, batch.real, batch.by_clause)

    def arrays(self) -> dict[str, Tensor]:
        """Everything that training changes, under the names that Vestige loads."""
        return self.body.arrays() | self.layers.arrays()
