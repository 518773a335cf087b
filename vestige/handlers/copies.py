"""What a short-lived engine does about its backup and kept export before it closes."""

from contextlib import suppress

import trio

from vestige.actors import archivist
from vestige.api.upkeep import CopiesReport, RefreshCopies
from vestige.core.errors import StoreTrouble
from vestige.operations.exporting import kept_export_status, update_kept_export
from vestige.runtime.context import EngineContext
from vestige.store import entries

QUICK_ENTRIES = 500  # a larger diary takes too long to export while the user waits


async def refresh_copies(call: RefreshCopies, context: EngineContext) -> CopiesReport:
    """Back up if that is due, then renew an outdated kept export if the diary is small.

    Return the export's state. Trouble with the disk or the store isn't raised: the work stays due.
    """
    store = context.store
    with suppress(StoreTrouble, OSError):
        await archivist.back_up_if_due(store)
    with suppress(StoreTrouble, OSError):
        export = await kept_export_status(context)
        if not export or not export.stale:
            return CopiesReport(export)
        if await store.read(entries.count) <= QUICK_ENTRIES:
            return CopiesReport(await update_kept_export(context))
        return CopiesReport(export, await trio.Path(export.path).parent.is_dir())
    return CopiesReport()
