"""Taking passwords, keys and tokens out of window titles, and out of what was made from them."""

import re
from functools import lru_cache

from msgspec.structs import replace

from vestige.core.redaction import MARK, redact
from vestige.features.activity.rules.inputs import RawEvents
from vestige.features.activity.rules.stretches import Stretch

_NAME = r"(?:pass(?:word|wd|phrase|code)?|pwd|secret|token|key|auth|credentials?)"
_VALUE = r"""(?:"[^"]*"?|'[^']*'?|\S)+"""

# A terminal's title is often the command that runs, and a browser's the address. Group 1 stays.
_IN_COMMANDS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"({_NAME}(?:_\w{{1,20}})?=){_VALUE}",
        rf"((?<!\S)--?(?:[\w-]{{0,30}}[-_]|api)?{_NAME} +)(?![-—–|]){_VALUE}",
        rf"""((?:_{_NAME}["']?[: ]|{_NAME}["']:|-(?:key|token):|\bcookie:) *)(?![-—–|]){_VALUE}""",
        r"""(\bauthorization: *(?:\w+ +)?|\bbearer +(?=\S{12}))[^\s"']+""",
        rf"""(\bidentified by +|\bpassword +(?=["'])){_VALUE}""",
        r"(://)[^\s/:@]*:\S+(?=@)",
        r"([?&#](?:code|sig|signature|session|sid|otp|jwt)=)[^\s&]+",
        rf"(\b(?:mysql|mariadb|7z)\w*\b.*? (?-i:-p))(?!\s){_VALUE}",
        rf"(\b(?:sshpass|mongo\w*|sqlcmd|(?:docker|podman|az) login)\b.*? -p *){_VALUE}",
        rf"(\bredis-cli\b.*? -a +){_VALUE}",
        rf"(\bcurl\b.*? (?:-u|--user)[ =]*)(?=\S*:){_VALUE}",
        r"""(\becho +)[^|]+?(?= *\| *sudo -S)""",
    )
]
# `redact` is made for sentences. It would take a path or a long file name for a key, and all the
# rest of a title for a password, so it is given only what lies between these.
_BETWEEN = re.compile(
    rf"( [-—–|·] |/| *{re.escape(MARK)}|\b[^\W_]{{1,15}}(?:_[^\W_]{{1,15}}){{2,}}\b)"
)
# Only some watchers say `incognito`, but most browsers mark such a window's title.
_PRIVATE = re.compile(
    r"(?:Firefox|[-—–]) \(?Private Browsing\)?$|\((?:Incognito|Private)\)$|\[InPrivate\]"
)


@lru_cache(20_000)
def without_secrets(title: str) -> str:
    """Return a title with a mark in place of each secret, or "" if it is a private window's."""
    if _PRIVATE.search(title):
        return ""
    for pattern in _IN_COMMANDS:
        title = pattern.sub(rf"\1{MARK}", title)
    pieces = _BETWEEN.split(title)
    pieces[::2] = map(redact, pieces[::2])
    return re.sub(rf"(?:{re.escape(MARK)})+", MARK, "".join(pieces))


def clean_inputs(inputs: RawEvents) -> RawEvents:
    """Return raw events with the secrets taken out of their titles."""
    return {
        name: [replace(event, title=without_secrets(event.title)) for event in events]
        for name, events in inputs.items()
    }


def clean_stretches(stretches: tuple[Stretch, ...]) -> tuple[Stretch, ...]:
    """Return stretches with the secrets taken out of their projects and documents' names."""
    return tuple(
        replace(
            stretch,
            project=without_secrets(stretch.project),
            contents=tuple(
                replace(c, name=without_secrets(c.name) or c.app) for c in stretch.contents
            ),
        )
        for stretch in stretches
    )
