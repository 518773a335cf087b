"""Keeps the user's word on an entry's items, through changes to its text, time and label."""

import re
from difflib import SequenceMatcher

from msgspec.structs import replace

from vestige.core.entries import Entry, ItemEdit
from vestige.core.items.values import parse_item
from vestige.core.reading.readings import Field, Item, ItemKind, ItemSpan, Label, Span, Verdict
from vestige.core.words import words

_FROM_WORDS = ("date", "time", "hours", "mg", "due")
_NAMES = ("name", "topic", "to")


def replace_item(entry: Entry, old: Item | None, new: Item | None) -> Entry:
    """Return the entry with an edit that adds an item (`old` is None), corrects it or removes it.

    Only `item_edits` changes, and not yet the reading. An earlier edit of the item is overwritten.
    """
    [kind] = {item.kind for item in (old, new) if item}
    edits = [*entry.item_edits]
    if kind is ItemKind.COMMITMENT and not _has_commitment_edits(entry):
        edits += _own_commitment_as_edits(entry)
    own = new and replace(new, verdict=Verdict.USER, quote=None, span=None)
    if old is None:
        return replace(entry, item_edits=(*edits, ItemEdit(kind, new.span if new else None, own)))
    if earlier := next((edit for edit in edits if _made(edit, old)), None):
        edits[edits.index(earlier)] = replace(earlier, item=own)
    else:
        edits.append(ItemEdit(kind, old.span, own, None if old.span else old.label))
    return replace(entry, item_edits=tuple(edits))


def relabel_own_episodes(entry: Entry, label: Label | None) -> Entry:
    """Give a newly chosen label to the user's own episodes that had the entry's old one.

    None or Brain Dump removes all the user's episodes. If a counted episode has the label already,
    nothing changes.
    """
    if any(item.label is label for item in entry.reading.counted_items if item.label):
        return entry
    denies, edits = label in (None, Label.BRAIN_DUMP), []
    for edit in entry.item_edits:
        if (
            edit.item
            and edit.item.label
            and (denies or edit.item.label is entry.reading.label.value)
        ):
            edit = replace(edit, item=None if denies else replace(edit.item, label=label))
        edits.append(edit)
    return replace(entry, item_edits=tuple(edits))


def carry_edits(old: Entry, new: Entry) -> Entry:
    """Return `new`, whose text or time has changed, with the user's item edits moved to match.

    A value that the user gave stays, and one that came from the words is read again. A name, a
    commitment or a removal goes if its words were edited away.
    """
    if not old.item_edits or (old.text, old.moment) == (new.text, new.moment):
        return new
    moved, edits = TextChange(old.text, new.text), []
    for edit in new.item_edits:
        span = edit.span and moved.span(edit.span)
        if edit.span and not span and (not edit.item or edit.kind is ItemKind.COMMITMENT):
            continue  # its words were edited away
        item = edit.item
        if item:
            before, after = _read(item, edit.span, old), _read(item, span, new)
            names = _FROM_WORDS if span else ("date",)
            values = {n: getattr(after, n) for n in names if getattr(item, n) == getattr(before, n)}
            gone = {n: None for n in _NAMES if moved.removed(getattr(item, n) or "")}
            item = replace(item, **values, **gone)
        edits.append(replace(edit, span=span, item=item))
    carried = replace(new, item_edits=tuple(edits))
    if _has_commitment_edits(new) and not _has_commitment_edits(carried):
        return replace(carried, reading=replace(carried.reading, commitment=Field()))
    return carried


class TextChange:
    """Where the words of a text went when it was edited."""

    def __init__(self, old: str, new: str) -> None:
        self._texts = old, new
        self._old, self._new = (list(re.finditer(r"\w+|[^\w\s]", text)) for text in (old, new))
        self._gone = set(words(old)) - set(words(new))
        before, after = ([token[0].lower() for token in side] for side in (self._old, self._new))
        self._steps = SequenceMatcher(None, before, after).get_opcodes()

    def span(self, span: Span) -> Span | None:
        """Return where a span's words now are, or None if fewer than half of them are left."""
        inside = [n for n, token in enumerate(self._old) if span[0] <= token.start() < span[1]]
        places, kept = list[int](), 0
        for step, first, last, new_first, new_last in self._steps if inside else ():
            shared = range(max(first, inside[0]), min(last, inside[-1] + 1))
            if step == "equal":
                places += (n - first + new_first for n in shared)
                kept += len(shared)
            elif shared and len(shared) == last - first and new_last - new_first <= len(shared) + 2:
                places += range(new_first, new_last)
        if not kept or 2 * kept < len(inside):
            return None
        return self._new[places[0]].start(), self._new[places[-1]].end()

    def removed(self, phrase: str) -> bool:
        """Whether a phrase has a word that the edit took out of the text."""
        return not self._gone.isdisjoint(words(phrase))

    def requoted(self, line: str) -> str | None:
        """Return a line with its quotes as the new text has them, or None if any has gone."""
        old, new = self._texts
        for quote in re.findall("“([^“”]+)”", line):
            if quote not in new:
                span = self.span((old.find(quote), old.find(quote) + len(quote)))
                if span is None:
                    return None
                line = line.replace(quote, new[slice(*span)])
        return None if self.removed(line) else line


def _read(item: Item, span: Span | None, entry: Entry) -> Item:
    """Parse a span of an entry as an item of the same kind, without the user's own values."""
    start, end = span or (0, 0)
    told = ItemSpan(item.kind, entry.text[start:end], start, item.label, item.taken, name=item.name)
    return parse_item(told, Verdict.USER, entry.text, entry.moment)


def _made(edit: ItemEdit, item: Item) -> bool:
    """Whether an item of a reading came from this edit. The diary may have respelled its topic."""
    bare = replace(item, quote=None, span=None, topic=None)
    return edit.span == item.span and bool(edit.item and replace(edit.item, topic=None) == bare)


def _has_commitment_edits(entry: Entry) -> bool:
    """Return whether the user has edited any of an entry's commitments."""
    return any(edit.kind is ItemKind.COMMITMENT for edit in entry.item_edits)


def _own_commitment_as_edits(entry: Entry) -> list[ItemEdit]:
    """If the user set the entry's commitment field, return edits that pin its counted commitments.

    The first removes all that the lenses find, and the rest add each back. Otherwise there are
    none.
    """
    if entry.reading.commitment.verdict is not Verdict.USER:
        return []
    promised = (item for item in entry.reading.counted_items if item.kind is ItemKind.COMMITMENT)
    return [
        ItemEdit(ItemKind.COMMITMENT, (0, len(entry.text))),
        *(ItemEdit(i.kind, i.span, replace(i, quote=None, span=None)) for i in promised),
    ]
