"""What an interface asks of the engine."""

from typing import Generic, TypeVar

from msgspec import Struct

Answer = TypeVar("Answer", covariant=True)


class Call(Struct, Generic[Answer], frozen=True, tag=True):
    """A `Call[X]` is answered with an X.

    An entry, pattern or recording may be named by any unique start of its id. Times and choices are
    passed as the user wrote them, so that every interface refuses the same input in the same words.
    """
