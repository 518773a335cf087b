"""The names of the engine's stages."""

from enum import StrEnum


class Stage(StrEnum):
    """A kind of work that the engine does, in the order that an entry meets them."""

    CAPTURING = "capturing"
    TRANSCRIBING = "transcribing"
    READING = "reading"
    DETECTING = "detecting"
    SCREENING = "screening"
    SEGMENTING = "segmenting"
    INDEXING = "indexing"
    EXPORTING = "exporting"
