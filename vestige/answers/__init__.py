"""How the engine answers each call. Importing a module here registers its answers."""

from importlib import import_module
from pkgutil import iter_modules

from vestige.answers.registry import answer

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

__all__ = ["answer"]
