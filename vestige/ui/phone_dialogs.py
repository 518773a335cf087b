"""The phone's own dialogs: permission for the microphone, the file picker and the share sheet."""

from functools import partial
from pathlib import Path

from kivy.uix.widget import Widget

from vestige.device.handset import Handset, Permission
from vestige.ui import theme
from vestige.ui.paths import Purpose
from vestige.ui.screen import next_frame
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import Button, Weight
from vestige.ui.widgets.layout import space
from vestige.ui.widgets.text import Text
from vestige.wording import say


async def may_record(handset: Handset, shell: Shell) -> bool:
    """Return whether the microphone is allowed, asking if need be and explaining a refusal."""

    def to_settings() -> None:
        shell.dismiss_sheet()
        handset.open_settings()

    permission = await handset.ask_for_microphone()
    if permission is Permission.REFUSED:
        shell.show_toast(say("phone.microphone.not_allowed"))
    elif permission is Permission.BARRED:
        shell.show_sheet(
            say("phone.microphone.barred"),
            Text(say("phone.microphone.barred_about"), theme.ASIDE),
            space(),
            Button(say("phone.microphone.open_settings"), to_settings, Weight.PRIMARY, wide=True),
            Button(say("phone.microphone.not_now"), shell.dismiss_sheet, wide=True),
        )
    return permission is Permission.GRANTED


async def pick(handset: Handset, shell: Shell, purpose: Purpose) -> str | None:
    """Ask for a path with Android's own picker. Returns None if the user backs out.

    For a diary, it first asks whether that is a file or a folder.
    """
    if purpose.is_for_writing:
        return await handset.pick_to_write()
    kind = await _ask_file_or_folder(shell) if purpose is Purpose.DIARY else "file"
    return kind and await handset.pick_to_read(folder=kind == "folder")


def share_button(shell: Shell, file: Path) -> Widget | None:
    """Return a button that gives a file to the share sheet, or None on a desktop."""
    if not shell.handset:
        return None
    return Button(say("phone.files.share"), partial(shell.handset.share, file), wide=True)


async def _ask_file_or_folder(shell: Shell) -> str | None:
    """Ask whether to pick a "file" or a "folder", since Android's picker can't show both.

    Returns None if the dialog is dismissed.
    """
    chosen = None

    def choose(kind: str) -> None:
        nonlocal chosen
        chosen = kind
        shell.dismiss_sheet()

    kinds = "file", "folder"
    buttons = (
        Button(say(f"phone.files.{kind}"), partial(choose, kind), wide=True) for kind in kinds
    )
    shell.show_sheet(say("phone.files.which"), space(), *buttons)
    while shell.sheet:
        await next_frame()
    return chosen
