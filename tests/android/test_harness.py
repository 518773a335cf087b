"""`python -m bench.phone` against a scripted adb, whose shell is a real one with scripted tools."""

import json
import os
import sys
import time

import msgspec
import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from bench import adb, phone
from vestige import workload
from vestige.device.host import this_computer
from vestige.workload import Gauges, Phase, Plan, UsageSample, WorkloadResults

PROGRAMS = {
    "adb": """cd "$(dirname "$0")"
        [ "$1" = devices ] && exec printf 'List of devices attached\\n%b\\n' "$(cat devices)"
        grep -q "$2" devices || exit 1
        if [ -s outage ]; then sed -i 1d outage; echo 'adb: device offline' >&2; exit 1; fi
        echo "$2 $4" >> asked; exec sh -c "$4" """,
    "pm": "echo package:/data/app/base.apk",
    "getprop": '[ "$1" = ro.product.model ] && echo SM-S921B || echo 14',
    "dumpsys": "printf '  AC powered: false\\n  USB powered: false\\n  level: 80\\n'",
    "am": "echo 'Starting: Intent'; seq 3 > looks-left",
    "pidof": "[ -s looks-left ] || exit 1; echo 4242; sed -i 1d looks-left\n"
    "[ -s looks-left ] || cp made.json workload.json 2>/dev/null",
    "input": "",
}


