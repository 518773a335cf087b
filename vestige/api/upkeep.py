"""Calls that make an engine ready for use: its settings, and the models that it lacks."""

from vestige.api.call import Call
from vestige.core.settings import Settings


class GetSettings(Call[Settings], frozen=True):
    pass


class SetSetting(Call[Settings], frozen=True):
    key: str
    value: str


class GetModels(Call[None], frozen=True):
    """Download what is missing. Only with `mend` is a damaged model fetched again."""

    speech: bool = True
    mend: bool = False
