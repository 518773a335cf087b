"""Calls that list the user's promises, and mark one."""

from vestige.api.call import Call
from vestige.core.promises.marks import PromiseState
from vestige.core.promises.rows import Promise


class ListPromises(Call[list[Promise]], frozen=True):
    """List the open promises, or with `everything` the closed too, by person and due date."""

    everything: bool = False


class MarkPromise(Call[Promise], frozen=True):
    """Mark a promise done, let it go, or open it again."""

    promise: str
    state: PromiseState
