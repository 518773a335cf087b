"""Other apps' real exports, where a copy of them lies beside the checkout."""

from pathlib import Path

import pytest

from tests.exchange.files import another_store, diary, take
from vestige.api.waiting import GetQueue

SAMPLES = Path(__file__).parents[3] / "shared" / "imports"

pytestmark = pytest.mark.skipif(not SAMPLES.is_dir(), reason="the samples aren't here")


@pytest.fixture
async def user(tmp_path, clock):
    clock.fly_to("America/New_York")
    async with another_store(tmp_path / "home", clock) as user:
        yield user


@pytest.mark.parametrize(
    ("sample", "count", "first"),
    [
        ("dayone/Dev Journal.json", 4, "2024-04-17"),
        ("dayone/Dev Journal One Invalid.json", 4, "2024-04-17"),
        ("dayone", 4, "2024-04-17"),
        ("daylio/sample.csv", 0, None),
        ("daylio/sample_multiple_moods.csv", 0, None),
        ("daylio/test_data.csv", 4, "2020-05-30T18:50:00-04:00"),
        ("daylio/nine_columns.csv", 2, "2026-02-11T22:35:00-05:00"),
        ("keep", 12, "2023-07-27T23:21:07-04:00"),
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
