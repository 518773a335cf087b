"""Keeping keys, card numbers and passwords out of whatever is recorded."""

import re

MARK = "[…]"  # no letters, so that it ends a phrase and is never part of one

_SECRET = re.compile(
    r"""
    (?P<name>\b(?:pass(?:word|code|phrase|wd)|pwd?|pin\ (?:code|number)|pin(?=\W*(?:is\W+)?\d)
                |cv[cv]|(?:api|access|secret|private|licen[cs]e)[\ _-]?(?:key|token)
                |(?:secret|token)(?=\s*[:=]))\b
        (?:(?:\ to\b|[^\n.,:=]{0,30}?(?:\b(?:is|was)\b:?|[:=]))\s*(?P<told>)|\s+))
        (?(told)(?:[^\n,;.]|[,;.](?=\S))+|(?=\S*\d)\S+)
    | -----BEGIN[A-Z\ ]*KEY-----(?s:.*?)(?:-----END[A-Z\ ]*KEY-----|\Z)
    | (?<=://)[^\s/:@]+:[^\s/@]+(?=@)
    | (?<!\d)\d(?:[\ -]?\d){12,18}(?!\d)
    | \b(?:[spr]k[-_]|gh[pousr]_|xox[a-z]-|hf_|akia|aiza)[\w-]{16,}
    | (?<![\w+/=])(?=[a-z_+/=]*\d)[\w+/=]{24,}(?:[.-][\w+/=]{8,})*
    """,
    re.IGNORECASE | re.VERBOSE,
)


def redact(text: str) -> str:
    """Return a text with a mark in place of each key, card number and password."""
    return _SECRET.sub(lambda found: (found["name"] or "") + MARK, text)


def secrets_in(text: str) -> list[str]:
    """Return the keys, card numbers and passwords in a text."""
    return [found[0].removeprefix(found["name"] or "") for found in _SECRET.finditer(text)]
