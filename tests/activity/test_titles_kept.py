"""What of a window's title is stored, and what a rule may cost."""

import datetime as dt
import json
import sqlite3
import zipfile
from contextlib import closing

import pytest

from tests.activity.conftest import bring_in, switch_on
from tests.engine.test_erasure import traces
from vestige.api.doctor import BackUp
from vestige.api.exchange import Export
from vestige.core.errors import Refused
from vestige.features.activity.api import (
    GetTitleRules,
    ImportActivity,
    ListStretches,
    SetTitleRules,
)
from vestige.features.activity.rules.secrets import without_secrets
from vestige.store.database import FILE_NAME

SLOW = "[[titles]]\npattern = '^(\\w+\\s?)+ - Jira$'\nwork = 'forms'"


def window(clock, title, **data):
    start = clock() - dt.timedelta(hours=3)
    data = {"app": "kitty", "title": title, **data}
    events = [{"timestamp": start.isoformat(), "duration": 900, "data": data}]
    return {"buckets": {"w": {"type": "currentwindow", "events": events}}}


def sql(host, statement, *values):
    with closing(sqlite3.connect(host.home / FILE_NAME)) as db, db:
        db.execute(statement, values)


async def names(user):
    return [c.name for shown in await user.ask(ListStretches()) for c in shown.contents]


@pytest.mark.parametrize(
    "title",
    [
        "mysql --password=zxvkw db",
        "mysql -u root -pzxvkw db",
        "tool --api-key zxvkw",
        "tool --password 'two zxvkw'",
        "PGPASSWORD=zxvkw psql",
        "export AWS_SECRET_ACCESS_KEY=ab/zxvkw",
        "psql postgres://me:p@zxvkw@db/shop",
        "redis://:zxvkw@cache",
        "curl -H 'Authorization: Bearer zxvkw' site",
        "curl -H 'X-Api-Key: zxvkw' site",
        "curl -u me:zxvkw site",
        "sshpass -p zxvkw ssh box",
        "site.test/back?state=1&access_token=zxvkw - Chromium",
        "wifi password is zxvkw - Notes",
        "git clone ghp_zxvkw0123456789abcdefghij",
        "zxvkw — Mozilla Firefox Private Browsing",
        "zxvkw - Google Chrome (Incognito)",
    ],
)
def test_a_secret_is_taken_out_of_a_title(title):
    cleaned = without_secrets(title)
    assert "zxvkw" not in cleaned
    assert without_secrets(cleaned) == cleaned


@pytest.mark.parametrize(
    "title",
    [
        "me@desk: ~/projects/client2026/backend/source",
        "quarterly_report_2026_final_v2.xlsx - Excel",
        "Reset your password - Bank - Mozilla Firefox",
        "mkdir -p build",
        "mysql -P3306 -p shop",
        "api_key.py - atlas - Visual Studio Code",
    ],
)
def test_an_ordinary_title_stays_whole(title):
    assert without_secrets(title) == title


async def test_secrets_and_private_windows_are_never_stored(willing, clock, host):
    await bring_in(willing, window(clock, "mysql --password=qzxvkw shop"))
    assert await names(willing) == ["mysql --password=[…] shop"]
    await bring_in(
        willing, window(lambda: clock() + dt.timedelta(hours=1), "jjqqzz", incognito=True)
    )
    assert (await names(willing))[1:] == ["kitty"]
    assert traces(host) == set()


async def test_secrets_stored_by_an_earlier_release_go_at_the_next_start(start, clock, host):
    async with start() as user:
        await switch_on(user)
        await bring_in(user, window(clock, "mysql --password=x shop"))
        for table, field in (("activity_days", "stretches"), ("activity_inputs", "body")):
            sql(host, f"UPDATE {table} SET {field} = replace({field}, '[…]', 'qzxvkw')")
        sql(host, "UPDATE activity SET body = json_remove(body, '$.titles_cleaned')")
        await user.ask(BackUp())
        assert len(traces(host)) >= 2
    async with start() as user:
        assert traces(host) == set()
        assert await names(user) == ["mysql --password=[…] shop"]


async def test_secrets_in_an_earlier_export_are_not_restored(willing, clock, host, tmp_path):
    await bring_in(willing, window(clock, "mysql --password=x shop"))
    await willing.ask(Export(str(tmp_path / "out.zip")))
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        carried = json.dumps(json.loads(archive.read("activity.json")), ensure_ascii=False)
    (tmp_path / "activity.json").write_text(carried.replace("[…]", "qzxvkw"))
    sql(host, "DELETE FROM activity_days")
    await willing.ask(ImportActivity(str(tmp_path / "activity.json")))
    assert await names(willing) == ["mysql --password=[…] shop"]


async def test_a_slow_rule_is_refused_and_one_already_saved_hangs_nothing(willing, clock, host):
    (path := host.home.with_name("rules.toml")).write_text(SLOW)
    with pytest.raises(Refused, match=r"titles\[0\].pattern could take too long"):
        await willing.ask(SetTitleRules(str(path)))
    assert await willing.ask(GetTitleRules()) == ""
    sql(host, "INSERT INTO activity_rules (version, text) VALUES ('old', ?)", SLOW)
    title = "How to write a quarterly report for the finance team in one afternoon?"
    await bring_in(willing, window(clock, title))
    assert await names(willing) == [title]
