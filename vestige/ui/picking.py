"""Choosing a path. The desktop browses for one; a phone can hand the job to its system picker."""

from enum import StrEnum


class Purpose(StrEnum):
    DIARY = "diary"  # a file or a folder, to read
    EXPORT = "export"  # a folder, to write one new file in
    KEPT = "kept"  # a folder, to write in from now on
    MODEL = "model"  # a file, to read once
    ACTIVITY = "activity"  # likewise
