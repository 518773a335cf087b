"""An entry, and the recording that a spoken one starts as."""

import hashlib
import secrets
import unicodedata
from enum import StrEnum

from msgspec import Struct

from vestige.core.errors import Refused
from vestige.core.ledger import LedgerLine
from vestige.core.lessons import Advice, PhraseRule
from vestige.core.moments import Moment
from vestige.core.promises.marks import PromiseMark
from vestige.core.reading.readings import (
    Care,
    Item,
    ItemKind,
    Label,
    Lens,
    LensReading,
    Reading,
    Span,
    Verdict,
)
from vestige.core.tags.rules import TagRule
from vestige.wording import say

MAX_CHARACTERS = 100_000
MAX_ATTEMPTS = 3


class Persona(StrEnum):
    """The manner in which Vestige speaks."""

    WITNESS = "witness"
    HARDASS = "hardass"
    EDITOR = "editor"


class Origin(StrEnum):
    """How an entry came into the diary."""

    TYPED = "typed"
    SPOKEN = "spoken"
    IMPORTED = "imported"
    UNKNOWN = "unknown"  # only its words outlived a damaged store


CAPTURED = (Origin.TYPED, Origin.SPOKEN)  # as it happened


class Status(StrEnum):
    """How far the lenses have got with an entry."""

    WAITING = "waiting"
    READING = "reading"
    DONE = "done"
    FAILED = "failed"


class ObservationKind(StrEnum):
    """What an observation is about."""

    CONTRADICTION = "contradiction"
    COMMITMENT = "commitment"
    FACT = "fact"
    THEME = "theme"


class Observation(Struct, frozen=True):
    """A line about one entry. Its evidence is its exact quotes, or else the field that it names."""

    kind: ObservationKind
    text: str
    quotes: tuple[str, ...] = ()
    field: str | None = None


class Callout(Struct, frozen=True):
    """A line that tells the user that an entry repeats a pattern."""

    pattern: str
    text: str


class ItemEdit(Struct, frozen=True, omit_defaults=True):
    """The user's word on one item. It replaces whatever the lenses find of its kind in its span."""

    kind: ItemKind
    span: Span | None = None
    item: Item | None = None  # None removes
    label: Label | None = None  # of the episode that it replaces, if that had no span


class Entry(Struct, frozen=True):
    """One diary entry: its text, its time, its reading, and the lines said about it."""

    id: str
    text: str
    moment: Moment
    origin: Origin
    persona: Persona
    status: Status = Status.WAITING
    attempts: int = 0
    last_error: str | None = None
    follow_up: str | None = None
    lenses: dict[Lens, LensReading] = {}
    reading: Reading = Reading()
    observations: tuple[Observation, ...] = ()
    recurrence_link: str | None = None
    callout: Callout | None = None
    cut_off: bool = False  # its last take ended before the user ended it
    annotations: dict[str, str] = {}  # the user's own labels, one of each kind
    advice: tuple[Advice, ...] = ()  # from the user's kept rules
    screened: Care | None = None  # the compact lenses' say on its care, once they have read it
    item_edits: tuple[ItemEdit, ...] = ()
    promise_marks: tuple[PromiseMark, ...] = ()
    imported_tags: tuple[str, ...] = ()  # from the app that it came from; the lenses add to them
    imported_digest: str | None = None  # of its words in the file, by which it is known after edits
    spellings: tuple[str, ...] = ()  # words of its text that the user typed in place of others

    @property
    def suggested_label(self) -> Label | None:
        """The label that a learned rule advised, if the entry was read as another, or else None.

        It is None too if the user chose the entry's label.
        """
        label = self.reading.label
        advised = (each.lesson.label for each in self.advice if isinstance(each.lesson, PhraseRule))
        undecided = self.status is Status.DONE and label.verdict is not Verdict.USER
        return next((each for each in advised if undecided and each is not label.value), None)

    def is_quoted(self, words: str) -> bool:
        """Whether its follow-up or an observation quotes these words, so that nothing else need."""
        lines = (self.follow_up or "", *(seen.text for seen in self.observations))
        return any(words.strip(" .!") in line for line in lines)

    @property
    def safety_message(self) -> str | None:
        """The message shown for an urgent capture, or None. An import isn't happening now."""
        urgent = self.reading.care.value is Care.URGENT and self.origin in CAPTURED
        return f"{say('care.acknowledgment')} {say('care.message')}" if urgent else None


