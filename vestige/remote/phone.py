"""The engine as the phone's foreground service."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

import trio

from vestige.device.android.host import this_phone
from vestige.device.android.java import home, service
from vestige.device.android.presence import Presence, in_foreground
from vestige.device.crashes import crash_record, redact_crashes
from vestige.device.host import Host
from vestige.device.processor import check_processor
from vestige.engine import Engine, open_engine
from vestige.remote.connecting import address_of
from vestige.remote.lifetime import PendingWork
from vestige.remote.service import run_service
from vestige.wording import amount, say


def main() -> None:
    """Run the engine as Android's foreground service until it has nothing left to do."""
    redact_crashes(crash_record(home(service()), "engine"))
    with in_foreground() as presence:
        host = this_phone()
        trio.run(run_service, _opening(host), address_of(host.home), partial(_show, presence))


@asynccontextmanager
async def _opening(host: Host) -> AsyncIterator[Engine]:
    """Check that the phone's processor can run the models, then open the engine."""
    check_processor()
    async with open_engine(host) as engine:
        yield engine


def _show(presence: Presence, work: PendingWork) -> None:
    """Update the notification and the wake lock to match the work in hand."""
    key = "working" if work.other else "ready"
    key = "recording" if work.recording else "reading" if work.unread else key
    line = say(f"phone.notification.{key}", entries=amount(work.unread, "entry"))
    presence.show(line, awake=bool(work), recording=work.recording)
