"""Calls that list, choose and remove models."""

from vestige.api.call import Call
from vestige.core.model_status import ModelStatus


class ListModels(Call[list[ModelStatus]], frozen=True):
    pass


class RemoveModels(Call[None], frozen=True):
    pass
