"""The phone, as the engine is told of it."""

import datetime as dt
import sys
import zoneinfo
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from jnius import autoclass

from vestige.device.android.documents import Documents
from vestige.device.android.java import home, service, service_id
from vestige.device.android.microphone import PhoneMicrophone
from vestige.device.bundled import link_models
from vestige.device.host import Host

if TYPE_CHECKING:
    from android.os import Build
    from java.util import TimeZone

    Version = Build.VERSION
else:
    Build = autoclass("android.os.Build")
    Version = autoclass("android.os.Build$VERSION")
    TimeZone = autoclass("java.util.TimeZone")


def this_phone() -> Host:
    """Return the Host of this phone. It must be called inside a service.

    It also repairs `sys.executable`, links the APK's models, and clears leftover import copies.
    """
    context = service()
    libraries = Path(context.getApplicationInfo().nativeLibraryDir)
    sys.executable = str(libraries / "libpythonbin.so")  # the link to it dangles after an update
    return Host(
        home=home(context),
        models=link_models(libraries, home(context).with_name("models")),
        microphone=PhoneMicrophone(),
        now=local_now,
        online=False,
        files=Documents(Path(context.getCacheDir().getPath(), f"picked-{service_id()}")),
        decoder=_decode,
        is_phone=True,
    )


def describe_phone() -> tuple[str, str]:
    """Return the installed app's version, and the phone's model and system."""
    app = service().getPackageManager().getPackageInfo(service().getPackageName(), 0)
    return str(app.versionName), f"{Build.MODEL}, Android {Version.RELEASE}"


def _decode(path: Path) -> Iterator[bytes]:
    """Decode an audio file to blocks of samples, with Android's codecs."""
    from vestige.device.android import decoding  # it brings numpy, which a start can do without

    return decoding.decode(path)


def local_now() -> dt.datetime:
    """Return the local time. The zone is asked for afresh, since Android may change it."""
    zone, now = TimeZone.getDefault(), dt.datetime.now(dt.UTC)
    try:
        return now.astimezone(zoneinfo.ZoneInfo(zone.getID()))
    except (KeyError, ValueError):  # a bare offset, or a zone newer than our data
        offset = zone.getOffset(int(now.timestamp() * 1000))
        return now.astimezone(dt.timezone(dt.timedelta(milliseconds=offset)))
