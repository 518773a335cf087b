"""Choosing a path. The desktop browses for one; a phone can hand the job to its system picker."""

from collections.abc import Awaitable, Callable
from enum import StrEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vestige.ui.shell import Shell


class Purpose(StrEnum):
    DIARY = "diary"  # a file or a folder, to read
    EXPORT = "export"  # a folder, to write one new file in
    KEPT = "kept"  # a folder, to write in from now on
    MODEL = "model"  # a file, to read once
    ACTIVITY = "activity"  # likewise


# Gives a name that the engine's `Host.files` can open, or None if the user backs out.
Picker = Callable[["Shell", Purpose], Awaitable[str | None]]
