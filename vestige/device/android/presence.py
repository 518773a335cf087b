"""A service in the foreground: its notification, its wake lock, and its claim on the microphone."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from jnius import JavaException, autoclass

from vestige.device.android.java import not_null, service, service_id, system, text
from vestige.wording import say

if TYPE_CHECKING:
    from android.app import Notification, NotificationChannel, NotificationManager, PendingIntent
    from android.content.pm import ServiceInfo
    from android.os import PowerManager

    Builder = Notification.Builder
else:
    Builder = autoclass("android.app.Notification$Builder")
    NotificationChannel = autoclass("android.app.NotificationChannel")
    NotificationManager = autoclass("android.app.NotificationManager")
    PendingIntent = autoclass("android.app.PendingIntent")
    ServiceInfo = autoclass("android.content.pm.ServiceInfo")
    PowerManager = autoclass("android.os.PowerManager")

log = logging.getLogger(__name__)

CHANNEL = "work"
AWAKE_MILLISECONDS = 10 * 60_000  # at most, after the last `show`


class Presence:
    """The service's notification and wake lock."""

    def __init__(self) -> None:
        context = self._service = service()
        self._manager = system(context, context.NOTIFICATION_SERVICE, NotificationManager)
        name, quiet = say("phone.notification.channel"), NotificationManager.IMPORTANCE_LOW
        self._manager.createNotificationChannel(NotificationChannel(CHANNEL, text(name), quiet))
        power = system(context, context.POWER_SERVICE, PowerManager)
        self._wake_lock = power.newWakeLock(PowerManager.PARTIAL_WAKE_LOCK, "vestige:work")
        self._wake_lock.setReferenceCounted(False)
        self._line, self._types = "", 0
        self.refusal: str | None = None  # Android's reason, while it denies the foreground

    def show(self, line: str, *, awake: bool = False, recording: bool = False) -> None:
        """Set the notification's text, and hold or release the wake lock and the microphone.

        The line can be read on a locked phone, so it must hold nothing of an entry.
        """
        if awake:
            self._wake_lock.acquire(AWAKE_MILLISECONDS)
        elif self._wake_lock.isHeld():
            self._wake_lock.release()
        types = ServiceInfo.FOREGROUND_SERVICE_TYPE_SPECIAL_USE
        types |= ServiceInfo.FOREGROUND_SERVICE_TYPE_MICROPHONE if recording else 0
        self.refusal = self._claim(line, types) if types != self._types else None
        if self._types and line != self._line:
            self._manager.notify(service_id(), self._notification(line))
            self._line = line

    def _claim(self, line: str, types: int) -> str | None:
        """Enter the foreground with these types, or log and return Android's reason not to.

        It may refuse while the app is out of sight. Work goes on, and the next `show` asks again.
        """
        try:
            self._service.startForeground(service_id(), self._notification(line), types)
        except JavaException as error:
            refusal = str(error).partition("\n")[0]
            if not self.refusal:
                log.warning("startForeground failed: %s", refusal)
            return refusal
        self._line, self._types = line, types
        return None

    def _notification(self, line: str) -> "Notification":
        """Build a notification with this text, which opens the app when tapped."""
        context, package = self._service, self._service.getPackageName()
        to_app = not_null(context.getPackageManager().getLaunchIntentForPackage(package))
        tap = PendingIntent.getActivity(context, 0, to_app, PendingIntent.FLAG_IMMUTABLE)
        icon = context.getResources().getIdentifier("footprint", "drawable", package)
        builder = Builder(context, CHANNEL).setSmallIcon(icon).setContentTitle(text(line))
        return builder.setContentIntent(not_null(tap)).build()


@contextmanager
def in_foreground() -> Iterator[Presence]:
    """Put the service in the foreground, awake, and yield its notification and wake lock.

    Leaving stops the service. A process that only exited would be started again.
    """
    try:
        presence = Presence()
        presence.show(say("phone.notification.working"), awake=True)
        yield presence
    except Exception:
        sys.excepthook(*sys.exc_info())  # now, since stopping the service kills the process
        raise
    finally:
        service().stopSelf()
