"""Taking out of a daily note the lines that its template wrote."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from vestige.exchange.dates import CLOCK, is_calendar_word
from vestige.exchange.notes import markup
from vestige.exchange.notes.front_matter import split_front_matter

FITTING_SHARE = 2 / 3  # of a template's lines that a note must have, unless a setting names it
ALIKE_NOTES = 3  # with the same unfilled text, for that to be taken for a lost template

_PLACEHOLDER = re.compile(r"\{\{.*?\}\}|<%.*?%>", re.DOTALL)
_OF_A_DATE = re.compile(r"date|time|title|day|tomorrow|moment", re.IGNORECASE)
_DATE = "\ue000"  # stands in for a placeholder that becomes a date
_UNFILLED = re.compile(r".*[?:][*_ ]*|\s*[-*+] \[ \].*")


class Template:
    """The lines of one template."""

    def __init__(self, text: str) -> None:
        body = _PLACEHOLDER.sub(_stand_in, split_front_matter(text)[1])
        lines = [*filter(None, map(_key, markup.plain(body).splitlines()))]
        self._fixed = {line for line in lines if _DATE not in line}
        self._dated = {_without_dates(line) for line in lines if _DATE in line} - {""}

    def wrote(self, line: str) -> bool:
        """Whether a line of a note is one of the template's, with nothing added."""
        key = _key(line)
        return key in self._fixed or (bool(self._dated) and _without_dates(key) in self._dated)

    def fits(self, lines: Iterable[str]) -> bool:
        """Whether a note has enough of the template's lines to have been made from it."""
        found = len(self._fixed.intersection(map(_key, lines)))
        return found >= max(2, FITTING_SHARE * len(self._fixed))


def without_templates(text: str, named: Iterable[Template], others: Iterable[Template]) -> str:
    """Drop the lines of the templates that a setting `named`, and of any `others` that fit."""
    lines = text.split("\n")
    used = [*named, *(template for template in others if template.fits(lines))]
    kept = [line for line in lines if not any(template.wrote(line) for template in used)]
    return text if kept == lines else re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).strip()


def lost_templates(notes: Iterable[tuple[str, bool]]) -> Iterator[Template]:
    """Yield a template for each unfilled text that several notes share.

    Each note is given as its text, and whether it had a list item left empty.
    """
    shared = Counter(notes)
    for (text, empty_item), times in shared.items():
        if times >= ALIKE_NOTES:
            lines = [line for line in text.splitlines() if not markup.is_unwritten(line)]
            unfilled = [line for line in lines if _UNFILLED.fullmatch(line)]
            if unfilled and (empty_item or unfilled == lines):
                yield Template(text)


def _stand_in(placeholder: re.Match[str]) -> str:
    """Return what replaces a template's placeholder: `_DATE` for a date, else nothing."""
    return _DATE if _OF_A_DATE.search(placeholder[0]) and "\n" not in placeholder[0] else ""


def _key(line: str) -> str:
    """Return a line as it is compared: without its indent, its bullet and its spacing."""
    return " ".join(line.split()).removeprefix("- ")


def _without_dates(line: str) -> str:
    """Return a line's words and heading marks, less any words that a date could have brought.

    A heading that is only a time of day gives nothing, since it dates what is under it.
    """
    words = [word for word in re.findall(r"^#+(?= )|[^\W\d_]+", line) if not is_calendar_word(word)]
    timed = re.search(CLOCK, line, re.IGNORECASE) and set(words[1:]) <= {"am", "pm", "AM", "PM"}
    return "" if timed and line.startswith("#") else " ".join(words)
