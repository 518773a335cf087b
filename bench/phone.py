"""Cold start, latency, memory, heat and battery use of one fixed workload, on a phone or here.

python -m bench.phone [--desktop]
"""

import json
import os
import platform
import subprocess
import sys
import time
from pathlib import Path

import click
import msgspec

from bench.adb import Phone
from bench.harness import quick_option, throwaway_host
from bench.phone_report import CHARGING, plot, summarise
from vestige.core.profiles import ShippedProfile
from vestige.workload import Plan, WorkloadResults

BATTERY_SECONDS, QUICK_SECONDS = 600, 15


def run_here(seconds: int, profile: str) -> bytes:
    """Run the workload on this computer, and return its results as JSON."""
    with throwaway_host() as host:
        results = host.home.with_name("workload.json")
        plan = Plan(str(results), seconds, profile, asked_at=time.time())
        command = [sys.executable, "-m", "vestige.workload", msgspec.json.encode(plan)]
        subprocess.run(command, check=True)
        return results.read_bytes()


@click.command(help=__doc__)
@quick_option
@click.option("--desktop", is_flag=True, help="Measure this computer, in CPU seconds.")
@click.option("--serial", envvar="ANDROID_SERIAL", help="Which phone, if adb sees several.")
@click.option("--profile", type=click.Choice([*map(str, ShippedProfile)]), default="compact")
@click.option("--seconds", type=click.IntRange(1, 7200), help="The length of each of three phases.")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default="build/bench")
def main(
    quick: bool, desktop: bool, serial: str | None, profile: str, seconds: int | None, out: Path
) -> None:
    if desktop:
        device = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
        run, seconds = run_here, seconds or QUICK_SECONDS
    else:
        phone = Phone(serial)
        if plugged := phone.plugged():
            click.echo(f"There will be no battery figure. {CHARGING}", err=True)
        device, run = phone.describe(), phone.run
        seconds = seconds or (QUICK_SECONDS if plugged or quick else BATTERY_SECONDS)
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise click.ClickException(f"Can't write to {out}: {error.strerror}.") from error
    click.echo(f"Measuring {device}, for at least {3 * seconds} s.", err=True)
    try:
        results = msgspec.json.decode(run(seconds, profile), type=WorkloadResults)
    except msgspec.DecodeError as error:
        raise click.ClickException("The phone has another release. Install this one.") from error
    if results.failure:
        raise click.ClickException(results.failure)
    summary = {"device": device, "profile": profile} | summarise(results, on_battery=not desktop)
    figures = out / ("desktop.json" if desktop else "phone.json")
    figures.write_text(json.dumps(summary | {"raw": msgspec.to_builtins(results)}))
    plot(results, summary, figures.with_suffix(".png"))
    click.echo(json.dumps(summary, indent=2))
    click.echo(f"Wrote {figures} and {figures.with_suffix('.png')}.", err=True)


if __name__ == "__main__":
    main()
