"""The call for the engine's own figures."""

from vestige.api.call import Call
from vestige.core.counters import Counters


class GetCounters(Call[list[Counters]], frozen=True):
    """Get each stage's run counts and timings, since the store began or was erased."""
