"""How promptly the app answers, in a real window with the real engine and models.

python -m bench.app [--quick] [days]
"""

import datetime as dt
import json
import time
from itertools import pairwise
from statistics import median, quantiles

import click
import trio

from bench.harness import diary_file, examples, quick_option, report, throwaway_host
from tests.twelve_weeks import DAYS, twelve_weeks
from tests.ui.driver import App, virtual_display
from vestige.api.exchange import Import
from vestige.api.report import MakeReport, SaveReport
from vestige.api.upkeep import SetSetting
from vestige.demo import CLIP
from vestige.device.host import Host
from vestige.engine import Duty, open_engine

LAUNCHES, TAKES, DRAGS = 5, 8, 24
BACKLOG = 6000  # enough to keep the real lenses busy throughout
# A name, the taps that lead up to it, the tap that opens it, words on it, and the tap that leaves.
DAY_SCREENS = (
    ("Patterns", [], "Patterns", "FINDINGS", "Capture"),
    ("A finding", [], "Crashed, short sleep", "THE DAYS", "Back"),
    ("Days, a week", ["Back"], "Days", "Mark a date", "Back"),
    ("Days, a month", ["Month"], "Earlier", " 28", "Later"),
    ("Compare", [], "Compare", "Days with Crashed", "Back"),
    ("The page", ["Back", "Back"], "Doctor", "the whole page", "Back"),
)


def prepare(host: Host, count: int, *, labelled: bool, without: str = "") -> None:
    """Fill a store with `count` entries, none labelled `without`, and end its first run."""
    rows = [row for row in examples() if row.get("label") != without]

    async def fill() -> None:
        async with open_engine(host, Duty.NONE) as engine:
            await engine.ask(SetSetting("welcomed", "true"))
            await engine.ask(Import(diary_file(host, rows, count, labelled=labelled)))

    trio.run(fill)


def until_drawn(app: App, words: str, act) -> float:
    """Seconds from just before `act` to the end of the first frame that shows the words."""
    app.probe("watch_for", words)
    started = time.monotonic()
    act()
    time.sleep(0.3)
    return app.until(lambda: app.probe("first_drawn", words), f"drew {words!r}") - started


def tap_until_drawn(app: App, target: str, words: str) -> float:
    """Click a control, and return the seconds until the words are drawn."""
    place = app.reach(target)
    click = ("mousemove", place["x"], place["y"], "mousedown", 1, "mouseup", 1)
    return until_drawn(app, words, lambda: app.xdotool(*click))


def frames(app: App) -> list[str]:
    """Summarise the app's frame times as cells of a table.

    The processor time tells a slow frame from a busy machine.
    """
    clocks = zip(*app.probe("frames"), strict=True)
    gaps, work = ([1000 * (b - a) for a, b in pairwise(clock)] for clock in clocks)
    prompt = sum(gap <= 33 for gap in gaps) / len(gaps)
    return [
        f"{len(gaps):,}",
        f"{prompt:.1%}",
        *(f"{quantiles(ms, n=100)[-1]:.0f}" for ms in (gaps, work)),
    ]


def spread(times: list[float]) -> str:
    """Format the median and the longest of some times, in milliseconds."""
    return f"{1000 * median(times):.0f} / {1000 * max(times):.0f}"


def launching(display: str) -> None:
    """Time launches of the app, and print the table."""
    drawn, listening = [], []
    with throwaway_host() as host:
        prepare(host, 300, labelled=True)
        for _ in range(LAUNCHES):
            started = time.monotonic()
            with App(display, host.home, "--microphone", CLIP) as app:
                app.sees("Record")
                drawn.append(time.monotonic() - started)
                app.tap("Record")
                app.sees("seconds left")
                listening.append(time.monotonic() - started)
                app.tap("Cancel")
                app.sees("Record")
    rows = [("the record button is there", spread(drawn)), ("a take runs", spread(listening))]
    report(["from launch until", "ms, median / worst"], rows)


