"""The files that a user names. On a desktop a name is a path; a phone's picker gives others."""

import errno
import os
from contextlib import AbstractAsyncContextManager, nullcontext
from pathlib import Path
from typing import BinaryIO


class Files:
    def open(self, name: str) -> BinaryIO:
        """One file, to read where it is. Blocks, and raises OSError."""
        path = Path(name)
        if path.exists() and not path.is_file():  # opening a pipe would wait for ever
            raise OSError(errno.EINVAL, os.strerror(errno.EINVAL), name)
        return path.open("rb")

    def at_hand(self, name: str) -> AbstractAsyncContextManager[Path]:
        """A file or folder at a path, for as long as the context lasts."""
        return nullcontext(Path(name))
