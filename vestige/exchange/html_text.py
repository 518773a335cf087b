"""The words of an HTML page or fragment, as plain text."""

import re
from collections.abc import Collection
from html.parser import HTMLParser

_BLOCKS = {"p", "div", "li", "ul", "ol", "tr", "blockquote", "pre", *(f"h{n}" for n in range(1, 7))}
_UNSEEN = {"head", "style", "script"}


def plain_text(html: str, without: Collection[str] = ()) -> str:
    """Return HTML's text, a line to a block, leaving out any `div` of the classes `without`."""
    parser = _TextParser(without)
    parser.feed(html)
    parser.close()
    lines = (line.strip() for line in "".join(parser.pieces).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


class _TextParser(HTMLParser):
    """Collects the text that a browser would show."""

    def __init__(self, without: Collection[str]) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._without = set(without)
        self._skipping: list[str] = []  # a tag that is left out, once for each time it is open

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        """Begin to skip a hidden element, or add the break or bullet that a tag means."""
        classes = (dict(attrs).get("class") or "").split() if tag == "div" else []
        if self._skipping:
            self._skipping += [tag] * (tag == self._skipping[0])
        elif tag in _UNSEEN or self._without.intersection(classes):
            self._skipping.append(tag)
        elif tag == "br":
            self.pieces.append("\n")
        elif tag in _BLOCKS:
            self._end_line()
            self.pieces += ["- "] * (tag == "li")
        elif tag in ("td", "th"):
            self.pieces.append(" ")

    def handle_endtag(self, tag: str) -> None:
        """Stop skipping at the end of a hidden element, or end a block's line."""
        if self._skipping[:1] == [tag]:
            self._skipping.pop()
        elif tag in _BLOCKS and not self._skipping:
            self._end_line()

    def handle_data(self, data: str) -> None:
        """Collect text, unless it is hidden or is only space between blocks."""
        between_blocks = data.isspace() and self.pieces[-1:] in (["\n"], ["- "])
        if not self._skipping and not between_blocks:
            self.pieces.append(data.replace("\xa0", " "))

    def _end_line(self) -> None:
        """Add a line end, unless a line or list item has only just begun."""
        if self.pieces[-1:] not in (["\n"], ["- "]):
            self.pieces.append("\n")
