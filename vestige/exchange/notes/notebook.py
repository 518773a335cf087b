"""A folder's notes: which of them are the diary, and the day of each."""

import datetime as dt
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from enum import StrEnum
from functools import cached_property

from msgspec.structs import replace

from vestige.core.errors import Refused
from vestige.core.imports import source_of
from vestige.core.moments import Moment, parse_moment
from vestige.exchange.bundle import BundleFile
from vestige.exchange.dates import Stamp, find_stamp, infer_order, parse_time
from vestige.exchange.notes import markup
from vestige.exchange.notes.front_matter import split_front_matter, value_of
from vestige.exchange.notes.vaults import Vault, read_vault, vault_above
from vestige.exchange.records import Importer

_DATE_KEYS = "date", "datetime", "journaldate", "day"
_CREATED_KEYS = (
    *("created", "datecreated", "createdat", "creationdate", "createddate", "createdon"),
    *("createdtime", "timestamp"),
)
_DIARY = re.compile(r"(?i)\b(daily|dailies|journals?|diary|diaries|tagebuch|diario|dagboek)\b")
_NOT_DIARY = re.compile(r"(?i)(?:^|/)[\W\d_]*(clippings|excalidraw|readwise|assets|attachments)/")
_TEMPLATES = re.compile(r"(?i)(?:^|/)[\W\d_]*templates?/")
_BACKUPS = re.compile(r"(?i)(?:^|/)[\W_]*(?:backups?|bak)\b[^/]*/")
_PERIOD = re.compile(r"\d{4}(?:-?[WQ]\d\d?|-\d\d)?")
_CONFLICT = re.compile(
    r"(?i)[-. _]*(?:sync-conflict-|\([^()]*\bconflict|conflicted copy|_conflict).*"
)
_DUPLICATE = re.compile(r"(?i)(?: -)? (?:\d|\(\d\)|copy(?: \d)?)$")


class NoteKind(StrEnum):
    """What a note is to an import."""

    DIARY = "diary"
    TEMPLATE = "template"
    COPY = "copy"  # a backup, or the loser of a sync conflict
    OTHER = "other"


class NoteFile:
    """One note, with the vault that it is in, if any. `path` is from the top of that."""

    def __init__(self, file: BundleFile, vault: Vault | None, path: str) -> None:
        self.file, self.vault, self.path = file, vault, path
        self.stem, self.folder = file.path.stem, file.name.removesuffix(file.path.name)
        self.named = find_stamp(self.stem)

    @cached_property
    def parts(self) -> tuple[dict[str, str], str]:
        """Its properties and its body. Raises `Unreadable`."""
        return split_front_matter(self.file.text())

    @cached_property
    def text(self) -> str:
        """Its body without markup, and without a heading that only repeats its name or date."""
        text = markup.plain(self.parts[1], org=self.file.suffix == ".org")
        first, _, rest = text.partition("\n")
        if first.startswith("# ") and rest:
            stamp = find_stamp(first[2:])
            if first[2:] == self.stem or (stamp and stamp.alone and not stamp.clock):
                return rest.strip()
        return text

    @cached_property
    def configured_date(self) -> dt.date | None:
        """The day that its path has in a format of the vault's settings."""
        path = unicodedata.normalize("NFC", self.path.removesuffix(self.file.path.suffix))
        days = (daily.date_of(path) for daily in (self.vault.daily if self.vault else ()))
        return next(filter(None, days), None)

    @cached_property
    def laid_out(self) -> Stamp | None:
        """The date that its folders and name make together, as in 2025/03/14 or 2025/03-14."""
        day = re.match(r"(?:(\d\d)[-_.])?(\d\d?)(?:st|nd|rd|th)?(?![-_.]?\d)(.*)", self.stem)
        if self.named or not day:
            return None
        *_, second, first = "", "", *self.file.full_path.parts[:-1]
        if day[1]:  # the name has the month, which a month's folder must agree with
            year = next((f[:4] for f in (first, second) if re.match(r"\d{4}(?!\d)", f)), "")
            numbers = {day[1], day[2]} - {*re.findall(r"(?<!\d)\d\d(?!\d)", first)[:1]}
            if len(numbers) == 1 and day[1] in numbers and day[1] != day[2]:
                return find_stamp(f"{year}-{day[2]}-{day[1]}")
            return find_stamp(f"{year}-{day[1]}-{day[2]}")
        stamp = find_stamp(f"{_year_and_month(second, first)} {day[2]}{day[3]}")
        titled = re.match(r" ?[-–_] ?[^\W\d]", day[3]) or day[2].startswith("0")  # not "10 things"
        return stamp if stamp and stamp.shape[0] == "Y" and (stamp.alone or titled) else None

    def stamps(self, keys: Sequence[str]) -> list[Stamp]:
        """Return the dates that these properties give. A time of 00:00 is taken for none."""
        values = (value_of(self.parts[0][key]) for key in keys if key in self.parts[0])
        stamps = filter(None, map(find_stamp, values))
        return [replace(s, clock="") if s.clock.startswith("00:00") else s for s in stamps]


