"""The profiles that an engine can read with, and which of them this device has chosen.

The choice is a file of its own beside the store. So no export carries it and no erasing takes it,
and it is cheap enough to read each time, which is how another process's change is followed.
"""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from vestige.core.errors import ModelTrouble, Refused, StoreTrouble
from vestige.core.profiles import ProfileChoice, ProfileStatus, ShippedProfile
from vestige.models.files import catalogue
from vestige.models.files.cache import ModelCache
from vestige.models.files.catalogue import Model
from vestige.models.generative.trials import TrialFile
from vestige.models.profile import ModelFiles, Profile
from vestige.models.runtime import memory

FILE_NAME = "profile.json"
GGUF = ".gguf"


class Profiles:
    """Creates profiles on demand, and remembers which one this device uses."""

    def __init__(self, home: Path, shelf: ModelCache, compact: Profile) -> None:
        self.compact = compact
        self._file, self._shelf = home / FILE_NAME, shelf
        self._made = {ProfileChoice(): compact}

    def chosen(self) -> ProfileChoice:
        """Return the saved choice of profile, or the compact one if none can be read."""
        try:
            return msgspec.json.decode(self._file.read_bytes(), type=ProfileChoice)
        except (OSError, UnicodeDecodeError, msgspec.DecodeError):
            return ProfileChoice()

    def choose(self, choice: ProfileChoice) -> None:
        """Save the choice of profile, atomically."""
        draft = self._file.with_suffix(f".{os.getpid()}")
        try:
            draft.touch(mode=0o600)
            with draft.open("wb") as stream:
                stream.write(msgspec.json.encode(choice))
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(self._file)
        except OSError as error:
            draft.unlink(missing_ok=True)
            raise StoreTrouble(
                "errors.store.other", folder=draft.parent, reason=error.strerror
            ) from error

    def named(self, name: str | None, projector: str | None = None) -> ProfileChoice:
        """Parse a profile's name or a GGUF file's path into a choice. None means the chosen one.

        Anything else is Refused, as is a projector with a shipped profile.
        """
        chosen = self.chosen()
        if name is None:
            return chosen
        if shipped := ProfileChoice(name.strip().lower()).shipped:
            if projector:
                raise Refused("models.needless_projector", name=shipped)
            return ProfileChoice(shipped)
        if not name.lower().endswith(GGUF) and not os.path.isfile(name):  # noqa: PTH113 (never raises)
            raise Refused("models.unknown", name=name)
        return ProfileChoice(_absolute(name), _absolute(projector) if projector else None)

    def of(self, choice: ProfileChoice) -> Profile:
        """Return the profile for a choice. Nothing is loaded until it is used."""
        if choice not in self._made:
            from vestige.models.generative.profile import GenerativeProfile

            locate = partial(self.locate, choice)
            self._made[choice] = GenerativeProfile(locate, self.compact, self._cache(choice))
        return self._made[choice]

    def locate(self, choice: ProfileChoice) -> ModelFiles:
        """Find and check a generative profile's files. This blocks."""
        if choice.shipped:
            weights, projector = map(self._shelf.path, catalogue.GEMMA)
            return ModelFiles(catalogue.GEMMA[0].name, weights, projector)
        from vestige.models.files.gguf_header import check_chat_model, check_projector

        check_chat_model(weights := Path(choice.name))
        if not choice.projector:
            return ModelFiles(weights.stem, weights)
        check_projector(projector := Path(choice.projector))
        return ModelFiles(weights.stem, weights, projector)

    def trial_file(self, choice: ProfileChoice) -> TrialFile:
        """Return the file for a generative profile's trial. A changed model has another."""
        weights_id = repr(catalogue.GEMMA[0].files) if choice.shipped else choice.name
        if not choice.shipped:
            with suppress(OSError):  # a file that has gone has no trial
                file = Path(choice.name).stat()
                weights_id += f" {file.st_size} {file.st_mtime_ns}"
        return TrialFile(self._cache(choice), weights_id)

    def trusts(self, choice: ProfileChoice) -> bool:
        """Whether a profile may judge grave care and write lines.

        The compact one is always trusted, and any other only once it has passed its trial.
        """
        if choice.shipped is ShippedProfile.COMPACT:
            return True
        trial = self.trial_file(choice).load()
        return bool(trial and trial.passed)

    def statuses(self, choices: Iterable[ProfileChoice]) -> list[ProfileStatus]:
        """Report each profile's models, and any trouble with its file or memory. This blocks."""
        status_of, found = cache(self._shelf.status), []
        for choice in choices:
            status = ProfileStatus(
                choice, _title(choice), tuple(map(status_of, required_models(choice)))
            )
            try:
                found.append(replace(status, shortage=self.shortage(choice)))
            except ModelTrouble as trouble:
                found.append(replace(status, trouble=str(trouble)))
        return found

    def shortage(self, choice: ProfileChoice) -> str | None:
        """Return a line saying that the profile needs more memory, or None. This blocks.

        A user's own file that is missing or unusable raises ModelTrouble.
        """
        if choice.shipped is ShippedProfile.COMPACT:
            return None
        if choice.shipped:
            size = sum(model.download_bytes for model in catalogue.GEMMA)
        else:
            files = self.locate(choice)
            size = sum(path.stat().st_size for path in (files.weights, files.projector) if path)
        return memory.shortage(_title(choice), size)

    def remove(self, choice: ProfileChoice) -> None:
        """Delete a profile's downloads and caches, but never a user's own file. This blocks.

        If it is the chosen profile, the choice goes back to the compact one.
        """
        if self.chosen().name == choice.name:
            self.choose(ProfileChoice())
        self._shelf.remove(
            model for model in required_models(choice) if model.profile == choice.name
        )
        with suppress(OSError):  # there may be none
            shutil.rmtree(self._cache(choice))

    def close(self) -> None:
        """Close every profile that was created."""
        for profile in reversed(self._made.values()):
            profile.close()

    def _cache(self, choice: ProfileChoice) -> Path:
        """Return the folder for a profile's saved prompt prefixes and trial."""
        return self._shelf.folder / "prefixes" / _title(choice)


def required_models(
    choice: ProfileChoice, *, speech: bool = True, search: bool = True
) -> tuple[Model, ...]:
    """Return the downloadable models that a profile needs, whether or not they are here yet.

    Every profile needs the compact lenses. `search` adds the search encoder, which the compact
    profile always has, and `speech` adds Whisper unless the profile takes audio itself.
    """
    hears = choice.shipped is ShippedProfile.GEMMA or choice.projector
    return (
        *(catalogue.GEMMA if choice.shipped is ShippedProfile.GEMMA else ()),
        *(
            catalogue.TEXT
            if choice.shipped is ShippedProfile.COMPACT or search
            else catalogue.LENSES
        ),
        *(catalogue.SPEECH if speech and not hears else ()),
    )


def _title(choice: ProfileChoice) -> str:
    """Return a profile's name for display: for a user's file, its name without the folder."""
    return Path(choice.name).name


def _absolute(path: str) -> str:
    """Make a path absolute, refusing one with unprintable characters."""
    whole = os.path.abspath(os.path.expanduser(path))  # noqa: PTH100, PTH111 (these never raise)
    if not whole.isprintable():
        raise Refused("models.file.bad_name", path=whole)
    return whole
