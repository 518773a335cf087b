"""The self-check's process on a desktop. Its argument is the socket to report on."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import trio

from vestige.device.crashes import redact_crashes
from vestige.self_check.checks import Checks
from vestige.self_check.running import serve

if __name__ == "__main__":
    redact_crashes()
    with TemporaryDirectory(prefix="vestige-check-") as scratch:
        trio.run(serve, Checks(Path(scratch)), sys.argv[-1])
