"""The instructions that the APK's model code is compiled to use. Without them it would crash."""

from pathlib import Path

from vestige.core.errors import DeviceTrouble

# Each under the compiler's name for it (android/recipes/ggml.py), and then the kernel's.
FEATURES = {"dotprod": "asimddp", "fp16": "asimdhp", "i8mm": "i8mm"}


def check_processor(cpuinfo: Path = Path("/proc/cpuinfo")) -> None:
    """Raise DeviceTrouble if a core lacks an instruction that the model code needs."""
    lines = cpuinfo.read_text(encoding="utf-8").splitlines()
    cores = [line.split() for line in lines if line.startswith("Features")]
    if lacking := [name for name, flag in FEATURES.items() if any(flag not in c for c in cores)]:
        raise DeviceTrouble("processor.too_old", features=", ".join(lacking))
