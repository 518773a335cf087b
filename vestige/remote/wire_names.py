"""The calls, events and errors that can cross, found by their classes so that none is listed."""

import pkgutil
from functools import cache
from importlib import import_module
from typing import Any, TypeVar, get_args, get_origin

from vestige import api
from vestige.api.call import Call
from vestige.features.activity import api as activity_api
from vestige.features.counts import api as counts_api
from vestige.features.learning import api as learning_api

T = TypeVar("T")

# A class is found only once its module has been imported.
FEATURE_APIS = activity_api, counts_api, learning_api


@cache
def classes_by_name(root: type[T]) -> dict[str, type[T]]:
    """Return a class and all its descendants, each under its name on the wire."""
    for module in pkgutil.walk_packages(api.__path__, f"{api.__name__}."):
        import_module(module.name)
    family = [root]
    for member in family:
        family += member.__subclasses__()
    return {name_of(member): member for member in family}


def name_of(kind: type) -> str:
    """Return a class's name on the wire, which is its full dotted name."""
    return f"{kind.__module__}.{kind.__qualname__}"


def answer_type(call: type[Call[Any]]) -> Any:
    """Return the type of a call's result: the X of its `Call[X]`."""
    bases = (base for kind in call.__mro__ for base in vars(kind).get("__orig_bases__", ()))
    return next(get_args(base)[0] for base in bases if get_origin(base) is Call)
