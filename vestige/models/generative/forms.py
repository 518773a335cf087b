"""The forms that the model fills in: a reading, a transcript, a line.

Quotes and tags are chosen among the entry's own words, so they can't be invented.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import TypeVar

from msgspec.structs import replace

from vestige.core.items.voting import overlap
from vestige.core.reading.readings import (
    Care,
    Commitment,
    Flag,
    FlagKind,
    ItemKind,
    ItemSpan,
    KnownPattern,
    Label,
    Lens,
    LensReading,
    SleepQuality,
)
from vestige.models.compact.answers import first_commitment
from vestige.models.compact.passage import Passage, Span, clauses, ends_sentence, is_word, whole
from vestige.models.compact.spans import name
from vestige.models.generative.blanks import Form, OneOf, Prose
from vestige.models.profile import Heard
from vestige.wording import say

T = TypeVar("T")

MOST_TAGS, MOST_STATE_TAGS, MOST_FLAGS, MOST_ITEMS = 6, 3, 2, 8
LONGEST_TONE = 20  # characters, as are the next two
_LONGEST_TRANSCRIPT = 1200  # twice what a quick speaker says in a take
_LONGEST_QUESTION = 300

_NONE = "none"
_THEN_ASKS = "\nquestion:"
_TWO_QUOTES = (FlagKind.CONTRADICTION, FlagKind.TIME_MISMATCH)
_TAKEN = (ItemKind.DOSE, ItemKind.EXERCISE, ItemKind.ALCOHOL, ItemKind.CAFFEINE)

# Each word that may follow "item:", and the item that it stands for, as yet with no quote.
ITEMS: dict[str, ItemSpan] = {
    **{
        label: ItemSpan(ItemKind.EPISODE, "", 0, label)
        for label in Label
        if label is not Label.BRAIN_DUMP
    },
    "sleep": ItemSpan(ItemKind.SLEEP, "", 0),
    **{f"{how} sleep": ItemSpan(ItemKind.SLEEP, "", 0, quality=how) for how in SleepQuality},
    **{kind: ItemSpan(kind, "", 0, taken=True) for kind in _TAKEN},
    **{f"no {kind}": ItemSpan(kind, "", 0, taken=False) for kind in (*_TAKEN, ItemKind.MEAL)},
    "commitment": ItemSpan(ItemKind.COMMITMENT, "", 0),
}


class Runaway(Exception):
    """Raised when a transcript runs longer than anyone could have spoken."""


def reading(model: str, lens: Lens, text: str, known: Sequence[KnownPattern]) -> Form[LensReading]:
    """The form for one lens's reading of an entry: label, items, tags, tone and the rest."""
    passage = whole(text)
    quotes, names = _quote_options(passage), _tag_options(passage)
    label = yield from _choose("label", _enum_options(Label))
    cue = (yield from _choose("cue", quotes)) if label else None
    dominant = [_placed(ITEMS[label], passage, cue)] if label and cue and label in ITEMS else []
    items = yield from _items(passage, quotes, dominant)
    tags = yield from _choose_several("tags", names | _negated_tag_options(names), MOST_TAGS)
    state_tags = yield from _choose_several("state", names, MOST_STATE_TAGS)
    tone = yield from _write("tone:", Prose(LONGEST_TONE, rb" [a-z]+"))
    commitment = first_commitment(items)
    phrases = {option: passage.quote(words) for option, words in quotes.items()}
    flags = (yield from _flags(phrases, commitment)) if lens is Lens.SKEPTICAL else ()
    numbered = {str(number): pattern.id for number, pattern in enumerate(known, 1)}
    recurrence = (yield from _choose("repeats", numbered)) if known else None
    care = yield from _choose("care", _enum_options(Care), optional=False)
    return LensReading(
        model,
        label=label,
        cue=passage.quote(cue) if cue else None,
        tags=tuple(tag for tag in tags if tag not in state_tags),
        state_tags=state_tags,
        tone=None if tone in (_NONE, "neutral") else tone,
        commitment=commitment,
        flags=flags,
        care=care or Care.PLAIN,
        recurrence=recurrence,
        items=items,
    )


def transcript(*, with_question: bool) -> Form[Heard]:
    """The form for a transcript, and optionally a follow-up question.

    No speech gives an empty text, and a transcript that runs too long raises `Runaway`. A line end
    doesn't end one, or the rest of what was said would be lost.
    """
    written = yield "transcript:", Prose(_LONGEST_TRANSCRIPT, rb"(?s:.+)", _THEN_ASKS.encode())
    said, *ended = re.split(_THEN_ASKS, written, flags=re.IGNORECASE)
    if not ended:
        raise Runaway(say("lenses.runaway"))
    text = " ".join(said.split())
    if "".join(filter(str.isalnum, text)).lower() in ("", _NONE):
        return Heard("")
    question = (yield from _write("", Prose(_LONGEST_QUESTION))) if with_question else None
    return Heard(text, question)


def line(most_characters: int) -> Form[str | None]:
    """The form for one line of free text. Its answer is None if the line runs too long."""
    written = yield "", Prose(most_characters + 1)  # it may begin with a space
    fits = written.endswith("\n") and len(written.strip()) <= most_characters
    return written.strip() if fits else None


