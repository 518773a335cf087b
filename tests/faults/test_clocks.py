"""An entry keeps the clock on which it was made."""

from tests.exchange.files import diary, exported
from vestige.api.patterns import GetRoast
from vestige.features.counts.api import Count


async def test_an_evening_in_los_angeles_is_that_day_in_exports_and_patterns(user, clock, tmp_path):
    clock.fly_to("America/Los_Angeles")
    for day in (2, 9, 16):
        await user.add("crashed", f"2027-03-{day:02}T21:00")
    clock.fly_to("Asia/Tokyo")
    patterns = (await user.patterns(everything=True)).values()
    keys = [pattern.signature.canonical.decode() for pattern in patterns]
    assert any("tuesday" in key and "evening" in key for key in keys)
    assert not any("wednesday" in key or "small-hours" in key for key in keys)
    assert {f"{pattern.last_seen.date}" for pattern in patterns} == {"2027-03-16"}
    _, pages = await exported(user, tmp_path / "out.zip")
    assert "date: 2027-03-16T21:00:00-07:00" in pages["entries/2027/2027-03-16 2100.md"]


async def test_the_hour_that_happens_twice_holds_two_entries_in_order(user, clock):
    clock.fly_to("America/New_York")
    await user.add("tea", "2026-11-01T01:30-05:00")
    await user.add("tea", "2026-11-01T01:30-04:00")
    assert await diary(user) == [(f"2026-11-01T01:30:00-0{hours}:00", "tea") for hours in (4, 5)]


async def test_entries_dated_ahead_count_only_from_their_date_on(user, clock):
    lines = [{"text": f"tea {n}", "at": clock.ago(-n), "label": "crashed"} for n in range(1, 13)]
    far = {"text": "tea", "at": "2199-01-01", "label": "crashed"}
    [note] = (await user.bring_in(*lines, far)).notes
    assert "future" in note and "13" in note
    assert await user.patterns(everything=True) == {}
    assert not (await user.ask(GetRoast())).lines
    assert (await user.ask(Count("trouble", trend=True))).entries == 0
    clock.advance(days=4)
    assert len((await user.patterns())["Crashed"].entries) == 4
    assert (await user.ask(Count("trouble", trend=True))).entries == 4
