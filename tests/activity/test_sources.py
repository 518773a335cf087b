import codecs
import json
import os
import re
import socket
import subprocess
from contextlib import closing, suppress
from http.client import HTTPConnection

import pytest
import trio
from msgspec.structs import replace

from tests.activity.conftest import bring_in, switch_on
from tests.activity.desk import CALL, CHAT, CODE, NINE, Desk
from vestige.api.upkeep import SetSetting
from vestige.core.errors import Refused
from vestige.engine import Duty, open_engine
from vestige.features.activity import handlers as answers
from vestige.features.activity.api import (
    ActivityChanged,
    Consent,
    FollowActivity,
    GetActivity,
    GetTitleRules,
    ImportActivity,
    ListStretches,
    SetTitleRules,
    SyncActivity,
)
from vestige.features.activity.exchange import activitywatch_server
from vestige.features.activity.store import updates
from vestige.store.sql import column

WINDOWS = "aw-watcher-window_desk"


def morning(day=0):
    return Desk().on_day(day).use(CODE, 50).use(CALL, 30)


def busy(events):
    desk = Desk()
    for n in range(events):
        desk.use(("Code", f"{n}.py") if n % 200 < 100 else CHAT, 0.25)
    return desk


async def outline(user):
    return [(s.work, round(s.seconds / 60)) for s in await user.ask(ListStretches())]


async def stored(user, query):
    return await user.engine._context.store.read(column, query)


def free_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        return unused.getsockname()[1]


async def test_it_needs_both_the_consent_and_the_setting(user):
    for step in (SetSetting("activity", "true"), SetSetting("activity", "false"), Consent()):
        await user.ask(step)
        with pytest.raises(Refused, match="Activity"):
            await bring_in(user, morning().export())
    await user.ask(SetSetting("activity", "true"))
    assert (await bring_in(user, morning().export())).stretches == 2


@pytest.mark.parametrize("day", [0, -200])
async def test_importing_twice_adds_nothing_and_a_later_export_adds_what_grew(willing, day):
    desk = morning(day)
    first, second = [await bring_in(willing, earlier := desk.export()) for _ in range(2)]
    assert (first.added, second.added, second.duplicates, second.days) == (4, 0, 4, 0)
    for events in (desk.windows, desk.presence):
        start, _, data = events.pop()
        events.append((start, 3600, data))
    desk.at += 1800
    assert (await bring_in(willing, desk.use(CHAT, 20).export())).added == 2
    assert (await bring_in(willing, earlier)).days == 0
    assert await outline(willing) == [("coding", 50), ("meeting", 60), ("other", 20)]


async def test_stretches_outlive_the_inputs_which_are_known_again(willing, clock):
    await bring_in(willing, morning().export())
    before = await willing.ask(ListStretches())
    assert await stored(willing, "SELECT rows FROM activity_inputs") == [4]
    clock.advance(days=24)
    assert await willing.ask(ListStretches()) == before
    assert await stored(willing, "SELECT rows FROM activity_inputs") == []
    assert (await bring_in(willing, morning().export())).added == 0
    assert await willing.ask(ListStretches()) == before


async def test_past_the_row_limit_the_oldest_inputs_go(willing, monkeypatch):
    monkeypatch.setattr(updates, "KEPT_ROWS", 9)
    await bring_in(
        willing, morning().on_day(1).use(CODE, 9).on_day(2).use(CHAT, 9).use(CALL, 9).export()
    )
    assert await stored(willing, "SELECT rows FROM activity_inputs") == [2, 4]


async def test_another_computer_fills_the_free_time_of_a_day_whose_inputs_have_gone(willing):
    await bring_in(willing, morning(-90).export())
    await bring_in(willing, Desk(NINE - 90 * 86_400 + 3600, "laptop").use(CHAT, 50).export())
    assert await outline(willing) == [("coding", 50), ("meeting", 30), ("other", 30)]


async def test_buckets_that_are_exported_one_by_one_give_the_same(willing):
    desk = Desk().use(CODE, 30).leave(30)
    await bring_in(willing, desk.export("afk"))
    await bring_in(willing, desk.export("window"))
    assert await outline(willing) == [("coding", 30)]


async def test_old_time_away_is_refused_alone_and_taken_in_a_folder_with_its_windows(
    willing, tmp_path
):
    desk = Desk().on_day(-90).use(CODE, 30).leave(30)
    await bring_in(willing, desk.export("afk"))
    with pytest.raises(Refused, match="import the folder"):
        await bring_in(willing, desk.export("window"))
    (folder := tmp_path / "buckets").mkdir()
    for name, bucket in desk.export()["buckets"].items():
        (folder / f"{name}.json").write_text(json.dumps(bucket))
    await willing.ask(ImportActivity(str(folder)))
    assert await outline(willing) == [("coding", 30)]


