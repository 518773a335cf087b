"""The failures that a user can cause or mend. Each becomes one line at the edge."""

from collections.abc import Iterator
from contextlib import contextmanager

from vestige.wording import say


class VestigeError(Exception):
    """Carries one line, from the wording files, that names the cause and the remedy."""

    def __init__(self, key: str, /, **slots: object) -> None:
        super().__init__(say(key, **slots))


class Refused(VestigeError):
    """What was asked can't be done as given, and nothing has changed."""


class StoreTrouble(VestigeError):
    """The data folder can't be read or written."""


class ModelTrouble(VestigeError):
    """A model is missing, damaged or can't be fetched. Entries wait; no attempt is spent."""


class DeviceTrouble(VestigeError):
    """The microphone is missing or has stopped."""


def sole(error: BaseException) -> BaseException:
    """The error inside the groups that tasks wrap it in. One of ours stands for its whole group."""
    while isinstance(error, BaseExceptionGroup):
        group: BaseExceptionGroup[BaseException] = error.subgroup(VestigeError) or error
        error = group.exceptions[0]
    return error


@contextmanager
def ungrouped() -> Iterator[None]:
    """That a block runs tasks is no concern of its callers' `except` clauses."""
    try:
        yield
    except BaseExceptionGroup as group:
        raise sole(group) from None
