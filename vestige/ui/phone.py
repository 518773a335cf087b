"""The app as the phone starts it."""

import os
from functools import partial

import trio

from vestige.device.android.handset import AndroidHandset
from vestige.device.crashes import crash_record, redact_crashes
from vestige.remote.connecting import address_of, connect_to_service
from vestige.ui.launch import launch


def main() -> None:
    """Run the app on Android, connected to the engine in its background service."""
    handset = AndroidHandset()
    redact_crashes(crash_record(handset.home, "app"))
    os.environ["VESTIGE_HOME"] = str(handset.home)  # for mending a store that no engine can open
    connect = partial(connect_to_service, address_of(handset.home), handset.start_engine)
    trio.run(partial(launch, connect, handset=handset))
