"""Going through all of a bundle before anything is stored, so that a refusal changes nothing."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from vestige.core.errors import Refused
from vestige.core.imports import ImportNote, Skipped, SkippedList
from vestige.exchange.bundle import Bundle, Unreadable
from vestige.exchange.formats import FORMATS
from vestige.exchange.records import Importer, ImportItem
from vestige.exchange.unsupported import diagnose, identify
from vestige.wording import say

# A file so named that no format reads is reported by its name. Any other is only counted.
_PROMISING = {".json", ".jsonl", ".csv", ".txt", ".zip", ".tgz", ".daylio", ".diary", ".enex"}
_PROMISING |= {".m4a", ".wav", ".ogg", ".mp3", ".opus", ".flac", ".doentry"}


class BundleContents(Struct, frozen=True):
    """All that was read from a bundle: the formats met, what they gave, and what was skipped."""

    formats: tuple[str, ...]
    found: list[ImportItem]
    skipped: SkippedList


def survey(
    bundle: Bundle, importer: Importer, check_cancelled: Callable[[], None]
) -> BundleContents:
    """Read each file of an import with the first format that recognises it, or refuse if none can.

    Of the files left over, one that looks importable is listed as skipped, and the rest counted.
    """
    formats: dict[str, None] = {}
    found: list[ImportItem] = []
    skipped = SkippedList()
    failed: list[Skipped] = []
    for key, format_ in FORMATS.items():
        for name, file in list(bundle.unclaimed.items()):
            check_cancelled()
            try:
                if name not in bundle.unclaimed or not format_.recognises(file):
                    continue
                usable, unusable = _split_off_skipped(format_.read(file, importer), check_cancelled)
                found += usable
                skipped.extend(unusable)
                formats[say(f"imports.formats.{key}")] = None
            except Unreadable as error:
                failed.append(Skipped(name, str(error)))
            bundle.unclaimed.pop(name, None)
    for name, file in bundle.unclaimed.items():
        promising = file.suffix in _PROMISING and bundle.vault_of(name) is None
        if bundle.lone or promising or (not formats and identify(file)):
            failed.append(Skipped(name, diagnose(file)))
        else:
            found.append(ImportNote.OTHER_FILES)
    if formats:
        skipped.extend(SkippedList(failed))
        return BundleContents(tuple(formats), found, skipped)
    if failed:
        first = min(failed, key=lambda each: say("imports.known") in each.why)  # the most telling
        path = bundle.path if bundle.lone else bundle.path / first.where
        raise Refused("imports.refused", path=path, why=first.why)
    raise Refused("imports.unknown", path=bundle.path, known=say("imports.known"))


def _split_off_skipped(
    read: Iterable[ImportItem], check_cancelled: Callable[[], None]
) -> tuple[list[ImportItem], SkippedList]:
    """Separate what a format yields into the usable and the skipped."""
    usable, skipped = list[ImportItem](), SkippedList()
    for each in read:
        check_cancelled()
        if isinstance(each, Skipped):
            skipped.add(each)
        else:
            usable.append(each)
    return usable, skipped
