"""Downloading, converting and running the models.

The actors see only a `Profile` (profile.py): a set of models that can read, transcribe, write and
embed. There are two kinds. The compact one runs three small trained readers (compact/) and Whisper
(speech/). The generative one runs one chat model in a child process (generative/). profiles.py
remembers which the user chose.

files/ pins, downloads and verifies the models' files, conversion/ turns them into what llama.cpp
and whisper.cpp load, and runtime/ makes the native calls without blocking trio.
"""

import os

# numpy's matrices here are small, and its idle threads spin on the cores that llama.cpp needs,
# which halves the lenses' speed. It reads this as it is loaded.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# OpenMP's threads spin while they wait for each other, by default for so long that a reading
# takes ten times as long once another program wants a core. It reads this as it is loaded.
os.environ.setdefault("GOMP_SPINCOUNT", "300")
