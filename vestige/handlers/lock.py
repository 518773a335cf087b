"""Calls that set the app lock, and try its PIN."""

import math
import secrets

import trio

from vestige.api.lock import CheckPin, GetLock, LockChanged, SetLock
from vestige.core.errors import Refused
from vestige.core.lock import Lock, StoredLock, new_pin_lock, pin_matches, seconds_to_wait
from vestige.device.uptime import uptime
from vestige.runtime.context import EngineContext
from vestige.store import app_lock
from vestige.wording import say


async def get_lock(call: GetLock, context: EngineContext) -> Lock:
    """Return the kind of app lock that is set."""
    return (await context.store.read(app_lock.load)).kind


async def set_lock(call: SetLock, context: EngineContext) -> None:
    """Store a new app lock, with a salted hash of its PIN if it has one."""
    new = StoredLock(call.kind)
    if call.kind is Lock.PIN:
        new = await trio.to_thread.run_sync(new_pin_lock, call.pin, secrets.token_bytes(16))
    await context.store.write(app_lock.save, new)
    context.events.publish(LockChanged(call.kind))


async def check_pin(call: CheckPin, context: EngineContext) -> None:
    """Return if the PIN is right, and otherwise count a wrong try and raise Refused.

    During the wait that follows too many wrong tries, even the right PIN is refused.
    """
    tried = await context.store.write(app_lock.count_attempt, uptime())
    if tried is not None and await trio.to_thread.run_sync(pin_matches, tried, call.pin):
        await context.store.write(app_lock.reset_attempts)
    elif wait := seconds_to_wait(await context.store.read(app_lock.load), uptime()):
        unit, count = ("minutes", wait / 60) if wait > 90 else ("seconds", wait)
        raise Refused("lock.wait", time=say(f"lock.{unit}", count=math.ceil(count)))
    else:
        raise Refused("lock.wrong")
