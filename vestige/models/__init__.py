"""Fetching, converting and running the models."""

import os

# numpy's matrices here are small, and its idle threads spin on the cores that llama.cpp needs,
# which halves the lenses' speed. It reads this as it is loaded.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# OpenMP's threads spin while they wait for each other, by default for so long that a reading
# takes ten times as long once another program wants a core. It reads this as it is loaded.
os.environ.setdefault("GOMP_SPINCOUNT", "300")
