"""The ways into Java that the other modules share."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from jnius import autoclass

if TYPE_CHECKING:
    from android.app import Service
    from android.content import Context
    from java.lang import CharSequence

T = TypeVar("T")

NULL: Any = None  # the stubs allow no argument to be null

# A thread that Python starts can't find the app's own classes, so this is done on import.
_PythonService = autoclass("org.kivy.android.PythonService")


def service() -> "Service":
    """The one that this process runs."""
    return cast("Service", _PythonService.mService)


def number() -> int:
    """Which of the app's services that is."""
    return int(_PythonService.mService.getServiceId())


def system(context: "Context", name: str, kind: type[T]) -> T:
    return cast(T, context.getSystemService(name))


def surely(value: T | None) -> T:
    """For a result that the stubs allow to be null, where our arguments rule that out."""
    return cast(T, value)


def text(line: str) -> "CharSequence":
    return cast("CharSequence", line)


def array(values: bytearray | list[str]) -> Any:
    """pyjnius makes the Java array, and fills a bytearray in place. Bytes would stay zero."""
    return values


def home(context: "Context") -> Path:
    """The data folder. It is beside `app`, which each update wipes."""
    return Path(context.getFilesDir().getPath(), "vestige")
