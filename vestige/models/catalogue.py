"""The models that Vestige uses, each pinned to the byte."""

from enum import StrEnum
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

WEIGHTS = Path(__file__).parent / "compact" / "weights"


class Architecture(StrEnum):
    BERT = "bert"
    WHISPER = "whisper"


class File(Struct, frozen=True):
    name: str
    size: int
    sha256: str


class Model(Struct, frozen=True):
    repo: str
    revision: str
    architecture: Architecture
    files: tuple[File, ...]
    deltas: Path | None = None  # Vestige's own fine-tuning, merged in at conversion
    variant: str = ""  # a second conversion of files that another model downloads and keeps

    @property
    def published_name(self) -> str:
        return self.repo.rpartition("/")[2]

    @property
    def name(self) -> str:
        return f"{self.published_name}-{self.variant}" if self.variant else self.published_name

    @property
    def download_bytes(self) -> int:
        return sum(file.size for file in self.files)


WORDPIECES = File(
    "vocab.txt", 231_508, "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"
)

INFERENTIAL_ENCODER = Model(
    repo="intfloat/e5-base-v2",
    revision="f52bf8ec8c7124536f0efb74aca902b2995e5bcd",
    architecture=Architecture.BERT,
    files=(
        File(
            "config.json", 650, "01cc39aa39538a8179aa131c8a16adc03b506c92009f091502e4eb0c702f5f78"
        ),
        WORDPIECES,
        File(
            "model.safetensors",
            437_955_512,
            "d0d559c47d5f71b1d280b13b62a2657f3e3bc70c0786f9ab91a36545e6a8f693",
        ),
    ),
    deltas=WEIGHTS / "inferential.npz",
)

SKEPTICAL_ENCODER = Model(
    repo="sentence-transformers/all-MiniLM-L6-v2",
    revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    architecture=Architecture.BERT,
    files=(
        File(
            "config.json", 612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"
        ),
        WORDPIECES,
        File(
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
    architecture=Architecture.WHISPER,
    files=(
        File(
            "config.json", 1_983, "a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1"
        ),
        File(
            "vocab.json",
            835_550,
            "8f680bba319e01a653d2e8a5dbc17a9157179e0576e6ce74ce0c06356c6e24f9",
        ),
        File(
            "model.safetensors",
            290_403_936,
            "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
        ),
    ),
)

LENSES = (INFERENTIAL_ENCODER, SKEPTICAL_ENCODER)
TEXT = (*LENSES, SEARCH_ENCODER)
COMPACT = (*TEXT, WHISPER)
DOWNLOAD_BYTES = sum(model.download_bytes for model in COMPACT if not model.variant)