def capturing(display: str, name: str, takes: int, *options: str) -> list[str]:
    """Measure frame times and tap latency while the lenses read a backlog."""
    with throwaway_host() as host:
        prepare(host, BACKLOG, labelled=False)
        with App(display, host.home, "--microphone", CLIP, *options) as app:
            app.sees("Record")
            time.sleep(5)
            record, shown, heard = app.reach("Record"), [], []
            click = ("mousemove", record["x"], record["y"], "mousedown", 1, "mouseup", 1)
            app.probe("frames")
            for _ in range(takes):
                app.probe("watch_for", "seconds left")
                started = time.monotonic()
                shown.append(until_drawn(app, "Stop", lambda: app.xdotool(*click)))
                time.sleep(4)
                heard.append(app.probe("first_drawn", "seconds left") - started)
                app.xdotool(*click)
                time.sleep(3)
            row = [name, *frames(app), spread(shown), spread(heard)]
            app.tap("History")
            app.sees("waiting to be read")  # so the lenses were at work to the end
    return row


def browsing(display: str, count: int) -> list[str]:
    """Measure opening and scrolling History with `count` entries."""
    with throwaway_host() as host:
        prepare(host, count, labelled=True)
        with App(display, host.home) as app:
            app.sees("Record")
            time.sleep(8)
            opening = tap_until_drawn(app, "History", "…")
            app.probe("frames")
            for _ in range(DRAGS):
                app.drag(680, 140)
            return [f"{count:,}", f"{1000 * opening:.0f}", *frames(app)]


async def add_days(host: Host) -> None:
    """Add 1,000 days of sleep, doses and episodes, and time a year's page from them."""
    ends = (host.now().date() - dt.timedelta(ago) for ago in range(1, 1000, DAYS))
    path = host.home.with_name("days.jsonl")
    path.write_text("\n".join(json.dumps(line) for end in ends for line in twelve_weeks(end)))
    async with open_engine(host, Duty.NONE) as engine:
        await engine.ask(Import(str(path)))
        started, worked = time.perf_counter(), time.process_time()
        page = await engine.ask(MakeReport(days=365))
        await engine.ask(SaveReport(page.sheets, str(host.home.with_name("year.pdf"))))
        times = time.perf_counter() - started, time.process_time() - worked
    report(["a year's page, s", "processor, s"], [[f"{each:.1f}" for each in times]])


def across_days(display: str, count: int) -> list[list[str]]:
    """Measure opening and scrolling each screen about days, with `count` other entries.

    Watching for words costs frames, so a screen is opened once for its time and again for those.
    """
    rows = []
    with throwaway_host() as host:
        prepare(host, count, labelled=True, without="crashed")  # or every day would have one
        trio.run(add_days, host)
        with App(display, host.home) as app:
            app.sees("Record")
            time.sleep(8)
            for name, before, target, words, leave in DAY_SCREENS:
                app.tap(*before)
                opening = tap_until_drawn(app, target, words)
                app.tap(leave)
                place = app.reach(target)
                app.probe("frames")
                app.xdotool("mousemove", place["x"], place["y"], "mousedown", 1, "mouseup", 1)
                time.sleep(opening + 0.5)
                for _ in range(DRAGS // 6):
                    app.drag(640, 240)
                    app.drag(240, 640)
                rows.append([name, f"{1000 * opening:.0f}", *frames(app)])
                app.press(*["Prior"] * 3)
    return rows


@click.command(help=__doc__)
@quick_option
@click.argument("part", type=click.Choice(["days"]), required=False)
def main(quick: bool, part: str | None) -> None:
    about_frames = ["frames", "within 33 ms", "p99, ms", "p99 processor, ms"]
    with virtual_display() as display:
        if not part:
            launching(display)
            rows = [capturing(display, "real", 2 if quick else TAKES)]
            if not quick:
                rows.append(capturing(display, "slowed", TAKES, "--slow"))
            taps = ["tap to take shown", "tap to first level"]
            report(["lenses at work", *about_frames, *taps], rows)
            rows = [browsing(display, count) for count in ((3000,) if quick else (300, 30_000))]
            report(["entries", "History opens, ms", *about_frames], rows)
        if part or not quick:
            count = 3000 if quick else 30_000
            rows = across_days(display, count)
            report([f"with {count:,} entries", "opens, ms", *about_frames], rows)


if __name__ == "__main__":
    main()
