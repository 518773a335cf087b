"""Calls about the words that have been typed and not yet saved as an entry."""

from vestige.api.call import Call


class GetDraft(Call[str], frozen=True):
    pass


class KeepDraft(Call[None], frozen=True):
    """Answered once it is durable. There is one draft, and empty text removes it."""

    text: str
