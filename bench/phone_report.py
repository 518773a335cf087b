"""The workload's raw results, as figures and as a plot."""

from pathlib import Path

import numpy as np

from vestige.workload import Phase, UsageSample, WorkloadResults

WORK = (Phase.TYPED, Phase.SPOKEN)
FEWEST_STEPS = 5  # some phones count charge in steps of 4 mAh, and the error is a whole step
CHARGING = "The phone is plugged in. Unplug it, and use adb over Wi-Fi."


def summarise(results: WorkloadResults, on_battery: bool) -> dict:
    """Reduce the workload's samples to its figures."""
    samples = [sample for phase in Phase for sample in results.samples[phase]]
    celsius = [s.gauges.celsius for s in samples if s.gauges.celsius is not None]
    refusal = _why_no_battery(results, samples) if on_battery else None
    return {
        "cold_start_seconds": {what: round(at, 2) for what, at in results.cold.items()},
        "latency_ms": {
            what: {
                "median": round(float(np.median(times)) * 1000, 1),
                "p95": round(float(np.percentile(times, 95)) * 1000, 1),
                "runs": len(times),
            }
            for what, times in sorted(results.latencies.items(), key=lambda x: np.median(x[1]))
        },
        "peak_memory_mb": round(results.peak_bytes / 1e6),
        "celsius": {"first": celsius[0], "peak": max(celsius)} if celsius else None,
        "entries": {phase: results.entries[phase] for phase in WORK},
        "cpu_seconds_an_entry": _an_entry(results, _cpu_seconds),
        "mah_an_entry": _an_entry(results, _mah_used) if on_battery and not refusal else None,
        "battery_refused": refusal,
    }


def _why_no_battery(results: WorkloadResults, samples: list[UsageSample]) -> str | None:
    used = [_mah_used(sample) for sample in samples]
    if any(sample.gauges.plugged for sample in samples) or used[-1] < used[0]:
        return CHARGING
    steps = min(len(set(map(_mah_used, results.samples[phase]))) - 1 for phase in WORK)
    if steps < FEWEST_STEPS:
        return f"The charge counter moved in too few steps ({steps}). Try more --seconds."
    if min(_an_entry(results, _mah_used).values()) <= 0:
        return "The phone drew as much when idle as when working. Close other apps."
    return None


def _an_entry(results: WorkloadResults, meter) -> dict[Phase, float]:
    """How far the meter went in each phase, less what idling that long would have taken."""

    def span(phase: Phase) -> tuple[float, float]:
        first, *_, last = results.samples[phase]
        return meter(last) - meter(first), last.seconds - first.seconds

    idle, idle_seconds = span(Phase.IDLE)
    figures = {}
    for phase in WORK:
        used, seconds = span(phase)
        extra = used - idle * seconds / idle_seconds
        figures[phase] = float(f"{extra / results.entries[phase]:.3g}")
    return figures


def _cpu_seconds(sample: UsageSample) -> float:
    return sample.cpu_seconds


def _mah_used(sample: UsageSample) -> float:
    return -(sample.gauges.microamp_hours or 0) / 1000


def plot(results: WorkloadResults, summary: dict, path: Path) -> None:
    """Draw the workload's results to an image file."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(12, 4.5), layout="constrained")
    cold = summary["cold_start_seconds"]["first entry read"]
    figure.suptitle(
        f"{summary['device']}, {summary['profile']}: first entry read {cold} s after a cold "
        f"start, peak memory {summary['peak_memory_mb']} MB"
    )
    latency, cost, *heat = figure.subplots(1, 3 if summary["celsius"] else 2)

    rows = summary["latency_ms"]
    latency.hlines(list(rows), *([row[k] for row in rows.values()] for k in ("median", "p95")))
    for key, label, marker in (("median", "median", "o"), ("p95", "95th percentile", "|")):
        latency.plot([row[key] for row in rows.values()], list(rows), f"C0{marker}", label=label)
    latency.set(title="Latency", xscale="log", xlabel="ms since the entry was handed in")
    latency.xaxis.set_major_formatter("{x:g}")
    latency.invert_yaxis()
    latency.legend()

    battery = summary["mah_an_entry"]
    meter, unit = (_mah_used, "mAh") if battery else (_cpu_seconds, "CPU s")
    each = battery or summary["cpu_seconds_an_entry"]
    start = meter(results.samples[Phase.IDLE][0])
    for phase, samples in results.samples.items():
        seconds = [sample.seconds for sample in samples]
        label = f"{phase}: {each[phase]} {unit} an entry" if phase in each else phase
        cost.plot(seconds, [meter(sample) - start for sample in samples], label=label)
        for axes in heat:
            axes.plot(seconds, [sample.gauges.celsius for sample in samples])
            axes.set(title="Temperature", xlabel="s", ylabel="°C")
    cost.set(title="Cost", xlabel="s", ylabel=unit)
    cost.legend()
    figure.savefig(path, dpi=110)
