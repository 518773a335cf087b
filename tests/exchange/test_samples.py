"""Whole exports, laid out as other apps write them. Their content is invented."""

from pathlib import Path

import pytest

from tests.exchange.files import another_store, diary, take
from vestige.api.waiting import GetQueue

SAMPLES = Path(__file__).with_name("samples")


@pytest.fixture
async def user(tmp_path, clock):
    clock.fly_to("America/New_York")
    async with another_store(tmp_path / "home", clock) as user:
        yield user


@pytest.mark.parametrize(
    ("sample", "count", "first"),
    [
        ("dayone/Journal.json", 2, "2024-06-11"),
        ("dayone/One broken.json", 2, "2024-06-11"),
        ("dayone", 2, "2024-06-11"),
        ("daylio/no_notes.csv", 0, None),
        ("daylio/some_notes.csv", 2, "2021-06-12T19:15:00-04:00"),
        ("daylio/nine_columns.csv", 2, "2026-02-11T22:35:00-05:00"),
        ("keep", 5, "2023-03-06T09:00:00-05:00"),
        ("jrnl/journal.txt", 4, "2025-09-08T08:12:40-04:00"),
        ("jrnl/export.json", 3, "2025-10-02T18:30:00-04:00"),
        ("markdown/vault", 3, "2025-11-03"),
        ("vestige-android/vestige-export.json", 3, "2026-05-04T15:12:08-04:00"),
        ("voice", 0, None),
    ],
)
async def test_a_sample_gives_its_count_and_its_first_time_once(user, sample, count, first):
    assert (await take(user, SAMPLES / sample)).added == count
    assert first is None or first in dict(await diary(user))
    again = await take(user, SAMPLES / sample)
    assert (again.added, again.recordings) == (0, 0)


async def test_the_sample_memos_are_dated_from_their_tags_and_names(user):
    report = await take(user, SAMPLES / "voice")
    times = [each.moment.isoformat() for each in (await user.ask(GetQueue())).recordings]
    assert times[:3] == ["2025-06-04T07:30:15-04:00", "2025-06-02T21:14:58-04:00", "2025-06-05"]
    assert "guess (1)" in report.notes[0]
