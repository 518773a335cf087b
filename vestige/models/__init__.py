"""Fetching, converting and running the models."""

import os

# numpy's matrices here are small, and its idle threads spin on the cores that llama.cpp needs,
# which halves the lenses' speed. It reads this as it is loaded.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
