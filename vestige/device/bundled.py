"""The models that came in the APK. Its installer extracts only what is named like a library."""

import os
from pathlib import Path

_PREFIX, _SUFFIX = "libmodel-", ".so"


def link_models(libraries: Path, folder: Path) -> Path:
    """Link the APK's models into `folder` under their own names, and return the folder.

    Android moves `libraries` at each update, so old links are replaced and dangling ones deleted.
    """
    folder.mkdir(parents=True, exist_ok=True)
    for library in libraries.glob(f"{_PREFIX}*{_SUFFIX}"):
        link = folder / library.name.removeprefix(_PREFIX).removesuffix(_SUFFIX)
        if link.resolve() != library.resolve():
            draft = folder / f".{os.getpid()}"  # another service may be doing the same
            draft.unlink(missing_ok=True)
            draft.symlink_to(library)
            draft.replace(link)
    for link in folder.iterdir():
        if not link.exists():
            link.unlink(missing_ok=True)
    return folder
