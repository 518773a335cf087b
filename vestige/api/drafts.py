"""Calls about the words that have been typed and not yet saved as an entry."""

from vestige.api.call import Call


class GetDraft(Call[str], frozen=True):
    """Get the text that was typed and not yet saved as an entry."""


class KeepDraft(Call[None], frozen=True):
    """Save unfinished text durably. There is one draft, and empty text removes it."""

    text: str
