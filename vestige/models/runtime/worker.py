"""Running a native call from trio: off the loop, one at a time, and cancellable."""

import threading
import weakref
from collections.abc import Callable
from concurrent.futures import Future, wait
from queue import SimpleQueue
from typing import Any, TypeVar

import trio

T = TypeVar("T")

_Work = tuple[Future[Any], Callable[[threading.Event], Any], threading.Event]


class NativeWorker:
    """Runs native calls on a worker thread, one at a time, since each uses every core.

    All calls share one thread. OpenMP keeps a team for each thread that has called it, and with
    more teams than cores they all run at half speed.
    """

    def __init__(self) -> None:
        self._turn = trio.StrictFIFOLock()
        self._background = trio.StrictFIFOLock()
        self._work = SimpleQueue[_Work | None]()
        self._latest: list[Future[Any]] = []
        # A daemon, unlike an executor's, so that a call that hangs can't keep the process alive.
        threading.Thread(target=_serve, args=[self._work], name="native", daemon=True).start()
        weakref.finalize(self, self._work.put, None)

    async def run(self, call: Callable[[threading.Event], T]) -> T:
        """Run `call` on the worker thread. It gets an event that is set if the caller cancels."""
        result, stop = Future[T](), threading.Event()
        async with self._turn:
            self._latest = [result]
            self._work.put((result, call, stop))
            try:
                return await trio.to_thread.run_sync(result.result, abandon_on_cancel=True)
            finally:
                stop.set()

    async def run_in_background(self, call: Callable[[threading.Event], T]) -> T:
        """Run `call` at low priority, so that `run` waits for one such call at most."""
        async with self._background:
            return await self.run(call)

    def drain(self, seconds: float = 5) -> bool:
        """Wait up to `seconds` for the latest call to end, and return whether it has.

        False means that its model is still in use.
        """
        return not wait(self._latest, seconds).not_done


def _serve(work: SimpleQueue[_Work | None]) -> None:
    """Run the queued calls on this thread, until None is queued."""
    for result, call, stop in iter(work.get, None):
        try:
            result.set_result(call(stop))
        except BaseException as error:
            result.set_exception(error)
        del result, call  # or they would keep a closed model, and these Cores, alive
