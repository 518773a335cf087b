"""Words added to an entry, such as the answer to its follow-up."""

from collections.abc import Iterator

from msgspec.structs import replace

from vestige.core.entries import Entry, ItemEdit
from vestige.core.items.edits import replace_item
from vestige.core.items.values import parse_item
from vestige.core.parsing.days import named_day
from vestige.core.parsing.numerals import with_digits
from vestige.core.reading.readings import Item, ItemKind, ItemSpan, Label, Verdict
from vestige.core.voice.follow_ups import Gap, gap_asked_by
from vestige.core.words import words
from vestige.wording import lookup

LONGEST = 60  # characters of an answer that can be a value and nothing else


def with_answer(entry: Entry, answer: str) -> Entry:
    """Return an entry with words added to its text on a new line, and its follow-up cleared.

    A short answer such as "about three" also fills in the one item that lacks such a value, or else
    the one asked about. That is recorded as the user's edit, and the answer yields no second item
    of its kind.
    """
    fits = list(_completed(entry, answer)) if len(answer) <= LONGEST else []
    if len(fits) > 1 and (gap := gap_asked_by(entry.follow_up or "")):
        fits = [fit for fit in fits if _is_asked_about(fit[0], gap, entry)]
    stop = "." if entry.text[-1].isalnum() else ""  # or a quote would run on into the answer
    text = f"{entry.text}{stop}\n{answer}"
    if len(fits) == 1:
        entry = replace_item(entry, *fits[0])
        # The lenses can take "about 8 o'clock" for a second crash, or "Thursday" for a promise.
        no_second = ItemEdit(fits[0][0].kind, (len(text) - len(answer), len(text)))
        entry = replace(entry, item_edits=(*entry.item_edits, no_second))
    return replace(entry, text=text, follow_up=None)


def _completed(entry: Entry, answer: str) -> Iterator[tuple[Item, Item]]:
    """Yield each item that the answer could complete, before and after."""
    said = with_digits(answer).strip(" .!")
    day = named_day(said, entry.moment.date, 1)
    rest = words(f"{said[: day.start]} {said[day.end :]}" if day else said)
    rest = [word for word in rest if word not in lookup("items.answers.filler")]
    bare = all(word[0].isdigit() or word in lookup("items.answers.values") for word in rest)
    gap = gap_asked_by(entry.follow_up or "")
    just_a_day = day and gap is Gap.DUE_DAY and _only_hedges_a_day(said[: day.start], rest)
    for item in entry.reading.counted_items:
        if item.kind is ItemKind.COMMITMENT:
            if (bare or just_a_day) and not item.due and (due := _read(item, said, entry).due):
                yield item, replace(item, due=due)
            elif gap is Gap.PERSON and not (bare or day or item.to) and _is_a_person(rest):
                yield item, replace(item, to=rest[0])
        elif not bare:
            continue
        elif item.kind is ItemKind.SLEEP:
            if item.hours is None and (hours := _read(item, f"slept {said}", entry).hours):
                yield item, replace(item, hours=hours, quality=None)
        elif item.time is None and item.kind in (ItemKind.EPISODE, ItemKind.DOSE):
            timed = _read(item, f"{item.date:%d %b} at {said}", entry)
            if timed.time:
                yield item, replace(item, time=timed.time)


def _is_asked_about(item: Item, gap: Gap, entry: Entry) -> bool:
    """Whether the follow-up could be about an item: a quoted commitment, or one of the gap's kind.

    Of episodes, only a crash can be.
    """
    if item.kind is ItemKind.COMMITMENT is gap.kind:
        return entry.is_quoted(item.quote or entry.text)
    return item.kind is gap.kind and item.label in (None, Label.CRASHED)


def _read(item: Item, said: str, entry: Entry) -> Item:
    """Parse the words of an answer as an item of the same kind, set by the user."""
    told = ItemSpan(item.kind, said, 0, item.label, item.taken, name=item.name)
    return parse_item(told, Verdict.USER, said, entry.moment)


def _only_hedges_a_day(before: str, rest: list[str]) -> bool:
    """Return whether the words around a day leave it the day meant, as "after Friday" doesn't."""
    allowed = (*lookup("items.answers.values"), *lookup("items.answers.beside_a_day"))
    harmless = all(word[0].isdigit() or word in allowed for word in rest)
    return harmless and "after" not in words(before)[-1:]


def _is_a_person(rest: list[str]) -> bool:
    """Return whether the words are a single one that could name a person."""
    return len(rest) == 1 and rest[0] not in lookup("items.nobody")
