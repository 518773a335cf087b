"""Deleting an entry. Its undo holds the only copy, in memory, and goes with the toast."""

from functools import partial

from vestige.api.erasure import Delete, Undelete
from vestige.core.entries import Deleted
from vestige.core.errors import VestigeError
from vestige.ui.phrasing import trouble
from vestige.ui.screen import if_slow
from vestige.ui.shell import Shell
from vestige.wording import say


async def delete(shell: Shell, entry: str) -> None:
    with if_slow(partial(shell.tell, say("app_data.delete.under_way"))):
        deleted = await shell.engine.ask(Delete(entry))
    _offer_undo(shell, say("app_data.delete.done"), deleted)


def _offer_undo(shell: Shell, line: str, deleted: Deleted) -> None:
    shell.tell(line, partial(shell.run, _undelete, shell, deleted))


async def _undelete(shell: Shell, deleted: Deleted) -> None:
    try:
        await shell.engine.ask(Undelete(deleted))
    except VestigeError as error:  # a full disk mustn't cost the entry
        _offer_undo(shell, trouble(error), deleted)
    else:
        shell.tell(say("app_data.delete.undone"))
        shell.screen.stale()
