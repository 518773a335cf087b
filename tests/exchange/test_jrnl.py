import datetime as dt

import pytest

from tests.exchange.files import diary, folder, saved, take
from vestige.core.imports import DateOrder

TIMES = (
    dt.datetime(2024, 10, 3, 7, 5, tzinfo=dt.UTC),
    dt.datetime(2024, 10, 17, 19, 0, tzinfo=dt.UTC),
)
TEXTS = "Missed the ferry.", "Fixed the shelf.\nIt holds."


def journal(timeformat, line="[{}] {}\n"):
    return "\n".join(
        line.format(f"{at:{timeformat}}", text) for at, text in zip(TIMES, TEXTS, strict=True)
    )


async def minutes(user):
    return [(when[:16], text) for when, text in await diary(user)]


WHOLE = [(f"{at:%FT%H:%M}", text) for at, text in zip(TIMES, TEXTS, strict=True)]


@pytest.mark.parametrize("line", ["[{}] {}\n", "{} {}\n"])
@pytest.mark.parametrize(
    "timeformat",
    [
        *("%F %r", "%c", "%x %X", "%d.%m.%y %H:%M", "%y-%m-%d %H:%M", "%H:%M %d/%m/%Y"),
        *("%F %a %H:%M", "%A, %B %d, %Y at %I:%M%p", "%Y%m%d%H%M", "%F %H%M", "%F_%H-%M"),
        *("%d-%b-%Y %H.%M", "%FT%T%z", "%F %Hh%M", "%a %d %b %y, %H:%M"),
    ],
)
async def test_a_journal_in_any_time_format_comes_whole(user, tmp_path, timeformat, line):
    await take(user, saved(tmp_path / "journal.txt", journal(timeformat, line)))
    assert await minutes(user) == WHOLE


async def test_a_stated_offset_is_kept(user, tmp_path):
    await take(user, saved(tmp_path / "j.txt", "[2024-10-03 23:30 -0700] Late."))
    assert await diary(user) == [("2024-10-03T23:30:00-07:00", "Late.")]


@pytest.mark.parametrize("line", ["[{}] {}\n", "{} {}\n"])
@pytest.mark.parametrize(
    "pasted",
    [
        "[09/14/2024, 18:22:01] Ines: on my way\n[09/14/2024, 18:23:40] Ola Berg: ok",
        "\n[14.09.24, 18:22:01] Ines: on my way",
        "[14/09/2024 18:22] Ines: on my way",
        "[2024-12-01] the deadline",
        "14/09/2024, 18:22 - Ines: on my way",
    ],
)
async def test_a_pasted_line_stays_in_its_entry(user, tmp_path, pasted, line):
    text = journal("%d/%m/%Y %H:%M", line).replace("ferry.", f"ferry.\n{pasted}")
    await take(user, saved(tmp_path / "journal.txt", text))
    assert await minutes(user) == [(WHOLE[0][0], f"{TEXTS[0]}\n{pasted}"), WHOLE[1]]


async def test_the_user_says_whether_day_or_month_is_first(user, tmp_path):
    path = saved(tmp_path / "j.txt", "[03/10/2024 07:05] One\n\n[04/10/2024 07:05] Two")
    report = await take(user, path)
    assert (report.ambiguous, report.failed) == (2, True)
    await take(user, path, date_order=DateOrder.DAY)
    assert [when[:10] for when, _ in await diary(user)] == ["2024-10-03", "2024-10-04"]


async def test_a_folder_journals_paths_show_its_order(user, tmp_path):
    await take(user, folder(tmp_path / "j", {"2024/10/03.txt": "[10/03/24 07:05] One"}))
    assert await minutes(user) == [("2024-10-03T07:05", "One")]


async def test_the_markdown_and_yaml_exports_are_the_journals_own_entries(user, tmp_path):
    markdown = "# 2024\n\n## October\n\n" + journal("%F %H:%M", "### {} {}\n ")
    await take(user, saved(tmp_path / "export-2025-01-01.md", markdown))
    assert await minutes(user) == WHOLE
    yaml = "---\ntitle: {}\ndate: {}\nstarred: False\ntags: \nbody: |\t\t\n\t{}\n..."
    files = {
        "2024-10-17_fixed.md": yaml.format("Fixed the shelf.", "2024-10-17 19:00", "It holds."),
        "2024-11-02_note.md": yaml.format("Note: rain", "02/11/2024 08:00", "All day."),
    }
    await take(user, folder(tmp_path / "yaml", files))
    assert await minutes(user) == [*WHOLE, ("2024-11-02T08:00", "Note: rain\nAll day.")]
