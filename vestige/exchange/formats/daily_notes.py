"""Daily notes in Markdown, Org or plain text, as Obsidian, Logseq and their kind keep them."""

import datetime as dt
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from vestige.core.imports import ImportedEntry, ImportNote, KnownBy, Skipped, source_of
from vestige.core.moments import parse_moment
from vestige.exchange.bundle import BundleFile, Unreadable
from vestige.exchange.dates import find_stamp
from vestige.exchange.notes import markup
from vestige.exchange.notes.notebook import Notebook, NoteFile, NoteKind, note_source
from vestige.exchange.notes.templates import Template, lost_templates, without_templates
from vestige.exchange.notes.times import split_by_time
from vestige.exchange.records import Importer, ImportItem, NothingWritten, read_or_skip
from vestige.exchange.unsupported import identify
from vestige.wording import say


def recognises(file: BundleFile) -> bool:
    """Whether the file is Markdown or Org, or a text file with a date in its name or folders."""
    if file.suffix == ".txt":
        dated = find_stamp(file.path.stem) or NoteFile(file, None, file.name).laid_out
        return bool(dated) and not identify(file)
    return file.suffix in (".md", ".markdown", ".org")


def read(file: BundleFile, importer: Importer) -> Iterator[ImportItem]:
    """Yield the entries of every unclaimed note in the import, not just `file`, and claim them all.

    Templates, copies and notes that aren't diary are yielded as skipped.
    """
    unclaimed = file.bundle.unclaimed
    notebook = Notebook([each for each in unclaimed.values() if recognises(each)], importer)
    diary, templates = list[NoteFile](), list[Template]()
    for note in notebook.notes:
        del unclaimed[note.file.name]
        try:
            kind = notebook.kind(note)
            if kind is NoteKind.TEMPLATE:
                templates.append(Template(note.file.text()))
        except Unreadable as error:
            yield Skipped(note.file.name, str(error))
            continue
        if kind is NoteKind.DIARY:
            diary.append(note)
            continue
        yield Skipped(note.file.name, say(f"imports.why.note.{kind}"))
        if kind is NoteKind.OTHER and not importer.all_notes:
            yield ImportNote.OTHER_NOTES
    templates += lost_templates((note.text, markup.has_empty_item(note.parts[1])) for note in diary)
    reader = _NoteReader(notebook, importer, templates)
    for note in diary:
        yield from read_or_skip(note.file.name, reader.read, note)


class _NoteReader:
    """Turns one notebook's diary notes into entries."""

    def __init__(self, notebook: Notebook, importer: Importer, others: Sequence[Template]) -> None:
        self._notebook, self._importer, self._others = notebook, importer, others
        texts = {text for note in notebook.notes if note.vault for text in note.vault.templates}
        self._named = {text: Template(text) for text in texts}
        self._sources: dict[tuple[str, str], str] = {}

    def read(self, note: NoteFile) -> Iterator[ImportItem]:
        """Yield an entry for a note's untimed text, if any, and one for each time that it gives.

        Its template's lines are taken out first. A note with no date, or nothing left, is refused.
        """
        moment = self._notebook.moment(note)
        named = [self._named[text] for text in (note.vault.templates if note.vault else ())]
        text = without_templates(note.text, named, self._others)
        rest, passages = split_by_time(text, moment.date)
        passages = [passage for passage in passages if passage.text]
        if markup.is_unwritten(rest) and not passages:
            why = "only_template" if text != note.text else "only_headings" if text else "blank"
            raise NothingWritten(f"imports.why.{why}")
        yield from [ImportNote.MEDIA] * markup.count_embeds(note.parts[1])
        yield from [ImportNote.TEMPLATE] * (text != note.text)
        whole, seen = note_source(note.file), Counter[dt.time]()
        if not markup.is_unwritten(rest):
            yield self._once(self._importer.record(whole, rest, moment))
        for passage in passages:
            seen[passage.time] += 1
            source = source_of(whole, f"{passage.time}", seen[passage.time])
            at = parse_moment(f"{moment.date}T{passage.time}", self._importer.zone)
            record = self._importer.record(source, passage.text, at)
            yield self._once(replace(record, stamp=passage.stamp, whole=whole))

    def _once(self, record: ImportedEntry) -> ImportedEntry:
        """Return a record marked as known by its path, and remember its source by time and text.

        It keeps its own source, unless an earlier record had the same time and text. Then it takes
        that one's, so that the import counts it as a duplicate. Nothing is dropped here.
        """
        identity = record.entry.moment.isoformat(), record.entry.text
        source = self._sources.setdefault(identity, record.name)
        return replace(record, source=source, known_by=KnownBy.PATH)
