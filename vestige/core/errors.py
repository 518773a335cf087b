"""The failures that a user can cause or mend. Each becomes one line at the edge."""

from collections.abc import Iterator
from contextlib import contextmanager

from vestige.wording import say


class VestigeError(Exception):
    """An error that is shown to the user as one line, naming the cause and the remedy."""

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


def unwrap_group(error: BaseException) -> BaseException:
    """Return a nested exception group's first `VestigeError`, or else its first error.

    An error that isn't a group is returned as it is.
    """
    while isinstance(error, BaseExceptionGroup):
        group: BaseExceptionGroup[BaseException] = error.subgroup(VestigeError) or error
        error = group.exceptions[0]
    return error


@contextmanager
def unwrapping_groups() -> Iterator[None]:
    """Raise one error in place of an exception group from the block, for plain `except` clauses.

    It is the first `VestigeError`, or else the first error. Any others are dropped.
    """
    try:
        yield
    except BaseExceptionGroup as group:
        raise unwrap_group(group) from None