class SavedPart(Struct, frozen=True):
    """Where a partly heard recording's words are in its entry. It holds none of them."""

    start: int
    length: int
    digest: str

    @classmethod
    def of(cls, text: str, start: int) -> "SavedPart":
        """Describe words that begin at `start`."""
        return cls(start, len(text), hashlib.sha256(text.encode()).hexdigest())


class Recording(Struct, frozen=True):
    """Audio that waits for its transcript. `entry` is the one that it will start or add to."""

    id: str
    entry: str
    moment: Moment
    persona: Persona
    live: bool  # from the microphone, so that silence is held for "try anyway"
    anyway: bool = False
    unheard: bool = False
    attempts: int = 0
    last_error: str | None = None
    source: str | None = None  # of imported audio, with the number of its import
    batch: int | None = None
    answers: bool = False  # it adds to an entry that was finished
    saved: SavedPart | None = None  # if only some of its speech gave words, which are in its entry

    @property
    def failed(self) -> bool:
        """Whether transcription has used up its attempts."""
        return self.attempts >= MAX_ATTEMPTS

    @property
    def state(self) -> str:
        """Why it is still here: "waiting", "failed", "unheard" or "partly_heard"."""
        if self.unheard:
            return "partly_heard" if self.saved else "unheard"
        return "failed" if self.failed else "waiting"

    @property
    def pending(self) -> bool:
        """Whether it will be transcribed without the user stepping in."""
        return not (self.unheard or self.failed)


class QueueStatus(Struct, frozen=True):
    """Counts of entries by status, and the recordings that have no transcript yet."""

    done: int
    waiting: int
    failed: int
    recordings: tuple[Recording, ...]
    unindexed: int = 0  # entries that a search finds by their words, and not yet by meaning
    unscreened: int = 0  # entries that count, and are plain until their care has been read

    @property
    def entries(self) -> int:
        """The number of entries in the diary."""
        return self.done + self.waiting + self.failed


class DeletedEntry(Struct, frozen=True):
    """A deleted entry, held in memory only, for as long as the deletion can be undone."""

    entry: Entry
    source: str | None
    batch: int | None
    turn: int | None
    learned: tuple[LedgerLine, ...] = ()  # the words that left the ledger with it
    tag_rules: tuple[TagRule, ...] = ()  # as they stood, if words left them too
    medicine: str | None = None  # the chosen one, if no other entry named it


def with_transcript(
    whole: str, text: str, gap: str, earlier: SavedPart | None
) -> tuple[str, SavedPart]:
    """Append `gap` and a recording's `text` to `whole`. Return it, and where the words are in it.

    If an `earlier` try's words are still there unedited, nothing is appended: whichever try has
    more words stands in their place.
    """
    if earlier:
        old = whole[earlier.start :][: earlier.length]
        if SavedPart.of(old, earlier.start) == earlier:
            text = max(old, text, key=lambda each: len(each.split()))
            rest = whole[earlier.start + earlier.length :]
            return whole[: earlier.start] + text + rest, SavedPart.of(text, earlier.start)
    return whole + gap + text, SavedPart.of(text, len(whole + gap))


def new_id() -> str:
    """Return a random id for an entry or a recording."""
    return secrets.token_hex(12)


def clean_text(text: str) -> str:
    """Normalise an entry's text for storing, refusing one that is blank, too long or invalid."""
    if len(text) > 2 * MAX_CHARACTERS or len(text := _normalise(text)) > MAX_CHARACTERS:
        raise Refused("errors.long_text", limit=MAX_CHARACTERS)
    return storable_text(text)


def storable_text(text: str) -> str:
    """Return the text unchanged, or refuse one that is blank or isn't valid Unicode.

    Its length isn't checked, since speech may take an entry past `MAX_CHARACTERS`.
    """
    if not any(character.isprintable() and not character.isspace() for character in text):
        raise Refused("errors.empty_text")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise Refused("errors.not_unicode") from None
    return text


def _normalise(text: str) -> str:
    """Return text in NFC with Unix line ends, and no byte order mark or outer space."""
    return unicodedata.normalize("NFC", text.lstrip("\ufeff")).replace("\r\n", "\n").strip()
