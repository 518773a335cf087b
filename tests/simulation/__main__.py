"""python -m tests.simulation --seeds 10000 --jobs 8"""

import sys
from multiprocessing import Pool

import click

from tests.simulation.world import failure, simulate


@click.command()
@click.option("--seeds", default=10_000, help="How many to run.")
@click.option("--first", default=0, help="The seed to start from.")
@click.option("--jobs", default=1, help="How many processes to use.")
@click.option("--replay", type=int, help="Run this one seed, and print all that happens.")
def main(seeds, first, jobs, replay):
    """Run the engine through seeded faults, and check its guarantees."""
    if replay is not None:
        trace = []
        try:
            simulate(replay, trace)
        finally:
            for when, *what in trace:
                print(f"{when:10.4f}", *what)
        return
    failed = 0
    with Pool(jobs) as pool:
        for done, why in enumerate(pool.imap(failure, range(first, first + seeds), 10), 1):
            if why:
                failed += 1
                print(why, flush=True)
            if done % 500 == 0 or done == seeds:
                print(f"{done:,} seeds, {failed} failed", flush=True)
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
