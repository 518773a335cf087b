"""The one question that a spoken entry may get, about what its items left out."""

import re
import zlib
from collections.abc import Iterator, Sequence
from enum import StrEnum

from vestige.core.entries import Entry, Persona
from vestige.core.reading.readings import Item, ItemKind, Label, Reading, SleepQuality
from vestige.core.voice.briefs import follow_up_brief
from vestige.core.voice.excerpts import phrase_regex, sentences
from vestige.core.voice.frames import DOSE, Speaker, is_from_pool
from vestige.core.voice.guard import LineEvidence, guard
from vestige.core.voice.tasks import names_a_time, names_in, ordinary_task_in
from vestige.wording import lookup

_FUTURE = re.compile(r"\b(?:I['’]?ll|will|going to|gonna|want to)\b", re.IGNORECASE)

REST = 5  # entries after a question that went unanswered, in which it isn't asked again


class Gap(StrEnum):
    """What an item can lack that Vestige would use, in the order that it is asked for."""

    DUE_DAY = "due_day"
    PERSON = "person"
    SLEEP_HOURS = "sleep_hours"
    CRASH_TIME = "crash_time"
    DOSE_TIME = "dose_time"

    @property
    def kind(self) -> ItemKind:
        """The kind of item that an answer completes."""
        return ItemKind(lookup(f"follow_ups.kinds.{self}"))


def follow_up(
    text: str, glance: Reading, persona: Persona, earlier: Sequence[Entry], draft: str | None = None
) -> str | None:
    """Return a question about the first gap in a light entry's items, or None if there is none.

    A gap still unanswered in the first `REST` of `earlier` is passed over. `draft` is a model's
    question, used in place of a template if it passes the guard and asks for the same thing.
    """
    ignored = {gap_asked_by(other.follow_up) for other in earlier[:REST] if other.follow_up}
    gaps = [each for each in _gaps(text, glance.counted_items) if each[0] not in ignored]
    if not (glance.light and gaps):
        return None
    gap, task = min(gaps, key=lambda each: list(Gap).index(each[0]))
    question = draft and follow_up_brief(text, persona).accept(draft)
    if question and gap_asked_by(question) is gap:
        return question
    heard = "\n".join(other.follow_up for other in earlier if other.follow_up)
    speaker = Speaker("follow_ups.frames", persona, zlib.crc32(text.encode()), heard)
    lines = speaker.lines([gap], {"task": task, "dose": DOSE})
    return guard(lines, LineEvidence((text,), (DOSE,)))


def model_may_ask(text: str, glance: Reading) -> bool:
    """Whether a light entry leaves out something that a model is allowed to ask for."""
    gaps = (gap for gap, _ in _gaps(text, glance.counted_items))
    return glance.light and any(gap in lookup("lexicon.questions") for gap in gaps)


def gap_asked_by(question: str) -> Gap | None:
    """Return what a question from a template or a model asks for."""
    shapes = lookup("lexicon.questions")
    asked = (
        gap
        for gap in Gap
        if is_from_pool(question, "follow_ups.frames", gap)
        or (gap in shapes and re.fullmatch(shapes[gap], question, re.IGNORECASE))
    )
    return next(asked, None)


def _gaps(text: str, items: Sequence[Item]) -> Iterator[tuple[Gap, str | None]]:
    """Yield each gap worth asking about, with the task's words if it is an ordinary task's.

    Those are a task's day or person, a night's hours, a lone crash's time, and a dose's time on a
    day with a timed crash. None is yielded if the words may have it in a form that wasn't parsed.
    """
    crashes = [item for item in items if item.label is Label.CRASHED]
    timed_days = {crash.date for crash in crashes if crash.time}  # then the dose's time tells more
    for item in items:
        said = _sentences_of(item, text)
        untimed = item.time is None and not phrase_regex("clock").search(said)
        if task := ordinary_task_in(item, text):
            if not item.due and not names_a_time(said):
                yield Gap.DUE_DAY, task
            elif not item.to and not names_in(task) and phrase_regex("owed").search(task):
                yield Gap.PERSON, task
        elif item.kind is ItemKind.SLEEP:
            lacking = item.hours is None and item.quality is not SleepQuality.GOOD
            ahead = item.quality is None and _FUTURE.search(said)  # "I'll sleep" is no night
            if lacking and not ahead and not phrase_regex("length").search(said):
                yield Gap.SLEEP_HOURS, None
        elif crashes == [item] and untimed and not phrase_regex("no_moment").search(said):
            yield Gap.CRASH_TIME, None
        elif item.kind is ItemKind.DOSE and item.taken and untimed and item.date in timed_days:
            yield Gap.DOSE_TIME, None


def _sentences_of(item: Item, text: str) -> str:
    """Return the sentences that tell an item, and a very short one after them: "Friday."."""
    start, end = item.span or (0, len(text))
    found, position = "", 0
    for sentence in sentences(text):
        tells = position < end and start < position + len(sentence)
        if tells or (found and len(sentence.split()) <= 3):
            found += sentence
        elif found:
            break
        position += len(sentence)
    return found
