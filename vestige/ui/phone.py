"""The app as the phone starts it."""

import os
from functools import partial

import trio

from vestige.device.android.handset import AndroidHandset
from vestige.device.crashes import crash_without_words
from vestige.remote.summons import address_of, summon
from vestige.ui.launch import launch


def main() -> None:
    """Run the app on Android, connected to the engine in its background service."""
    crash_without_words()
    handset = AndroidHandset()
    os.environ["VESTIGE_HOME"] = str(handset.home)  # for mending a store that no engine can open
    connect = partial(summon, address_of(handset.home), handset.start_engine)
    trio.run(partial(launch, connect, handset=handset))
