"""The files that a user names. On a desktop a name is a path; a phone's picker gives others."""

import errno
import os
from contextlib import AbstractAsyncContextManager, nullcontext
from pathlib import Path
from typing import BinaryIO


class Files:
    """Opens the files that a user names, taking each name as a path."""

    def open(self, name: str) -> BinaryIO:
        """Open a regular file for reading. Blocks, and raises OSError."""
        path = Path(name)
        if path.exists() and not path.is_file():  # opening a pipe would wait for ever
            raise OSError(errno.EINVAL, os.strerror(errno.EINVAL), name)
        return path.open("rb")

    def names_in(self, folder: Path) -> list[str]:
        """Return a name for each thing in a folder. Blocks, and raises OSError."""
        return [str(path) for path in folder.iterdir()]

    def local_path(self, name: str) -> AbstractAsyncContextManager[Path]:
        """Give a local path to the named file or folder, valid until the context ends."""
        return nullcontext(Path(name))