class Notebook:
    """All the notes of an import, which say more together than each does alone."""

    def __init__(self, files: Sequence[BundleFile], importer: Importer) -> None:
        self._importer, self._bundle = importer, files[0].bundle
        self.notes = list(self._with_vaults(files))
        self._names = {note.file.name: note for note in self.notes}
        self._outside_backups = {n.file.path.name for n in self.notes if not _in_backups(n)}
        self._named_in = defaultdict[str, list[Stamp]](list)
        for note in self.notes:
            self._named_in[note.folder] += filter(None, [note.named])
        self._of_days = {note.folder for note in self.notes if _is_named_for_a_day(note)}
        self._order = infer_order((note.named for note in self.notes), importer.date_order)

    def kind(self, note: NoteFile) -> NoteKind:
        """Say whether a note is part of the diary, or what else it is. Raises `Unreadable`."""
        vault = note.vault or Vault()
        named = any(note.path in (each.template, f"{each.template}.md") for each in vault.daily)
        if named or _TEMPLATES.search(note.path) or _is_in(note, vault.template_folders):
            return NoteKind.TEMPLATE
        if self._is_copy(note):
            return NoteKind.COPY
        properties = note.parts[0]
        if {"excalidrawplugin", "kanbanplugin"} & properties.keys():
            return NoteKind.OTHER
        return (
            NoteKind.DIARY if self._importer.all_notes or self._is_diary(note) else NoteKind.OTHER
        )

    def moment(self, note: NoteFile) -> Moment:
        """Work out when a note was written, or refuse it.

        The day is its name's, else its `date`, else its folders', else its `created`. The time is
        its `time` property, or else the first that any of them gives on that day.
        """
        dated, created = note.stamps(_DATE_KEYS), note.stamps(_CREATED_KEYS)
        stamps = [note.named, *dated, note.laid_out, *created]
        stamps += [] if note.named else [self._day_folder(note)]
        moments, refusals = list[Moment](), list[Refused]()
        if day := note.configured_date:
            moments.append(parse_moment(f"{day}", self._importer.zone))
        for stamp in filter(None, stamps):
            try:
                order = stamp.order_shown_by(f"{moments[0].date}") if moments else None
                moments.append(stamp.moment(self._importer.zone, order or self._order))
            except Refused as refusal:
                refusals.append(refusal)
        if not moments:
            raise refusals[0] if refusals else Refused("imports.why.undated")
        day = moments[0].date
        doubted = note.named.readings.values() if note.named and refusals and not dated else ()
        if doubted and day not in doubted:  # its `created` doesn't settle which day its name means
            raise refusals[0]
        with suppress(Refused, KeyError):
            time = parse_time(value_of(note.parts[0]["time"]))
            return parse_moment(f"{day}T{time}", self._importer.zone)
        return next((m for m in moments if m.at and m.date == day), moments[0])

    def _with_vaults(self, files: Sequence[BundleFile]) -> Iterator[NoteFile]:
        """Yield each file as a note of its vault, which may be above what was imported."""
        vaults = {root: read_vault(self._bundle, root) for root in self._bundle.vaults}
        up = None if vaults else vault_above(self._bundle)
        above = read_vault(self._bundle, up) if up else None
        for file in files:
            if (root := self._bundle.vault_of(file.name)) is not None:
                yield NoteFile(file, vaults[root], file.name.removeprefix(root))
            else:
                # The user chose this folder, so only the names' format and the template apply.
                daily = [replace(each, folder="") for each in above.daily] if above else []
                vault = Vault(daily, templates=above.templates) if above else None
                yield NoteFile(file, vault, file.name)

    def _is_copy(self, note: NoteFile) -> bool:
        """Whether a note is a backup, or a sync's second copy of one that is here."""
        if re.match("logseq/(bak|version-files)/", note.path) or "/logseq/bak/" in note.path:
            return True
        if _in_backups(note) and note.file.path.name in self._outside_backups:
            return True
        conflicted, duplicated = (
            self._names.get(f"{note.folder}{mark.sub('', note.stem)}{note.file.path.suffix}", note)
            for mark in (_CONFLICT, _DUPLICATE)
        )
        return conflicted is not note or (duplicated is not note and note.text in duplicated.text)

    def _is_diary(self, note: NoteFile) -> bool:
        """Whether a note is in the vault's daily folder or, if none is set, looks like diary.

        Outside a vault any note does. Weekly or monthly notes don't count, nor do clippings and
        attachments, unless they are named for a day.
        """
        vault, properties = note.vault or Vault(), note.parts[0]
        if _PERIOD.fullmatch(note.stem) and not (note.named or note.configured_date):
            return False
        folders = [daily.folder for daily in vault.daily if daily.folder]
        if folders and not _is_in(note, folders):
            also_at_top = len(folders) < len(vault.daily) and "/" not in note.path
            return also_at_top and bool(note.configured_date)
        if _is_named_for_a_day(note):
            return True
        clipped = any("://" in properties.get(key, "") for key in ("source", "url"))
        periodic = _is_in(note, set(vault.other_folders).difference(folders))
        if clipped or periodic or _NOT_DIARY.search(note.path):
            return False
        if folders or self._bundle.vault_of(note.file.name) is None:
            return True
        said = " ".join(value_of(properties.get(key, "")) for key in ("tags", "type"))
        if _DIARY.search(f"{note.path.removesuffix(note.file.path.name)} {said}"):
            return True
        among_days = note.folder in self._of_days
        opens_with_date = note.named is not None and not note.named.before
        return opens_with_date or (among_days and bool(note.stamps(_DATE_KEYS)))

    def _day_folder(self, note: NoteFile) -> Stamp | None:
        """Return the date of a folder that is one day's, as in 2025/03/14/ or 2025-03-14/."""
        *_, year, month, day = "", "", "", *note.file.path.parts[:-1]
        stamp = find_stamp(day) or find_stamp(f"{_year_and_month(year, month)} {day}")
        if not stamp or not stamp.alone or note.folder in self._bundle.vaults:
            return None
        others = (each.readings != stamp.readings for each in self._named_in[note.folder])
        return None if any(others) else stamp


