"""Calls about the names and medicines that speech should get right."""

from vestige.api.call import Call
from vestige.core.speech_words import SpeechWord


class ListWords(Call[list[SpeechWord]], frozen=True):
    """Get the words that the user listed and those learned from entries, in alphabetical order."""


class AddWords(Call[None], frozen=True):
    """Put words on the list, spelt as a transcript should have them."""

    words: tuple[str, ...]


class RemoveWords(Call[None], frozen=True):
    """Take words off the list. They aren't learned again."""

    words: tuple[str, ...]
