"""Standard output, on which a failed write is one line and not a traceback."""

import io
import sys
from typing import Any

from vestige.core.errors import Refused


class _Output(io.FileIO):
    failed = False

    def write(self, data: Any) -> int:
        if self.failed:  # what is still buffered would fail again as Python exits
            return len(data)
        try:
            return super().write(data)
        except BrokenPipeError:  # the reader has had enough, and click ends quietly
            raise
        except OSError as error:
            self.failed = True
            raise Refused("cli.output_failed", reason=error.strerror) from None


def guard_stdout() -> None:
    """Replace `sys.stdout`, which everything prints to, with one whose failures are `Refused`."""
    if isinstance(plain := sys.stdout, io.TextIOWrapper):
        sys.stdout = io.TextIOWrapper(
            io.BufferedWriter(_Output(plain.fileno(), "w", closefd=False)),
            plain.encoding,
            errors="replace",  # a terminal that lacks a glyph shows "?"
            line_buffering=True,
        )
