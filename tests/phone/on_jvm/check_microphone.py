import random

import pytest
import trio

from vestige.core.errors import DeviceTrouble
from vestige.device.android.microphone import MUTE_SECONDS, PhoneMicrophone
from vestige.device.microphone import BLOCK_BYTES

SOUND = random.Random(1).randbytes(20 * BLOCK_BYTES)


@pytest.mark.parametrize("then", ["call", "zeros", "nothing", "dead"])
async def test_all_that_was_said_arrives_before_the_microphone_goes(phone, autojump_clock, then):
    phone.willHear(bytes(2 * BLOCK_BYTES) + SOUND)
    phone.afterSound, heard = then, []
    async with PhoneMicrophone().listen() as blocks:
        with pytest.raises(DeviceTrouble):
            while True:
                heard.append(await anext(blocks))
                if len(heard) == 20:
                    ended = trio.current_time()
    assert {len(block) for block in heard} == {BLOCK_BYTES}
    assert b"".join(heard).rstrip(b"\0") == SOUND
    waited = MUTE_SECONDS if then in ("zeros", "nothing") else 0
    assert trio.current_time() - ended == pytest.approx(waited, abs=0.1)


@pytest.mark.parametrize(
    ("state", "value", "line"),
    [
        ("mayRecord", False, "isn't allowed"),
        ("microphoneBusy", True, "won't open"),
        ("mode", 2, "only silence. End any call"),
    ],
)
async def test_a_microphone_that_cannot_hear_says_why(phone, autojump_clock, state, value, line):
    phone.willHear(b"\0")
    setattr(phone, state, value)
    with pytest.raises(DeviceTrouble, match=line):
        async with PhoneMicrophone().listen():
            pass


async def test_the_cap_is_a_buzz_that_counts_as_an_alarm(phone):
    await PhoneMicrophone().signal()
    assert list(phone.told) == ["buzz 17"]
