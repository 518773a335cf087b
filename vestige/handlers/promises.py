"""Calls that list the user's promises, and mark one."""

from vestige.api.events import PatternsChanged
from vestige.api.promises import ListPromises, MarkPromise
from vestige.core.promises.rows import Promise
from vestige.runtime.context import EngineContext
from vestige.store import promises


async def list_promises(call: ListPromises, context: EngineContext) -> list[Promise]:
    """Return the open promises, or with `everything` the closed too, by person and due date."""
    found = await context.store.read(promises.every, context.host.now().date())
    return [promise for promise in found if call.everything or not promise.closed]


async def mark_promise(call: MarkPromise, context: EngineContext) -> Promise:
    """Close or reopen a promise, and return it."""
    today = context.host.now().date()
    promise = await context.store.write(promises.mark, call.promise.strip(), call.state, today)
    context.events.publish(PatternsChanged())
    return promise
