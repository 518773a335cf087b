import datetime as dt
import io
import logging
from itertools import combinations
from pathlib import Path

import pytest
from pypdf import PdfReader

from tests.twelve_weeks import DAYS, RAISED_ON, twelve_weeks
from vestige.api.days import AddMark, ChooseMedicine
from vestige.api.entries import Edit, History
from vestige.api.patterns import ListPatterns, MovePattern
from vestige.api.report import MakeReport, SaveReport
from vestige.core.errors import Refused
from vestige.core.moments import short_date
from vestige.core.patterns.lifecycle import Move
from vestige.core.reading.corrections import Correction
from vestige.core.report.layout import LEFT, RIGHT
from vestige.core.report.offers import MOST_QUOTES
from vestige.core.report.summary import ReportPicks
from vestige.engine import Duty

LETTER_HEIGHT = 792


@pytest.fixture
def last(clock):
    return clock().date() - dt.timedelta(1)


@pytest.fixture
def lines(last):
    return list(twelve_weeks(last))


@pytest.fixture
async def writer(start, lines):
    async with start(Duty.NONE) as user:
        await user.bring_in(*lines)
        yield user


async def printed(user, **options):
    """The words of the saved file, as another program reads them."""
    report = await user.ask(MakeReport(**options))
    assert_tidy(report.sheets)
    path = await user.ask(SaveReport(report.sheets, str(user.host.home.parent / "page.pdf"), True))
    pages = PdfReader(io.BytesIO(Path(path).read_bytes())).pages
    assert len(pages) == len(report.sheets) <= 2
    return " ".join(" ".join(page.extract_text() for page in pages).split())


def assert_tidy(sheets):
    for sheet in sheets:
        for text in sheet.texts:
            assert text.x >= LEFT and text.x + text.width <= RIGHT + 10 and text.y < LETTER_HEIGHT
        for one, other in combinations(sheet.texts, 2):
            beside = one.x + one.width <= other.x or other.x + other.width <= one.x
            assert beside or abs(one.y - other.y) >= 6, (one.words, other.words)


def days_with(lines, test):
    return {line["at"][:10] for line in lines if test(line)}


async def test_the_page_gives_the_diarys_own_counts_in_plain_words(writer, lines, last):
    raised = last - dt.timedelta(DAYS - 1 - RAISED_ON)
    known = days_with(lines, bool)
    before = {day for day in known if day < f"{raised}"}
    crashed, stalled = (
        days_with(lines, lambda line, label=label: line["label"] == label)
        for label in ("crashed", "busy-stalling")
    )
    missed = days_with(lines, lambda line: "Forgot" in line["text"])
    page = await printed(writer)
    for words in (
        "Self-reported",
        f"Entries on {len(known)} of {DAYS} days",
        f"Energy crash on {len(crashed)} of {len(crashed)} days after under 6 hours' sleep",
        f"and on 0 of {len(known - crashed)} days after more",
        f"Putting off a task on {len(stalled)} of {len(before)} days before",
        f"Before and since {short_date(raised, last)}",
        "Elvanse went from 30 to 50 mg",
        f"taken on {len(known - missed)} days, missed on {len(missed)}, and not mentioned on 0",
        "bad spells also pass by themselves",
        "Week by week",
    ):
        assert words in page
    assert not any(label in page for label in ("Crashed", "Stalling", "Spiral"))


async def test_no_quote_tag_or_marks_name_is_printed_unless_it_is_picked(writer, last):
    await writer.ask(AddMark(f"{last - dt.timedelta(20)}", "Priya moved out"))
    page = (await printed(writer)).lower()
    assert not any(word in page for word in ("marta", "tom", "priya", "“", "canal"))

    offers = (await writer.ask(MakeReport())).offers
    quote = next(quote for quote in offers.quotes if "Tom" in quote.text)
    page = await printed(writer, picks=ReportPicks(tuple(offers.tags), (quote.entry,), True))
    assert offers.tags == ["marta"] and "marta" in page.lower()
    assert quote.text in page and "Priya moved out" in page


