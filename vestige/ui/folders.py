"""What is in a folder, and where a search for a file starts."""

import os
from contextlib import suppress
from pathlib import Path

import platformdirs
from msgspec import Struct

DRIVES = ("/Volumes", "/run/media", "/media", "/storage")


class Item(Struct, frozen=True):
    path: Path
    size: int | None  # None for a folder


def listing(folder: Path, with_files: bool) -> list[Item]:
    """Folders and then files, by name, without the hidden ones."""
    items = []
    with os.scandir(folder) as entries:
        for entry in entries:
            with suppress(OSError):  # it has just gone, or is a link that leads nowhere
                if entry.name.startswith("."):
                    continue
                if entry.is_dir():
                    items.append(Item(Path(entry), None))
                elif with_files and entry.is_file():
                    items.append(Item(Path(entry), entry.stat().st_size))
    return sorted(items, key=lambda item: (item.size is not None, item.path.name.casefold()))


def places() -> dict[str, Path]:
    found = {
        "home": Path.home(),
        "downloads": platformdirs.user_downloads_path(),
        "documents": platformdirs.user_documents_path(),
    }
    if drives := next(filter(os.path.isdir, DRIVES), None):
        found["drives"] = Path(drives)
    return {name: path for name, path in found.items() if os.access(path, os.R_OK)}


def typed_path(typed: str, here: Path) -> Path:
    path = Path(typed.strip().replace("\0", ""))
    with suppress(RuntimeError):  # a name may start with ~ and be no user's
        path = path.expanduser()
    return Path(os.path.normpath(here / path))


def shown(path: str | Path) -> str:
    """Short, with ~ for the home folder, and printable whatever bytes its names hold."""
    path = Path(path)
    if Path.home() in path.parents:
        path = "~" / path.relative_to(Path.home())
    return os.fsencode(path).decode(errors="replace")
