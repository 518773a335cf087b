"""Choosing a file or folder: what it is for, listing a folder, and paths as the user sees them."""

import os
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

import platformdirs
from msgspec import Struct

DRIVES = ("/Volumes", "/run/media", "/media", "/storage")


class FolderItem(Struct, frozen=True):
    """A file or folder in a listing."""

    path: Path
    size: int | None  # None for a folder


def list_folder(folder: Path, with_files: bool) -> list[FolderItem]:
    """Return a folder's subfolders and then, if `with_files`, its files, each sorted by name.

    Hidden ones and broken links are left out. Raises OSError if the folder can't be read.
    """
    items = []
    with os.scandir(folder) as entries:
        for entry in entries:
            with suppress(OSError):  # it has just gone, or is a link that leads nowhere
                if entry.name.startswith("."):
                    continue
                if entry.is_dir():
                    items.append(FolderItem(Path(entry), None))
                elif with_files and entry.is_file():
                    items.append(FolderItem(Path(entry), entry.stat().st_size))
    return sorted(items, key=lambda item: (item.size is not None, item.path.name.casefold()))


def common_folders() -> dict[str, Path]:
    """Return the readable ones among home, downloads, documents and the drives, by name."""
    found = {
        "home": Path.home(),
        "downloads": platformdirs.user_downloads_path(),
        "documents": platformdirs.user_documents_path(),
    }
    if drives := next(filter(os.path.isdir, DRIVES), None):
        found["drives"] = Path(drives)
    return {name: path for name, path in found.items() if os.access(path, os.R_OK)}


def typed_path(typed: str, here: Path) -> Path:
    """Turn a path that the user typed into an absolute one, starting from `here`."""
    path = Path(typed.strip().replace("\0", ""))
    with suppress(RuntimeError):  # a name may start with ~ and be no user's
        path = path.expanduser()
    return Path(os.path.normpath(here / path))


def display_path(path: str | Path) -> str:
    """Return a path for display: ~ for the home folder, and printable whatever its bytes."""
    path = Path(path)
    if Path.home() in path.parents:
        path = "~" / path.relative_to(Path.home())
    return os.fsencode(path).decode(errors="replace")


class Purpose(StrEnum):
    """What a file or folder is being chosen for."""

    DIARY = "diary"  # a file or a folder, to read
    EXPORT = "export"  # a folder, to write one new file in
    REPORT = "report"  # likewise
    KEPT = "kept"  # a folder, to write in from now on
    MODEL = "model"  # a file, to read once
    ACTIVITY = "activity"  # likewise

    @property
    def is_for_writing(self) -> bool:
        """Whether it takes a folder to write in, and so no file."""
        return self in (Purpose.EXPORT, Purpose.REPORT, Purpose.KEPT)