async def test_a_quiet_entry_is_neither_offered_nor_quoted(writer):
    quote, *_ = (await writer.ask(MakeReport())).offers.quotes
    await writer.ask(Edit(quote.entry, correction=Correction(quiet=True)))
    offered = (await writer.ask(MakeReport())).offers.quotes
    assert quote.entry not in [each.entry for each in offered]
    with pytest.raises(Refused, match="never quoted"):
        await writer.ask(MakeReport(picks=ReportPicks(quotes=(quote.entry,))))


async def test_a_dropped_finding_stays_off_the_page(writer):
    found = (each.pattern for each in await writer.ask(ListPatterns()))
    sleep = next(each for each in found if each.signature.key.factor == "short-sleep")
    await writer.ask(MovePattern(sleep.id, Move.DROP))
    assert "days after under 6 hours" not in await printed(writer)


async def test_any_script_and_the_longest_picks_fit_two_sheets_and_reach_no_log(
    writer, last, caplog
):
    texts = [f"{n} {{nb}} (Łódź) \\ Привет 会议 مرحبا {'W' * 150}" for n in range(MOST_QUOTES)]
    await writer.bring_in(*({"text": t, "at": f"{last}T23:00", "label": "crashed"} for t in texts))
    ids = tuple(entry.id for entry in await writer.ask(History(limit=MOST_QUOTES)))
    await writer.ask(AddMark(f"{last - dt.timedelta(20)}", "W" * 60))
    with caplog.at_level(logging.WARNING):
        page = await printed(writer, picks=ReportPicks(("marta",), ids, True))
    assert page.count("{nb} (Łódź) \\ Привет 会议 ?????") == MOST_QUOTES
    assert "Sheet 2 of 2" in page and not caplog.records


@pytest.mark.parametrize("years", [1, 10])
async def test_years_of_bars_and_a_long_medicine_name_dont_collide(writer, last, years):
    earlier = (twelve_weeks(last - dt.timedelta(ago)) for ago in (90, 180, 365 * years - DAYS))
    await writer.bring_in(*(line for lines in earlier for line in lines))
    assert f"of {365 * years:,} days" in await printed(writer, days=365 * years)
    await writer.ask(ChooseMedicine("w" * 60))
    await printed(writer, days=365 * years)


async def test_one_entry_makes_a_page_that_claims_nothing(start, last):
    async with start(Duty.NONE) as user:
        with pytest.raises(Refused, match="no page to make"):
            await user.ask(MakeReport())
        await user.bring_in({"text": "flat", "at": f"{last}T15:00", "label": "crashed"})
        page = await printed(user)
    assert "Entries on 1 of 1 day." in page and "No link" in page and "Before" not in page


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"since": "2026-03-02", "until": "2026-03-01"}, "Swap the dates"),
        ({"since": "2001-01-01", "until": "2001-02-01"}, "no page to make"),
        ({"around": "2001-01-01"}, "both sides"),
        ({"picks": ReportPicks(quotes=("a",) * (MOST_QUOTES + 1))}, "Pick fewer"),
    ],
)
async def test_a_page_that_cant_be_made_is_refused_with_the_reason(writer, options, why):
    with pytest.raises(Refused, match=why):
        await writer.ask(MakeReport(**options))


async def test_saving_replaces_nothing_and_keeps_out_of_the_data_folder(writer, tmp_path):
    sheets = (await writer.ask(MakeReport())).sheets
    (taken := tmp_path / "taken.pdf").write_text("mine")
    for path, why in ((taken, "exists already"), (writer.host.home, "inside")):
        with pytest.raises(Refused, match=why):
            await writer.ask(SaveReport(sheets, str(path)))
    assert taken.read_text() == "mine"
    await writer.ask(SaveReport(sheets, str(tmp_path)))
    [saved] = tmp_path.glob("diary-summary-*.pdf")
    assert saved.stat().st_mode & 0o077 == 0
