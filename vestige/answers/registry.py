"""Finds the function that answers a call, by the call's type."""

from functools import singledispatch
from typing import Any

from vestige.actors.parts import Parts


@singledispatch
async def answer(call: object, parts: Parts) -> Any:
    raise TypeError(f"{type(call).__name__} isn't a call")