async def test_imports_at_the_same_time_both_count(willing, tmp_path):
    async with trio.open_nursery() as nursery:
        for desk in (morning(), Desk(NINE + 7200, "laptop").use(CHAT, 20)):
            (path := tmp_path / desk.host).write_text(json.dumps(desk.export()))
            nursery.start_soon(willing.ask, ImportActivity(str(path)))
    assert await outline(willing) == [("coding", 50), ("meeting", 30), ("other", 20)]


async def test_a_file_as_an_editor_saved_it_is_read_alike(willing, tmp_path):
    text = json.dumps(morning().use(("Code", "half an emoji \ud83e"), 1).export(), indent=2)
    saved = text.replace("+00:00", "Z").replace("\n", "\r\n").encode()
    (path := tmp_path / "Export.JSON").write_bytes(codecs.BOM_UTF8 + saved)
    await willing.ask(ImportActivity(str(path)))
    assert await outline(willing) == [("coding", 50), ("meeting", 31)]


@pytest.mark.parametrize(
    ("field", "value", "why"),
    [
        ("timestamp", "yesterday", "timestamp"),
        ("timestamp", "0001-01-01T00:00:00Z", "time isn't between"),
        ("duration", "long", "duration"),
        ("duration", 1e12, "duration"),
        ("data", {}, "neither an app nor a title"),
    ],
)
async def test_a_malformed_event_is_named_and_the_rest_come_in(willing, field, value, why):
    export = morning().export()
    export["buckets"][WINDOWS]["events"][1][field] = value
    report = await bring_in(willing, export)
    assert (report.added, report.skipped) == (3, 1)
    assert re.search(f"'{WINDOWS}', event 2: .*{why}", report.line)


@pytest.mark.parametrize("renamed", ["desk.local", "study"])
async def test_a_renamed_computer_keeps_its_time_away(willing, renamed):
    export = Desk().use(CODE, 30).leave(30).export()
    export["buckets"][WINDOWS]["hostname"] = renamed
    await bring_in(willing, export)
    assert await outline(willing) == [("coding", 30)]


@pytest.mark.parametrize(
    ("content", "why"),
    [
        ("", "truncated"),
        ('{"buckets": {"a": }}', "byte 18"),
        ('{"entries": []}', "isn't an ActivityWatch export"),
        ("[]", "isn't shaped as an export"),
        ('{"buckets": {"a": {}}}', "bucket 'a'.*`type`"),
        ('{"buckets": {"a": {"type": "currentwindow", "events": []}}}', "no window"),
        ('{"buckets": {"aw-watcher-window_a": {"type": "window"}}}', "its type is 'window'"),
    ],
)
async def test_what_is_no_export_is_never_an_empty_result(willing, tmp_path, content, why):
    (path := tmp_path / "export.json").write_text(content)
    with pytest.raises(Refused, match=why):
        await willing.ask(ImportActivity(str(path)))


async def test_new_rules_cut_the_stored_inputs_again_and_bad_ones_change_nothing(willing, tmp_path):
    await bring_in(willing, Desk().use(("kicad", "board"), 30).export())
    (path := tmp_path / "rules.toml").write_text(good := "[apps]\ndesign = ['kicad']\n")
    for _ in range(2):
        await willing.ask(SetTitleRules(str(path)))
    path.write_text("[apps]\ndesign = 'kicad'")
    with pytest.raises(Refused, match="apps"):
        await willing.ask(SetTitleRules(str(path)))
    assert (await outline(willing), await willing.ask(GetTitleRules())) == (
        [("designing", 30)],
        good,
    )
    await willing.ask(SetTitleRules(None))
    assert await outline(willing) == [("other", 30)]
    assert await stored(willing, "SELECT text FROM activity_rules ORDER BY seq") == [good, ""]


async def test_sync_pages_through_everything_and_then_fetches_only_the_end(
    willing, server, monkeypatch
):
    monkeypatch.setattr(activitywatch_server, "PAGE", 40)
    desk = busy(300)
    desk.windows += [(NINE, 0, {"app": "Code", "title": f"{n}"}) for n in range(90)]
    server.buckets = desk.export()["buckets"]
    assert (await willing.ask(SyncActivity(server.server_port))).added == 690
    server.buckets = desk.use(CALL, 20).export()["buckets"]
    again = await willing.ask(SyncActivity(server.server_port))
    assert (again.added, again.duplicates) == (2, 8)
    assert (await bring_in(willing, desk.export())).days == 0


async def test_following_keeps_the_current_mode_known(willing, server, clock, monkeypatch):
    monkeypatch.setattr(answers, "FOLLOW_SECONDS", 0.01)
    server.buckets = Desk(clock().timestamp() - 1800).use(CODE, 30).export()["buckets"]
    async with trio.open_nursery() as nursery:
        nursery.start_soon(willing.ask, FollowActivity(server.server_port))
        with willing.engine.events() as events:
            while (await willing.ask(GetActivity())).current != "Deep focus":
                await willing.until(ActivityChanged, events)
        nursery.cancel_scope.cancel()


