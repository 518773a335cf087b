"""How a model stands on this device, and how its fetching is going."""

from enum import StrEnum

from msgspec import Struct


class ModelState(StrEnum):
    READY = "ready"
    MISSING = "missing"
    DAMAGED = "damaged"


class ModelStatus(Struct, frozen=True):
    name: str
    state: ModelState
    download_bytes: int  # still to be downloaded, so 0 once it is ready
    disk_bytes: int


class FetchStage(StrEnum):
    DOWNLOADING = "downloading"
    CONVERTING = "converting"


class Fetching(Struct, frozen=True):
    """Progress through one stage. Both stages count bytes of the publisher's files."""

    model: str
    stage: FetchStage
    done: int
    total: int
