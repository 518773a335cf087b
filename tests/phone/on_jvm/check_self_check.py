import signal
from functools import partial

import pytest
import trio

from tests.scripted import ScriptedProfile
from vestige.device.crashes import crash_record
from vestige.engine import open_engine
from vestige.remote import phone as engine_service
from vestige.remote.connecting import connect_to_service
from vestige.self_check import phone as check_service
from vestige.self_check.report import gather


@pytest.fixture(autouse=True)
def only_the_phones_own_checks(monkeypatch):
    """The others are a desktop's too, and this machine's Python isn't at the phone's path."""
    checks = check_service.Checks
    monkeypatch.setattr(checks, "in_order", lambda c: [c.system, c.service, c.microphone])
    monkeypatch.setattr(signal, "alarm", lambda _: None)


async def test_the_app_is_told_of_the_phone_its_last_crash_and_its_engine(
    phone, handset, tmp_path, monkeypatch
):
    async def start_engine_when_asked():
        while "start the engine" not in phone.told:  # noqa: ASYNC110
            await trio.sleep(0.01)
        await trio.to_thread.run_sync(engine_service.main)

    crash_record(handset.home, "app").write_text("ImportError: dlopen failed\n")
    phone.willHear(b"\1" * 64_000)
    monkeypatch.setattr(
        engine_service, "open_engine", partial(open_engine, profile=ScriptedProfile())
    )
    monkeypatch.setenv("PYTHON_SERVICE_ARGUMENT", str(address := tmp_path / "s"))
    handset.start_self_check(address)
    assert list(phone.told) == [f"check for {address}"]
    async with trio.open_nursery() as nursery:
        nursery.start_soon(start_engine_when_asked)
        nursery.start_soon(trio.to_thread.run_sync, check_service.main)
        results = await gather(partial(connect_to_service, address, lambda: None))
    device, crashes, *others = results
    assert "Vestige 9.8.7 on SM-S921B, Android 14" in device.detail
    assert (crashes.health, crashes.trace) == ("note", "ImportError: dlopen failed\n")
    assert {result.part: result.health for result in others} == dict.fromkeys(
        ["Processor", "Background work", "Engine", "Microphone"], "fine"
    )


def test_from_adb_the_log_has_androids_refusals(phone, monkeypatch, capsys):
    monkeypatch.setenv("PYTHON_SERVICE_ARGUMENT", "")
    phone.inSight = phone.mayRecord = False
    check_service.main()
    lines = [line for line in capsys.readouterr().out.splitlines() if line[0] in "✗–T"]
    found = [line for line in lines if not line.startswith("Trying")]
    background, engine, microphone, ended = found
    assert background.startswith("✗ Background work") and "not allowed" in background
    assert engine.startswith("✗ Engine") and "app is in background" in engine
    assert microphone.startswith("– Microphone") and "isn't allowed" in microphone
    assert (ended, list(phone.told)[-1]) == ("The self-check has ended.", "stop the service")


def test_a_microphone_that_is_allowed_and_will_not_open_is_a_fault(phone, monkeypatch, capsys):
    monkeypatch.setenv("PYTHON_SERVICE_ARGUMENT", "")
    monkeypatch.setattr(check_service.PhoneChecks, "in_order", lambda checks: [checks.microphone])
    phone.microphoneBusy = True
    check_service.main()
    assert "✗ Microphone" in capsys.readouterr().out
