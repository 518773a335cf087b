import zipfile

import pytest

from tests.exchange.files import holders
from vestige.api.erasure import Erase
from vestige.api.exchange import Export
from vestige.api.lock import CheckPin, GetLock, SetLock
from vestige.core.errors import Refused
from vestige.core.lock import FREE_TRIES, LONGEST_WAIT, Lock, StoredLock, seconds_to_wait
from vestige.engine import Duty
from vestige.handlers import lock

PIN = "902718345601"


async def test_a_pin_is_in_no_file_or_export_and_outlives_an_erase(user, host, tmp_path):
    await user.add("crashed")
    await user.ask(SetLock(Lock.PIN, PIN))
    assert holders(host.home, PIN) == []
    await user.ask(Export(str(tmp_path / "out.zip")))
    with zipfile.ZipFile(tmp_path / "out.zip") as export:
        assert b'"digest"' not in export.read("vestige.json")
    await user.ask(Erase())
    assert await user.ask(GetLock()) is Lock.PIN


@pytest.mark.parametrize("pin", ["", "123", "1" * 13, "12 34", "١٢٣٤", "1234\n"])
async def test_what_is_not_a_pin_locks_nothing(user, pin):
    with pytest.raises(Refused, match="4 to 12 digits"):
        await user.ask(SetLock(Lock.PIN, pin))
    assert await user.ask(GetLock()) is Lock.OFF


async def test_wrong_tries_cost_a_wait_that_no_restart_or_date_ends(start, clock, monkeypatch):
    monkeypatch.setattr(lock, "uptime", lambda: 100)
    async with start(Duty.NONE) as user:
        await user.ask(SetLock(Lock.PIN, PIN))
        for line in ["isn't the PIN"] * (FREE_TRIES - 1) + ["again in 30 s"]:
            with pytest.raises(Refused, match=line):
                await user.ask(CheckPin("0000"))
    clock.advance(days=1)
    async with start(Duty.NONE) as user:
        with pytest.raises(Refused, match="again in 30 s"):
            await user.ask(CheckPin(PIN))
        monkeypatch.setattr(lock, "uptime", lambda: 130)
        await user.ask(CheckPin(PIN))
        with pytest.raises(Refused, match="isn't the PIN"):
            await user.ask(CheckPin("0000"))


@pytest.mark.parametrize(
    ("misses", "uptime", "wait"),
    [(4, 500, 0), (6, 510, 50), (6, 561, 0), (6, 20, 40), (5000, 500, LONGEST_WAIT)],
)
def test_the_wait_doubles_to_a_limit_and_starts_over_with_the_machine(misses, uptime, wait):
    assert seconds_to_wait(StoredLock(misses=misses, missed_at=500), uptime) == wait
