"""What the engine is told about the machine that it runs on."""

import datetime as dt
import os
import warnings
from collections.abc import Callable
from pathlib import Path

import platformdirs
import tzlocal
from msgspec import Struct

from vestige.device.audio_files import Decoder
from vestige.device.files import Files
from vestige.device.microphone import Microphone, SystemMicrophone


class Host(Struct, frozen=True):
    """The machine's folders, microphone, clock and abilities."""

    home: Path
    models: Path
    microphone: Microphone
    now: Callable[[], dt.datetime]  # in the local zone
    online: bool = True  # whether it may download models
    files: Files = Files()
    decoder: Decoder | None = None  # of audio files, on a machine that has no FFmpeg
    is_phone: bool = False

    @property
    def zone(self) -> dt.tzinfo:
        """The local time zone at this moment."""
        return self.now().tzinfo or dt.UTC


def this_computer() -> Host:
    """Return the Host of this desktop, with VESTIGE_HOME and VESTIGE_MODELS applied."""
    return Host(
        home=_folder("VESTIGE_HOME", platformdirs.user_data_path("vestige")),
        models=_folder("VESTIGE_MODELS", platformdirs.user_cache_path("vestige") / "models"),
        microphone=SystemMicrophone(),
        now=local_now,
    )


def local_now() -> dt.datetime:
    """Return the local time. The zone is looked up afresh, since an engine may outlive a flight."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return dt.datetime.now(tzlocal.reload_localzone())
    except (KeyError, ValueError):  # TZ holds a rule, such as "UTC+3", and not a name
        return dt.datetime.now().astimezone()


def _folder(variable: str, default: Path) -> Path:
    """Return the absolute path in an environment variable, or else the default."""
    return Path(os.environ.get(variable) or default).expanduser().absolute()