def _items(
    passage: Passage, quotes: Mapping[str, Span], given: Sequence[ItemSpan]
) -> Form[tuple[ItemSpan, ...]]:
    """The part of a form that asks for items, and returns them with those given, in text order.

    A repeat of the given item is ignored once. Any other repeat ends the list, since the model is
    looping, and so does reaching MOST_ITEMS.
    """
    items, untold = list(given), list(given)
    while len(items) < MOST_ITEMS and (kind := (yield from _choose("item", ITEMS))):
        if not (words := (yield from _choose("quote", quotes))):
            break
        item = _placed(kind, passage, words)
        if same := [i for i in items if i.kind is item.kind and overlap(i.span, item.span)]:
            if same != untold:
                break
            untold = []
            continue
        if item.kind is ItemKind.COMMITMENT or item.taken is not None:
            names = _tag_options(whole(item.quote))
            item = replace(item, name=(yield from _choose("name", names)))
        if item.kind is ItemKind.COMMITMENT:  # the person may be named outside the quote
            item = replace(item, to=(yield from _choose("to", _tag_options(passage))))
        items.append(item)
    return tuple(sorted(items, key=lambda item: item.start))


def _placed(kind: ItemSpan, passage: Passage, words: Span) -> ItemSpan:
    """Return an item of this kind that quotes these words."""
    return replace(kind, quote=passage.quote(words), start=passage.places[words[0]][0])


def _flags(quotes: Mapping[str, str], commitment: Commitment | None) -> Form[tuple[Flag, ...]]:
    """The part of a form that asks for the skeptical lens's objections, with their quotes."""
    kinds = _enum_options(k for k in FlagKind if commitment or k is not FlagKind.VAGUE_COMMITMENT)
    flags = []
    for _ in range(MOST_FLAGS):
        if not (kind := (yield from _choose("flag", kinds))):
            break
        del kinds[kind]
        if commitment and kind is FlagKind.VAGUE_COMMITMENT:
            flags.append(Flag(kind, (commitment.quote,)))
        elif not (quote := (yield from _choose("quote", quotes))):
            continue
        elif kind not in _TWO_QUOTES:
            flags.append(Flag(kind, (quote,)))
        elif (other := (yield from _choose("against", quotes))) and other not in quote not in other:
            flags.append(Flag(kind, (quote, other)))
    return tuple(flags)


def _choose(field: str, options: Mapping[str, T], *, optional: bool = True) -> Form[T | None]:
    """Ask the model for one of the options, and return its value, or None for "none"."""
    offered = [*options, _NONE] if optional else options
    written = yield f"{field}:", OneOf(f" {option}\n" for option in offered)
    return None if written[1:-1] == _NONE else options[written[1:-1]]


def _choose_several(field: str, options: Mapping[str, str], most: int) -> Form[tuple[str, ...]]:
    """Ask the model for up to `most` different options, and return their values."""
    chosen: list[str] = []
    while True:
        left = [option for option, tag in options.items() if tag not in chosen]
        ends = "\n" if len(chosen) + 1 == most else "\n,"
        endings = (f" {option}{end}" for option in left for end in ends)
        written = yield "" if chosen else f"{field}:", OneOf([*endings, f" {_NONE}\n"])
        chosen += [options[written[1:-1]]] if written[1:-1] != _NONE else []
        if written.endswith("\n"):
            return tuple(chosen)


def _write(lead: str, blank: Prose) -> Form[str | None]:
    """Ask the model for a line of free text. Return None if it ran out of room."""
    written = yield lead, blank
    return written.strip() if written.endswith("\n") else None


def _enum_options(members: Iterable[T]) -> dict[str, T]:
    """Map each member's text to the member."""
    return {str(member): member for member in members}


def _negated_tag_options(names: Mapping[str, str]) -> dict[str, str]:
    """Return a "no X" option for each tag, for things that the writer went without."""
    return {f"no {option}": f"no-{tag}" for option, tag in names.items()}


def _quote_options(passage: Passage) -> dict[str, Span]:
    """Return the words of every quote that the model may choose, keyed by its one-line spelling.

    A quote runs from any word to the end of its clause, so that its first word settles most of it.
    Within a sentence, it may go on to the end of the next clause. Of two alike, the first stands.
    """
    words, quotes = passage.words, list[Span]()
    spans = [[at for at in range(*clause) if is_word(words[at])] for clause in clauses(words)]
    for clause, following in pairwise([*filter(None, spans), []]):
        runs_on = following and not any(map(ends_sentence, words[clause[-1] : following[0]]))
        lasts = [clause[-1], following[-1]] if runs_on else [clause[-1]]
        quotes += [(first, last + 1) for first in clause for last in lasts]
    return {" ".join(passage.quote(quote).split()): quote for quote in reversed(quotes)}


def _tag_options(passage: Passage) -> dict[str, str]:
    """Return every tag that the model may choose: the entry's words and pairs of words.

    A model may copy a name's capitals, or drop them as the example does.
    """
    words = passage.words
    singles = [(at, at + 1) for at, word in enumerate(words) if is_word(word)]
    pairs = [(start, end) for (start, gap), (next_, end) in pairwise(singles) if gap == next_]
    written = (" ".join(passage.quote(span).split()) for span in (*singles, *pairs))
    return {
        option: tag
        for phrase in written
        if "," not in phrase and (tag := name(phrase.lower())) and tag != _NONE
        for option in (phrase, phrase.lower())
    }
