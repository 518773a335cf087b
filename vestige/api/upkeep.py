"""Calls about settings, models and the health of it all."""

from enum import StrEnum

from msgspec import Struct

from vestige.api.call import Call
from vestige.core.model_status import ModelStatus
from vestige.core.settings import Settings


class GetSettings(Call[Settings], frozen=True):
    pass


class SetSetting(Call[Settings], frozen=True):
    key: str
    value: str


class ListModels(Call[list[ModelStatus]], frozen=True):
    pass


class GetModels(Call[None], frozen=True):
    """Download what is missing. Only with `mend` is a damaged model fetched again."""

    speech: bool = True
    mend: bool = False


class RemoveModels(Call[None], frozen=True):
    pass


class Health(StrEnum):
    FINE = "fine"
    NOTE = "note"
    BROKEN = "broken"


class Finding(Struct, frozen=True):
    part: str
    health: Health
    detail: str


class Examine(Call[list[Finding]], frozen=True):
    pass
