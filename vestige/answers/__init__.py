"""One function for each call in `vestige.api`. `routes` is the table from call to function.

A handler takes the call and the EngineContext. It runs steps on the store, publishes events and
wakes the actors that now have work. Rules and SQL are left to `core` and `store`.
"""

from importlib import import_module
from pkgutil import iter_modules

from vestige.answers.registry import answer

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

__all__ = ["answer"]
