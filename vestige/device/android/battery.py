"""The battery's own readings."""

from typing import TYPE_CHECKING

from jnius import autoclass
from msgspec import Struct

from vestige.device.android.java import NULL, service, system

if TYPE_CHECKING:
    from android.content import Intent, IntentFilter
    from android.os import BatteryManager
else:
    Intent = autoclass("android.content.Intent")
    IntentFilter = autoclass("android.content.IntentFilter")
    BatteryManager = autoclass("android.os.BatteryManager")


class Battery(Struct, frozen=True):
    """The battery's charge, whether it is plugged in, and its temperature."""

    microamp_hours: int  # 0 or less from a phone that doesn't count them
    plugged: bool
    celsius: float


def battery() -> Battery:
    """Read the battery's state from Android."""
    context = service()
    manager = system(context, context.BATTERY_SERVICE, BatteryManager)
    last = context.registerReceiver(NULL, IntentFilter(Intent.ACTION_BATTERY_CHANGED))
    return Battery(
        manager.getIntProperty(BatteryManager.BATTERY_PROPERTY_CHARGE_COUNTER),
        last.getIntExtra(BatteryManager.EXTRA_PLUGGED, 0) != 0,
        last.getIntExtra(BatteryManager.EXTRA_TEMPERATURE, 0) / 10,
    )
