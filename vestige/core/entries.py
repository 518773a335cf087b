"""An entry, and the recording that a spoken one starts as."""

import secrets
import unicodedata
from enum import StrEnum

from msgspec import Struct

from vestige.core.errors import Refused
from vestige.core.learning.ledger import Line
from vestige.core.learning.lessons import Advice, Phrase
from vestige.core.moments import Moment
from vestige.core.reading import Care, Label, Lens, LensReading, Reading, Verdict
from vestige.wording import say

MAX_CHARACTERS = 100_000
MAX_ATTEMPTS = 3


class Persona(StrEnum):
    WITNESS = "witness"
    HARDASS = "hardass"
    EDITOR = "editor"


class Origin(StrEnum):
    TYPED = "typed"
    SPOKEN = "spoken"
    IMPORTED = "imported"
    UNKNOWN = "unknown"  # only its words outlived a damaged store


CAPTURED = (Origin.TYPED, Origin.SPOKEN)  # as it happened


class Status(StrEnum):
    WAITING = "waiting"
    READING = "reading"
    DONE = "done"
    FAILED = "failed"


class ObservationKind(StrEnum):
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
    pattern: str
    text: str


class Entry(Struct, frozen=True):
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

    @property
    def suggested_label(self) -> Label | None:
        """A rule's label, where it lost the vote and the user hasn't chosen one."""
        label = self.reading.label
        advised = (each.lesson.label for each in self.advice if isinstance(each.lesson, Phrase))
        undecided = self.status is Status.DONE and label.verdict is not Verdict.USER
        return next((each for each in advised if undecided and each is not label.value), None)

    @property
    def safety_message(self) -> str | None:
        """Shown in place of every persona line. An imported entry isn't happening now."""
        urgent = self.reading.care.value is Care.URGENT and self.origin in CAPTURED
        return f"{say('care.acknowledgment')} {say('care.message')}" if urgent else None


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

    @property
    def failed(self) -> bool:
        return self.attempts >= MAX_ATTEMPTS

    @property
    def pending(self) -> bool:
        """Whether it will be transcribed without the user stepping in."""
        return not (self.unheard or self.failed)


class Queue(Struct, frozen=True):
    """How many entries stand where, and the audio that hasn't become one."""

    done: int
    waiting: int
    failed: int
    recordings: tuple[Recording, ...]
    unindexed: int = 0  # entries that a search finds by their words, and not yet by meaning
    unscreened: int = 0  # entries that count, and are plain until their care has been read

    @property
    def entries(self) -> int:
        return self.done + self.waiting + self.failed


class Deleted(Struct, frozen=True):
    """All that is left of a deleted entry. It lives in memory only, for as long as its undo."""

    entry: Entry
    source: str | None
    batch: int | None
    turn: int | None
    learned: tuple[Line, ...] = ()  # the words that left the ledger with it


def new_id() -> str:
    return secrets.token_hex(12)


def clean_text(text: str) -> str:
    """The text as it is stored: composed, with plain line ends and no blank margins."""
    if len(text) > 2 * MAX_CHARACTERS or len(text := _tidy(text)) > MAX_CHARACTERS:
        raise Refused("errors.long_text", limit=MAX_CHARACTERS)
    return storable_text(text)


def storable_text(text: str) -> str:
    """The text unchanged, if an entry can hold it. Speech may take one past `MAX_CHARACTERS`."""
    if not any(character.isprintable() and not character.isspace() for character in text):
        raise Refused("errors.empty_text")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise Refused("errors.not_unicode") from None
    return text


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text.lstrip("\ufeff")).replace("\r\n", "\n").strip()
