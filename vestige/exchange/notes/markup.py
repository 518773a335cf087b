"""Taking out of a note what its app put there: queries, embeds, properties, links' addresses."""

import re

_EMBED = re.compile(
    r"!\[\[[^\[\]\n]*\]\]|!\[[^\[\]\n]*\]\([^()\n]*\)(?:\{:[^{}\n]*\})?"
    r"|\[\[(?:file:|\.\./assets/)[^\n]{0,300}?\]\]"
)
_QUERIES = (
    "dataview|dataviewjs|tasks|query|button|base|tracker|todoist|meta-bind[-a-z]*|calendar-nav"
)
# Logseq's built-in properties. Any other that has a value is the user's own, such as `mood:: low`.
_PROPERTIES = (
    r"id|custom-id|collapsed|heading|background[-_]color|(?:created|updated|last[-_]modified)[-_]at"
    r"|query-[-a-z]+|ls-type|hl-[a-z]+|card-[-a-z]+|logseq\.[-./a-z]+|icon|public|filters"
    r"|title(?=:: .*\d{4})|template|template-including-parent|exclude-from-graph-view"
    r"|(?:todo|doing|now|later|done)(?=:: \d{13})"
)
_BOOKKEEPING = re.compile(
    rf"^[ \t>-]*(?P<fence>```|~~~)(?:{_QUERIES})[ \t]*\n(?:.*\n){{0,200}}?[ \t>]*(?P=fence).*\n?"
    r"|^[ \t]*:(?:LOGBOOK|PROPERTIES):[ \t]*\n(?:[ \t]*(?:CLOCK:|:[-\w]+:|[-*] State ).*\n)*?"
    r"[ \t]*:END:.*\n?"
    r"|^[ \t-]*#\+BEGIN_QUERY\n(?:.*\n){0,200}?[ \t]*#\+END_QUERY.*\n?"
    rf"|^[ \t]*(?:- )?(?:(?:{_PROPERTIES}):: .*|[-\w]+::[ \t]*)$\n?"
    r"|^[ \t]*#\+(?:[A-Za-z_]+:|(?:BEGIN|END)_).*\n?"
    r"|\{\{(?:query|embed|renderer|video|youtube|tweet) [^\n]{0,300}?\}\}|`\$?= [^`\n]+`"
    r"|<%[-_*+]? ?tp\.[^\n]{0,300}?%>|\(\([-0-9a-f]{36}\)\)| \^[a-z0-9]{6}$",
    re.MULTILINE,
)
# Such as "<< [[Yesterday]] | [[Tomorrow]] >>". A line that is one link may well be the user's.
_NAVIGATION = re.compile(
    r"^(?=.*(?:<<|>>|[←→«»⬅➡◀▶]|\]\] *\| *\[\[))(?:[^\w\n\[]|\[\[[^\[\]\n]*\]\])+$(?<!-->)\n?",
    re.MULTILINE,
)
_COMMENT = re.compile(r"(?<![\d%])%%(.*?)(?<!\d)%%", re.DOTALL)
_LINK = re.compile(r"\[\[(?:[^\[\]|\n]*\||[^\[\]\n]*\]\[)?([^\[\]\n]*)\]\]")
_ORG_HEADING = re.compile(r"^(\*+)(?: |$)", re.MULTILINE)
_EMPTY_ITEM = re.compile(r"^[ \t]*(?:[-*+]|\d+\.)[ \t]*(?:\[ ?\][ \t]*)?$\n?", re.MULTILINE)
_UNWRITTEN = re.compile(r"(?:- )?#{1,6}(\s.*)?|[>\s]*(\[![-\w]+\][-+]?.*)?|[-*_=|: ]{3,}")


def plain(body: str, org: bool = False) -> str:
    """Return a note's text without its app's markup. A comment's words are the user's, and stay."""
    if org:
        body = _ORG_HEADING.sub(lambda stars: "\t" * (len(stars[1]) - 1) + "- ", body)
    body = _NAVIGATION.sub(lambda line: "" if "[[" in line[0] else line[0], body)
    body = _COMMENT.sub(r"\1", _BOOKKEEPING.sub("", _EMBED.sub("", body)))
    return _EMPTY_ITEM.sub("", _LINK.sub(r"\1", body)).strip()


def count_embeds(body: str) -> int:
    """Return how many pictures and other files a note shows."""
    return len(_EMBED.findall(body))


def has_empty_item(body: str) -> bool:
    """Whether a note has a list item with nothing written in it."""
    return bool(_EMPTY_ITEM.search(body))


def is_unwritten(text: str) -> bool:
    """Whether a text is blank, or has only headings, rules, empty quotes and callouts' titles."""
    return all(_UNWRITTEN.fullmatch(line.strip()) for line in text.splitlines())
