"""Calls that set the app lock, and try its PIN."""

import math
import secrets

import trio

from vestige.actors.parts import Parts
from vestige.api.lock import CheckPin, GetLock, LockChanged, SetLock
from vestige.core.errors import Refused
from vestige.core.lock import Latch, Lock, fits, pin_latch, seconds_to_wait
from vestige.device.uptime import uptime
from vestige.store import latch
from vestige.wording import say


async def get_lock(call: GetLock, parts: Parts) -> Lock:
    """Return the kind of app lock that is set."""
    return (await parts.store.read(latch.load)).kind


async def set_lock(call: SetLock, parts: Parts) -> None:
    """Store a new app lock, with a salted hash of its PIN if it has one."""
    new = Latch(call.kind)
    if call.kind is Lock.PIN:
        new = await trio.to_thread.run_sync(pin_latch, call.pin, secrets.token_bytes(16))
    await parts.store.write(latch.save, new)
    parts.events.publish(LockChanged(call.kind))


async def check_pin(call: CheckPin, parts: Parts) -> None:
    """Return if the PIN is right, and otherwise raise Refused, with any time to wait."""
    tried = await parts.store.write(latch.spend_a_try, uptime())
    if tried is not None and await trio.to_thread.run_sync(fits, tried, call.pin):
        await parts.store.write(latch.forgive)
    elif wait := seconds_to_wait(await parts.store.read(latch.load), uptime()):
        unit, count = ("minutes", wait / 60) if wait > 90 else ("seconds", wait)
        raise Refused("lock.wait", time=say(f"lock.{unit}", count=math.ceil(count)))
    else:
        raise Refused("lock.wrong")
