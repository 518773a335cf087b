"""Ties each type of call to its handler, in a way that mypy checks. The table is in `routes`."""

from collections.abc import Callable, Coroutine
from functools import singledispatch
from typing import Any, Generic, TypeVar

from vestige.api.call import Call
from vestige.runtime.context import EngineContext

AnyCall = TypeVar("AnyCall", bound=Call[Any], covariant=True)
Result = TypeVar("Result")


@singledispatch
async def handle(call: object, context: EngineContext) -> Any:
    """Run the handler that `routes` gives for this call's type, and return its result."""
    raise TypeError(f"{type(call).__name__} isn't a call")


class Route(Generic[AnyCall]):
    """`Route(SomeCall).to(handler)` registers a handler.

    mypy refuses one that takes another call, or that doesn't return the X of its `Call[X]`.
    """

    def __init__(self, call: type[AnyCall]) -> None:
        self._call = call

    def to(
        self: "Route[Call[Result]]",
        handler: Callable[[AnyCall, EngineContext], Coroutine[Any, Any, Result]],
    ) -> None:
        """Have `handler` answer this type of call."""
        handle.register(self._call, handler)