def note_source(file: BundleFile) -> str:
    """Return the source of a note: its path within what was imported."""
    return source_of("daily-note", unicodedata.normalize("NFC", file.name))


def _year_and_month(outer: str, inner: str) -> str:
    """Return "2025 03" for folders such as 2025/03, 2025/03-March, 2025/March and 2025-03."""
    month = r"(\d\d?(?!\d)|[^\W\d_]+)(?:[-_. ]*[^\W\d_]+)?"
    if both := re.fullmatch(rf"(\d{{4}})[-_. ]{month}", inner):
        return f"{both[1]} {both[2]}"
    alone = re.fullmatch(month, inner)
    return f"{outer} {alone[1]}" if alone and re.fullmatch(r"\d{4}", outer) else ""


def _is_named_for_a_day(note: NoteFile) -> bool:
    """Return whether a note's name or path is just a date, as a daily note's is."""
    stamp = note.named or note.laid_out
    return bool(note.configured_date or (stamp and stamp.alone))


def _is_in(note: NoteFile, folders: Iterable[str]) -> bool:
    """Return whether a note is under any of these folders, ignoring case."""
    return note.path.casefold().startswith(tuple(f"{folder.casefold()}/" for folder in folders))


def _in_backups(note: NoteFile) -> bool:
    """Return whether a note's path is that of a backup copy."""
    return bool(_BACKUPS.search(note.file.name))