async def test_an_event_in_the_future_hides_no_later_one(willing, server, clock):
    desk = Desk(clock().timestamp() - 7200).use(CODE, 30)
    desk.windows.append((clock().timestamp() + 9e6, 60, {"app": "Code", "title": "ahead"}))
    server.buckets = desk.export()["buckets"]
    await willing.ask(SyncActivity(server.server_port))
    server.buckets = desk.use(CALL, 20).export()["buckets"]
    assert (await willing.ask(SyncActivity(server.server_port))).added == 2


async def test_sync_pages_past_bad_events_and_half_characters(willing, server, monkeypatch):
    monkeypatch.setattr(activitywatch_server, "PAGE", 40)
    desk = busy(100).use(("Code", "cut \ud83d"), 1)
    desk.windows += [(NINE + 900 + n / 100, 0, {}) for n in range(50)]
    server.buckets = desk.export()["buckets"]
    report = await willing.ask(SyncActivity(server.server_port))
    assert (report.added, report.skipped) == (202, 50)


async def test_a_server_that_wants_a_key_is_given_one(willing, server):
    server.buckets, server.key = morning().export()["buckets"], "open-sesame"
    for key, why in ((None, "wants an API key"), ("no", "accept"), ("a\nb", "accept")):
        with pytest.raises(Refused, match=why):
            await willing.ask(SyncActivity(server.server_port, api_key=key))
    assert (await willing.ask(SyncActivity(server.server_port, api_key=server.key))).added == 4


async def test_following_outlasts_a_server_that_is_down(willing, server, monkeypatch):
    monkeypatch.setattr(answers, "FOLLOW_SECONDS", 0.01)
    server.buckets, server.instead = morning().export()["buckets"], (503, "")
    async with trio.open_nursery() as nursery:
        nursery.start_soon(willing.ask, FollowActivity(server.server_port))
        while len(server.asked) < 2:
            await willing.ask(GetActivity())
        server.instead = None
        while not await outline(willing):
            await willing.ask(GetActivity())
        nursery.cancel_scope.cancel()


async def test_sync_says_when_nothing_is_running(willing):
    with pytest.raises(Refused, match="isn't running"):
        await willing.ask(SyncActivity(free_port()))


@pytest.mark.parametrize(("answer", "why"), [((302, ""), "302"), ((200, "<html>"), "malformed")])
async def test_sync_follows_no_redirect_and_no_proxy(willing, server, monkeypatch, answer, why):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("no_proxy", "")
    server.instead = answer
    with pytest.raises(Refused, match=why):
        await willing.ask(SyncActivity(server.server_port))
    assert server.asked == ["/api/0/buckets/"]


async def test_the_phone_has_no_sync(host, model, server):
    async with open_engine(replace(host, is_phone=True), profile=model) as engine:
        await switch_on(engine)
        with pytest.raises(Refused, match="only on a desktop"):
            await engine.ask(SyncActivity(server.server_port))
        assert not (await engine.ask(GetActivity())).can_sync
    assert not server.asked


async def test_sync_with_the_real_server_gives_what_its_export_does(
    aw_server, start, tmp_path, monkeypatch
):
    def call(method, path, body=None):
        with closing(HTTPConnection("127.0.0.1", port)) as connection:
            headers = {"Content-Type": "application/json"}
            connection.request(method, f"/api/0/{path}", body and json.dumps(body), headers)
            return json.load(connection.getresponse())

    monkeypatch.setattr(activitywatch_server, "PAGE", 40)
    port, folders = free_port(), ("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME")
    command = [aw_server, "--host", "127.0.0.1", "--port", str(port)]
    environment = os.environ | dict.fromkeys(folders, str(tmp_path))
    process = await trio.lowlevel.open_process(command, env=environment, stderr=subprocess.DEVNULL)
    try:
        while process.poll() is None:
            with suppress(ConnectionRefusedError):
                if call("GET", "info"):
                    break
            await trio.sleep(0.1)
        for name, bucket in busy(300).export()["buckets"].items():
            call("POST", f"buckets/{name}", {k: bucket[k] for k in ("client", "type", "hostname")})
            call("POST", f"buckets/{name}/events", bucket["events"])
        async with start(Duty.NONE) as user:
            await switch_on(user)
            assert (await user.ask(SyncActivity(port))).added == 600
            assert (await user.ask(SyncActivity(port))).days == 0
            assert (await bring_in(user, call("GET", "export"))).days == 0
            assert await outline(user) == [("coding", 25), ("other", 25), ("coding", 25)]
    finally:
        process.terminate()
        await process.wait()
