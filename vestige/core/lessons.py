"""What a rule or a note says, as an entry carries it, and how that is put into words."""

from msgspec import Struct

from vestige.core.reading.readings import Label
from vestige.wording import say


class PhraseRule(Struct, frozen=True, tag="phrase"):
    """A lesson that these words in an entry suggest this label."""

    words: str
    label: Label

    @property
    def subject(self) -> str:
        """The words to look for in an entry."""
        return self.words


class SameTags(Struct, frozen=True, tag="tags"):
    """A lesson that two tags are one thing, which the user calls `name`."""

    tag: str
    name: str

    @property
    def words(self) -> str:
        """Both tags, as the user would type them."""
        return f"{self.tag}, {self.name}"

    @property
    def subject(self) -> str:
        """The words to look for in an entry."""
        return self.tag


class UserFact(Struct, frozen=True, tag="note"):
    """A fact about the user's world: "Priya: manager"."""

    words: str

    @property
    def subject(self) -> str:
        """Who or what the fact is about: the words before its colon."""
        return self.words.partition(":")[0]


Lesson = PhraseRule | SameTags | UserFact


class Advice(Struct, frozen=True):
    """A kept rule, and the words of an entry that it speaks to."""

    rule: str
    lesson: Lesson
    quote: str


def lesson_kind(lesson: Lesson) -> str:
    """Return what the user knows a lesson as: "note" or "rule"."""
    return "note" if isinstance(lesson, UserFact) else "rule"


def lesson_json(lesson: Lesson) -> dict[str, object]:
    """Return a lesson's fields under the JSON keys that scripts use."""
    return {
        "kind": lesson_kind(lesson),
        "title": lesson_title(lesson),
        "phrase": lesson.words if isinstance(lesson, PhraseRule) else None,
        "label": lesson.label if isinstance(lesson, PhraseRule) else None,
        "tags": [lesson.tag, lesson.name] if isinstance(lesson, SameTags) else None,
        "note": lesson.words if isinstance(lesson, UserFact) else None,
    }


def lesson_title(lesson: Lesson) -> str:
    """Return a lesson as a short title."""
    return say_lesson("title", lesson)


def say_lesson(key: str, lesson: Lesson, **slots: object) -> str:
    """Return learning's line under `key` for this kind of lesson, filled in with its words."""
    match lesson:
        case PhraseRule(words, label):
            return say(f"learning.{key}.phrase", words=words, label=label.shown, **slots)
        case SameTags(tag, name):
            return say(f"learning.{key}.tags", tag=tag, name=name, **slots)
        case UserFact(words):
            return say(f"learning.{key}.note", words=words, **slots)
