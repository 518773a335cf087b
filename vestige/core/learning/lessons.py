"""What a rule or a note says, and what it has said about one entry."""

from msgspec import Struct

from vestige.core.reading import Label


class Phrase(Struct, frozen=True, tag="phrase"):
    """This phrase suggests that label."""

    words: str
    label: Label

    @property
    def subject(self) -> str:
        """The words to look for in an entry."""
        return self.words


class SameTags(Struct, frozen=True, tag="tags"):
    """Two tags are one thing, which the user calls `name`."""

    tag: str
    name: str

    @property
    def words(self) -> str:
        return f"{self.tag}, {self.name}"

    @property
    def subject(self) -> str:
        return self.tag


class Note(Struct, frozen=True, tag="note"):
    """A fact about the user's world: "Priya: manager"."""

    words: str

    @property
    def subject(self) -> str:
        return self.words.partition(":")[0]


Lesson = Phrase | SameTags | Note


class Advice(Struct, frozen=True):
    """A kept rule, and the words of an entry that it speaks to."""

    rule: str
    lesson: Lesson
    quote: str
