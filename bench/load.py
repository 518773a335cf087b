"""A burst of 1,000 captures against slowed lenses: acknowledgements, memory and the counters.

python -m bench.load
"""

from collections.abc import Sequence
from multiprocessing import get_context
from statistics import median, quantiles

import click
import trio

from bench.harness import examples, megabytes, quick_option, report, throwaway_host
from vestige.api.captures import AddText
from vestige.api.counters import GetCounters
from vestige.api.waiting import CatchUp, GetQueue
from vestige.cli.counter_views import counters_view
from vestige.cli.terminal import show
from vestige.core.reading.readings import KnownPattern, Lens, LensReading
from vestige.engine import Engine, open_engine
from vestige.models.compact.profile import CompactProfile
from vestige.models.files.cache import ModelCache

CAPTURES = 1000
DELAY = 1.0  # seconds added to every read by every lens


class Slowed(CompactProfile):
    """The real lenses with a delay added, so that they take the cores as well as the time."""

    delay = 0.0

    async def read(
        self, lens: Lens, texts: Sequence[str], known: Sequence[KnownPattern] = ()
    ) -> list[LensReading]:
        await trio.sleep(self.delay)
        return await super().read(lens, texts, known)


async def burst(engine: Engine, texts: Sequence[str], gap: float | None) -> list[float]:
    """Send captures `gap` seconds apart, and return each one's wait from when it was due.

    With no gap, each follows the last answer.
    """
    waits = []

    async def capture(text: str, due: float) -> None:
        await engine.ask(AddText(text))
        waits.append(trio.current_time() - due)

    start = trio.current_time()
    async with trio.open_nursery() as nursery:
        for n, text in enumerate(texts):
            if gap is None:
                await capture(text, trio.current_time())
            else:
                if gap:
                    await trio.sleep_until(start + n * gap)
                nursery.start_soon(capture, text, start + n * gap)
    return waits


async def load(count: int, gap: float | None, with_counters: bool) -> list[str]:
    """Run one burst of captures, and return its row of the table."""
    texts = [row["text"] for row in examples()[: count + 32]]
    with throwaway_host() as host:
        profile = Slowed(ModelCache(host.models))
        async with open_engine(host, profile=profile) as engine:
            await burst(engine, texts[count:], 0)  # the models and their buffers are in memory
            await engine.ask(CatchUp())
            profile.delay, before = DELAY, megabytes()
            waits = await burst(engine, texts[:count], gap)
            after = megabytes()
            if with_counters:
                show(counters_view(await engine.ask(GetCounters())))
            assert (await engine.ask(GetQueue())).entries == len(texts)
    times = median(waits), quantiles(waits, n=100)[-1], max(waits)
    return [*(f"{1000 * each:.1f}" for each in times), f"{before:.0f}", f"{after:.0f}"]


@click.command(help=__doc__)
@quick_option
def main(quick: bool) -> None:
    bursts = {
        "each as soon as the last is answered": (CAPTURES, None, False),
        "200 a second, answered or not": (CAPTURES, 1 / 200, True),
        "all in the same instant": (CAPTURES, 0, False),
    }
    if not quick:
        bursts["ten times as many, 1,000 a second"] = (10 * CAPTURES, 1 / 1000, False)
    with get_context("spawn").Pool(1, maxtasksperchild=1) as apart:
        rows = [(name, *apart.apply(trio.run, (load, *how))) for name, how in bursts.items()]
    columns = ["median ms", "99th percentile", "worst", "MB before", "MB after"]
    report([f"{CAPTURES:,} captures", *columns], rows)


if __name__ == "__main__":
    main()
