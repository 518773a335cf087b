"""Deleting an entry. Its undo holds the only copy, in memory, and goes with the toast."""

from contextlib import suppress
from functools import partial

from vestige.api.erasure import Delete, IsScrubDue, Undelete
from vestige.core.entries import DeletedEntry
from vestige.core.errors import VestigeError
from vestige.ui.phrasing import error_message
from vestige.ui.screen import if_slow
from vestige.ui.shell import Shell
from vestige.wording import say


async def delete(shell: Shell, entry: str) -> None:
    """Delete an entry, and show a toast that can undo it."""
    with if_slow(partial(shell.show_toast, say("app_data.delete.under_way"))):
        deleted = await shell.engine.ask(Delete(entry))
    _offer_undo(shell, await with_scrub_warning(shell, say("app_data.delete.done")), deleted)


async def with_scrub_warning(shell: Shell, done: str) -> str:
    """Return a deletion's message, plus a warning if a full disk left its words unwiped."""
    with suppress(VestigeError):  # the deletion stands, and its undo must still be offered
        if await shell.engine.ask(IsScrubDue()):
            return f"{done} {say('app_data.delete.words_remain')}"
    return done


def _offer_undo(shell: Shell, line: str, deleted: DeletedEntry) -> None:
    """Show a toast whose Undo restores the deleted entry."""
    shell.show_toast(line, partial(shell.run, _undelete, shell, deleted))


async def _undelete(shell: Shell, deleted: DeletedEntry) -> None:
    """Restore a deleted entry. If that fails, offer the undo again."""
    try:
        await shell.engine.ask(Undelete(deleted))
    except VestigeError as error:  # a full disk mustn't cost the entry
        _offer_undo(shell, error_message(error), deleted)
    else:
        shell.show_toast(say("app_data.delete.undone"))
        shell.screen.refresh_soon()
