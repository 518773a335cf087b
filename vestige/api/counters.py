"""The call for the engine's own figures."""

from vestige.api.call import Call
from vestige.core.counters import Counters


class GetCounters(Call[list[Counters]], frozen=True):
    """Each stage's, in the order that an entry meets them, since the store began or was erased."""
