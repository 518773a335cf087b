"""One function for each call in `vestige.api`. `routes` is the table from call to function.

A handler takes the call and the EngineContext. It runs steps on the store, publishes events and
wakes the actors that now have work. Rules and SQL are left to `core` and `store`.
"""

from vestige.handlers import routes
from vestige.handlers.registry import handle

__all__ = ["handle", "routes"]
