"""The ways into Java that the other modules share."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from jnius import autoclass

if TYPE_CHECKING:
    from android.app import Service
    from android.content import Context
    from android.content.pm import PackageManager
    from java.lang import CharSequence
else:
    PackageManager = autoclass("android.content.pm.PackageManager")

T = TypeVar("T")

MICROPHONE = "android.permission.RECORD_AUDIO"
NULL: Any = None  # the stubs allow no argument to be null

# A thread that Python starts can't find the app's own classes, so this is done on import.
_PythonService = autoclass("org.kivy.android.PythonService")


def service() -> "Service":
    """Return the Android service that this process runs."""
    return cast("Service", _PythonService.mService)


def service_id() -> int:
    """Return the id of the Android service that this process runs."""
    return int(_PythonService.mService.getServiceId())


def system(context: "Context", name: str, kind: type[T]) -> T:
    """Return one of Android's system services, typed as `kind`."""
    return cast(T, context.getSystemService(name))


def not_null(value: T | None) -> T:
    """Tell mypy that a value isn't null, where our arguments rule that out."""
    return cast(T, value)


def text(line: str) -> "CharSequence":
    """Tell mypy that a string is a Java CharSequence."""
    return cast("CharSequence", line)


def array(values: bytearray | list[str]) -> Any:
    """Tell mypy that a value can be passed as a Java array.

    pyjnius makes the Java array, and fills a bytearray in place. Bytes would stay zero.
    """
    return values


def may_record(context: "Context") -> bool:
    """Return whether the user has allowed the microphone."""
    return context.checkSelfPermission(MICROPHONE) == PackageManager.PERMISSION_GRANTED


def home(context: "Context") -> Path:
    """Return the data folder. It is beside `app`, which each update wipes."""
    return Path(context.getFilesDir().getPath(), "vestige")
