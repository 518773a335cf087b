import datetime as dt
import signal
import sys
import threading
from functools import partial

import pytest
import trio
from jnius import autoclass

from tests.scripted import ScriptedProfile
from vestige.api.captures import Ending, RecordTake
from vestige.api.entries import GetEntry
from vestige.device.android.battery import Battery, battery
from vestige.device.android.host import local_now
from vestige.device.android.presence import in_foreground
from vestige.engine import open_engine
from vestige.remote import phone as entry
from vestige.remote.client import open_remote
from vestige.remote.connecting import address_of, connect_to_service

SPECIAL_USE, MICROPHONE = 1 << 30, 128


async def until(condition):
    with trio.fail_after(20):
        while not condition():  # noqa: ASYNC110
            await trio.sleep(0.01)


async def test_a_take_that_a_call_cuts_short_is_read_after_the_app_has_gone(
    phone, handset, monkeypatch
):
    async def held(lens, texts):
        await until(lambda: lens != "literal" or may_read.is_set())

    model, may_read = ScriptedProfile(), threading.Event()
    model.fault = held
    monkeypatch.setattr(entry, "open_engine", partial(open_engine, profile=model))
    monkeypatch.setattr(signal, "alarm", lambda _: None)
    phone.willHear(b"crashed, a private marker".ljust(960_000))
    connect = partial(connect_to_service, address_of(handset.home), handset.start_engine)
    async with trio.open_nursery() as nursery:
        async with open_remote(connect) as engine:
            await until(lambda: "start the engine" in phone.told)
            nursery.start_soon(trio.to_thread.run_sync, entry.main)
            await until(lambda: phone.notification == "Ready")
            assert (phone.foreground, phone.wakeLock) == (SPECIAL_USE, None)

            async def ring():
                await until(lambda: phone.foreground == SPECIAL_USE | MICROPHONE)
                assert (phone.notification, phone.wakeLock) == ("Recording", "600000 ms")
                await trio.sleep(0.2)
                phone.mode = 1

            nursery.start_soon(ring)
            take = await engine.ask(RecordTake())
            assert take.ending is Ending.INTERRUPTED
        phone.inSight = False
        await until(lambda: phone.notification == "Reading 1 entry")
        assert (phone.foreground, phone.wakeLock) == (SPECIAL_USE, "600000 ms")
        may_read.set()
    assert list(phone.told)[-1] == "stop the service"
    assert "marker" not in " ".join(phone.told)
    async with open_engine(entry.this_phone(), profile=model) as engine:
        made = await engine.ask(GetEntry(take.recording.entry))
    assert (made.text, made.status) == ("crashed, a private marker", "done")


def test_work_goes_on_when_android_refuses_the_foreground_and_it_is_asked_again(phone, caplog):
    phone.inSight = False
    with in_foreground() as presence:
        assert (phone.foreground, phone.notification, bool(phone.wakeLock)) == (0, None, True)
        presence.show("again", awake=True)
        assert ["not allowed" in line for line in caplog.messages] == [True]
        phone.inSight, phone.mayRecord = True, False
        presence.show("one", awake=True)
        presence.show("two", recording=True)
        assert (phone.foreground, phone.notification, phone.wakeLock) == (SPECIAL_USE, "two", None)


def test_a_service_that_fails_is_stopped_and_not_left_to_restart_for_ever(phone, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", lambda kind, *_: phone.told.add(kind.__name__))
    with pytest.raises(MemoryError), in_foreground():
        raise MemoryError
    assert list(phone.told)[-2:] == ["MemoryError", "stop the service"]


def test_clearing_recents_stops_no_service(phone):
    autoclass("org.vestige.LastingService")().onTaskRemoved(None)
    assert list(phone.told) == []


def test_the_zone_follows_a_flight():
    zones = autoclass("java.util.TimeZone")
    try:
        zones.setDefault(zones.getTimeZone("Asia/Kathmandu"))
        assert str(local_now().tzinfo) == "Asia/Kathmandu"
        zones.setDefault(zones.getTimeZone("GMT-03:30"))
        assert local_now().utcoffset() == -dt.timedelta(hours=3.5)
    finally:
        zones.setDefault(zones.getTimeZone("UTC"))


def test_the_battery_is_read():
    assert battery() == Battery(3_210_000, True, 31.4)
