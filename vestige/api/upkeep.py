"""Calls that make an engine ready for use: its settings, and the models that it lacks."""

from vestige.api.call import Call
from vestige.core.settings import Settings


class GetSettings(Call[Settings], frozen=True):
    pass


class SetSetting(Call[Settings], frozen=True):
    key: str
    value: str


class GetModels(Call[None], frozen=True):
    """Download the compact models that a profile needs and lacks: by default, the chosen one.

    Only with `mend` is a damaged model fetched again, or Gemma fetched at all.
    """

    speech: bool = True
    mend: bool = False
    search: bool = True
    profile: str | None = None
