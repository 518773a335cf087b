"""A phone around the app, directed through files in the stage. Without `phone`, there is none.

permission   what Android answers about the microphone: granted, if absent; refused; or barred
no-lock      the phone has no screen lock
finger       the phone's own lock is passed
shortcut     the launcher's shortcut has been used. The app takes the file away
keyboard     how many pixels of the window the soft keyboard covers
picked       what the system's picker gives. Absent, the user backs out
opened       written by the app: the page of Android's that it opened last
resets       written by the app: a word for each reset of the keyboard
shared       written by the app: the file that it gave to the share sheet
"""

import os
from pathlib import Path

from vestige.device.handset import Permission
from vestige.remote.parent import DetachedService


def staged_handset():
    stage = Path(os.environ.get("STAGE", os.devnull))
    return StagedHandset(stage) if (stage / "phone").exists() else None


class StagedHandset:
    def __init__(self, stage):
        self._stage, self._check = stage, None

    def _cue(self, name):
        return (self._stage / name).read_text() if (self._stage / name).exists() else None

    def _open(self, page):
        (self._stage / "opened").write_text(page)

    async def ask_for_microphone(self):
        return Permission[(self._cue("permission") or "granted").upper()]

    def open_settings(self):
        self._open("settings")

    def has_screen_lock(self):
        return self._cue("no-lock") is None

    async def unlock(self):
        passed = self._cue("finger") is not None
        self._open("lock")
        return passed

    def asked_to_record(self):
        if asked := self._cue("shortcut") is not None:
            (self._stage / "shortcut").unlink()
        return asked

    def under_keyboard(self):
        return int(self._cue("keyboard") or 0)

    def reset_keyboard(self, multiline):
        with (self._stage / "resets").open("a") as resets:
            resets.write("page " if multiline else "line ")

    def start_self_check(self, address):
        self._check = self._check or DetachedService(address, "vestige.self_check")
        self._check.start()

    async def pick_to_read(self, folder):
        self._open("folders" if folder else "files")
        return self._cue("picked")

    async def pick_to_write(self):
        return self._cue("picked")

    def share(self, file):
        (self._stage / "shared").write_text(str(file))