def made(milliamps=(120, 840, 1320), step=1000, plugged_during=None):
    """Three phases of 600 s, with a counter that falls in steps of this many µAh."""
    results = WorkloadResults(
        cold={"engine ready": 1.0, "first entry read": 2.5},
        latencies={"foreground": [n / 100 for n in range(101)]},
        entries={Phase.IDLE: 0, Phase.TYPED: 6000, Phase.SPOKEN: 400},
        peak_bytes=400_000_000,
    )
    charge = 3_000_000
    for number, (phase, draw) in enumerate(zip(Phase, milliamps, strict=True)):
        results.samples[phase] = [
            UsageSample(
                600 * number + second,
                number * second,
                Gauges(
                    (charge - draw * 1000 * second // 3600) // step * step,
                    plugged=phase is plugged_during and second == 300,
                    celsius=28 + number * second / 100,
                ),
            )
            for second in range(0, 601, 30)
        ]
        charge -= draw * 1000 // 6
    return results


class Bench:
    def __init__(self, folder):
        self.folder = folder
        for name, script in PROGRAMS.items():
            self.script(name, script)
        self.sees("one\tdevice")
        self.will_make(made())

    def script(self, name, script):
        (self.folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.folder / name).chmod(0o755)

    def sees(self, *devices):
        (self.folder / "devices").write_text("\n".join(devices))

    def will_make(self, results):
        (self.folder / "made.json").write_bytes(msgspec.json.encode(results))

    def asked(self, words):
        return [line for line in (self.folder / "asked").read_text().splitlines() if words in line]

    def invoke(self, *options):
        options = ["--out", self.folder / "out", *options]
        return CliRunner().invoke(phone.main, options, catch_exceptions=False)

    def figures(self, *options):
        done = self.invoke(*options)
        assert done.exit_code == 0, done.output
        return json.loads(done.stdout)

    def refusal(self, *options):
        done = self.invoke(*options)
        assert done.exit_code == 1 and not any(self.folder.glob("out/*"))
        return done.stderr.splitlines()[-1]


@pytest.fixture
def bench(tmp_path, monkeypatch):
    if sys.platform != "linux":
        pytest.skip("the scripted phone uses Linux's shell tools")
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.delenv("ANDROID_SERIAL", raising=False)
    monkeypatch.setattr(adb, "RESULTS", "workload.json")
    monkeypatch.setattr(adb, "LOOK_SECONDS", 0)
    return Bench(tmp_path)


def test_a_run_gives_its_figures_as_json_and_a_plot(bench):
    (bench.folder / "workload.json").write_text("an earlier run's")
    figures = bench.figures()
    assert figures["device"] == "SM-S921B, Android 14"
    assert figures["mah_an_entry"] == {"typed": (140 - 20) / 6000, "spoken": (220 - 20) / 400}
    assert figures["latency_ms"] == {"foreground": {"median": 500, "p95": 950, "runs": 101}}
    assert figures["cold_start_seconds"]["first entry read"] == 2.5
    assert (figures["peak_memory_mb"], figures["celsius"]) == (400, {"first": 28, "peak": 40})
    assert json.loads((bench.folder / "out/phone.json").read_text()).items() > figures.items()
    assert (bench.folder / "out/phone.png").read_bytes().startswith(b"\x89PNG")
    assert len(bench.asked("--ei seconds 600")) == len(bench.asked("keyevent SLEEP")) == 1


@pytest.mark.parametrize(
    ("results", "why"),
    [
        (made(plugged_during=Phase.SPOKEN), "plugged in"),
        (made(milliamps=(-500, -100, -50)), "plugged in"),
        (made(step=60_000), "too few steps"),
        (made(milliamps=(900, 840, 1320)), "as much when idle"),
    ],
)
def test_a_battery_figure_that_would_be_wrong_is_refused_and_the_rest_kept(bench, results, why):
    bench.will_make(results)
    figures = bench.figures()
    assert figures["mah_an_entry"] is None and why in figures["battery_refused"]
    assert figures["latency_ms"]


def test_a_phone_on_a_cable_is_told_at_once_and_spared_the_long_run(bench):
    bench.script("dumpsys", "echo '  USB powered: true'")
    assert bench.invoke().stderr.startswith("There will be no battery figure.")
    assert bench.asked("--ei seconds 15 ")


def test_no_phone_or_two_is_refused_until_one_is_named(bench):
    bench.sees()
    assert "doesn't see a phone" in bench.refusal()
    bench.sees("one\tunauthorized")
    assert "one is unauthorized" in bench.refusal()
    bench.sees("one\tdevice", "two\tdevice")
    assert "adb sees one and two. Name one with --serial." in bench.refusal()
    assert "doesn't see three" in bench.refusal("--serial", "three")
    assert not (bench.folder / "asked").exists()
    bench.figures("--serial", "two")
    assert all(line.startswith("two ") for line in bench.asked(""))


@pytest.mark.parametrize(
    ("program", "script", "said"),
    [
        ("pm", "exit 1", "Vestige isn't installed on one"),
        ("pidof", "echo 4242", "still going"),
        ("am", "echo 'Error: Activity class does not exist.' >&2", "class does not exist"),
        ("am", "", "ended with no results"),
        ("input", "rm made.json", "ended with no results"),
        ("input", "seq 99 > outage", "adb failed: adb: device offline"),
        ("input", "echo '{\"cold\": 1}' > made.json", "another release"),
        ("input", 'echo \'{"failure": "No Gemma."}\' > made.json', "No Gemma."),
    ],
)
def test_whatever_stops_a_run_is_named_in_one_line(bench, program, script, said):
    bench.script(program, script)
    assert said in bench.refusal()


def test_a_missing_adb_is_named(bench, monkeypatch):
    monkeypatch.setenv("PATH", str(bench.folder / "nowhere"))
    assert "adb isn't installed" in bench.refusal()


def test_a_run_outlasts_a_gap_in_the_wifi(bench):
    bench.script("input", "seq 5 > outage")
    assert bench.figures()["mah_an_entry"]


def test_the_desktop_runs_the_real_workload_and_leaves_the_users_store_alone(
    bench, real_models, monkeypatch
):
    monkeypatch.setenv("VESTIGE_HOME", str(bench.folder / "home"))
    figures = bench.figures("--desktop", "--seconds", "1")
    lenses = {f"{lens} lens" for lens in ("literal", "inferential", "skeptical")}
    assert figures["latency_ms"].keys() == {"saved", "read", "foreground", *lenses}
    runs = {what: row["runs"] for what, row in figures["latency_ms"].items()}
    assert runs.pop("foreground") == figures["entries"]["spoken"]
    assert set(runs.values()) == {figures["entries"]["typed"]}
    assert figures["cpu_seconds_an_entry"]["spoken"] > figures["cpu_seconds_an_entry"]["typed"] > 0
    assert figures["mah_an_entry"] is None
    assert not (bench.folder / "home").exists()


def test_a_workload_that_cannot_read_says_why_and_clears_up(tmp_path):
    host = replace(this_computer(), models=tmp_path / "none", online=False)
    (scratch := tmp_path / "scratch").mkdir()
    plan = Plan(str(tmp_path / "results"), 1, "compact", time.time())
    workload.run(msgspec.json.encode(plan), host, Gauges, scratch)
    assert "model" in json.loads((tmp_path / "results").read_text())["failure"]
    assert not any(scratch.iterdir())
