"""The models that Vestige uses, each pinned to the byte."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from vestige.core.profiles import ShippedProfile
from vestige.models.files.converters import BERT_TO_GGUF, WHISPER_TO_GGML, Converter

WEIGHTS = Path(__file__).parents[1] / "compact" / "weights"


class PinnedFile(Struct, frozen=True):
    """One of a publisher's files, with the size and hash that it must have."""

    name: str
    size: int
    sha256: str


class Model(Struct, frozen=True):
    """A model at a pinned revision: where to download it, and how to convert it."""

    repo: str
    revision: str
    converter: Converter | None  # None: one GGUF file, used as it is published
    files: tuple[PinnedFile, ...]
    deltas: Path | None = None  # Vestige's own fine-tuning, merged in at conversion
    variant: str = ""  # a second conversion of files that another model downloads and keeps
    profile: ShippedProfile = ShippedProfile.COMPACT

    @property
    def ready_made(self) -> bool:
        """Whether the published file is used as it is, with no conversion."""
        return self.converter is None

    @property
    def published_name(self) -> str:
        """The publisher's name for the model, which all its variants share."""
        if self.ready_made:
            return self.files[0].name.removesuffix(".gguf")
        return self.repo.rpartition("/")[2]

    @property
    def name(self) -> str:
        """The name that the user sees, and that starts its converted file's name."""
        return f"{self.published_name}-{self.variant}" if self.variant else self.published_name

    @property
    def download_bytes(self) -> int:
        """The total size of its published files."""
        return sum(file.size for file in self.files)


_WORDPIECES = PinnedFile(
    "vocab.txt", 231_508, "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"
)

INFERENTIAL_ENCODER = Model(
    repo="intfloat/e5-small-v2",
    revision="ffb93f3bd4047442299a41ebb6fa998a38507c52",
    converter=BERT_TO_GGUF,
    files=(
        PinnedFile(
            "config.json", 615, "5dfb0363cd0243be179c03bcaafd1542d0fbb95e8cbcf575fff3e229342adc2f"
        ),
        _WORDPIECES,
        PinnedFile(
            "model.safetensors",
            133_466_304,
            "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1",
        ),
    ),
    deltas=WEIGHTS / "inferential.npz",
)

SKEPTICAL_ENCODER = Model(
    repo="sentence-transformers/all-MiniLM-L6-v2",
    revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    converter=BERT_TO_GGUF,
    files=(
        PinnedFile(
            "config.json", 612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"
        ),
        _WORDPIECES,
        PinnedFile(
            "model.safetensors",
            90_868_376,
            "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        ),
    ),
    deltas=WEIGHTS / "skeptical.npz",
)

# Fine-tuning blunts its sense of topics, so search has it as published.
SEARCH_ENCODER = replace(SKEPTICAL_ENCODER, deltas=None, variant="search")

WHISPER = Model(
    repo="openai/whisper-base",
    revision="e37978b90ca9030d5170a5c07aadb050351a65bb",
    converter=WHISPER_TO_GGML,
    files=(
        PinnedFile(
            "config.json", 1_983, "a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1"
        ),
        PinnedFile(
            "vocab.json",
            835_550,
            "8f680bba319e01a653d2e8a5dbc17a9157179e0576e6ce74ce0c06356c6e24f9",
        ),
        PinnedFile(
            "model.safetensors",
            290_403_936,
            "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
        ),
    ),
)


_GEMMA_WEIGHTS = Model(
    repo="ggml-org/gemma-4-E4B-it-GGUF",
    revision="b8093469224f83f5c38f691eb906c380e9e63114",
    converter=None,
    files=(
        PinnedFile(
            "gemma-4-E4B-it-Q4_0.gguf",
            4_590_807_392,
            "a555b900214b477d8880e7832e0b8925e139b0159640036b09fe472b6f2097f2",
        ),
    ),
    profile=ShippedProfile.GEMMA,
)

_GEMMA_PROJECTOR = replace(
    _GEMMA_WEIGHTS,
    files=(
        PinnedFile(
            "mmproj-gemma-4-E4B-it-BF16.gguf",
            991_552_256,
            "f77995e4b6a569ab8f0d1bfdb7e8da4a0fa5b9e6f309b9bf3bdb76164d75e29f",
        ),
    ),
)

GEMMA = (_GEMMA_WEIGHTS, _GEMMA_PROJECTOR)
LENSES = (INFERENTIAL_ENCODER, SKEPTICAL_ENCODER)
TEXT = (*LENSES, SEARCH_ENCODER)
SPEECH = (WHISPER,)
COMPACT = (*TEXT, *SPEECH)
DOWNLOAD_BYTES = sum(model.download_bytes for model in COMPACT if not model.variant)
