"""Running a native call from trio: off the loop, one at a time, and cancellable."""

import threading
from collections.abc import Callable
from typing import TypeVar

import trio

T = TypeVar("T")


class Cores:
    """Gives the processor to one native call at a time, since each uses every core."""

    def __init__(self) -> None:
        self._turn = trio.StrictFIFOLock()
        self._background = trio.StrictFIFOLock()
        self._busy = threading.Lock()

    async def run(self, call: Callable[[threading.Event], T]) -> T:
        """Run `call` on a worker thread. It is handed a flag that tells it to give up."""
        stop = threading.Event()

        def alone() -> T:
            with self._busy:  # a cancelled call may still be winding down
                return call(stop)

        async with self._turn:
            try:
                return await trio.to_thread.run_sync(alone, abandon_on_cancel=True)
            finally:
                stop.set()

    async def run_behind(self, call: Callable[[threading.Event], T]) -> T:
        """As `run`, but in a queue of its own, so that `run` waits for one such call at most."""
        async with self._background:
            return await self.run(call)

    def drain(self, seconds: float = 5) -> bool:
        """Wait for a cancelled call to end. False means that its model is still in use."""
        if idle := self._busy.acquire(timeout=seconds):
            self._busy.release()
        return idle
