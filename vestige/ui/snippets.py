"""The part of a found entry that a list has room for."""

import re

from vestige.core.search import SearchHit, Span

BEFORE, LENGTH = 36, 120
LONGEST_WORD = 16  # past this, a cut is made where it falls


def snippet(found: SearchHit) -> tuple[str, list[Span]]:
    """Return the text around a search's first match, and where in it the matches are.

    It is one line of about LENGTH characters, with "…" at a cut. With no match, it is the start.
    """
    text = re.sub(r"\s", " ", found.entry.text)
    first, last = found.spans[0] if found.spans else (0, 0)
    start = 0 if last < LENGTH - LONGEST_WORD else max(min(first - BEFORE, len(text) - LENGTH), 0)
    if start:
        start = text.find(" ", start, start + LONGEST_WORD) + 1 or start
    end = start + LENGTH
    if end < len(text):
        end = max(text.rfind(" ", end - LONGEST_WORD, end), 0) or end
    lead, tail = "…" * bool(start), "…" * (end < len(text))
    shift = len(lead) - start
    spans = [(a + shift, min(b, end) + shift) for a, b in found.spans if start <= a < end]
    return lead + text[start:end] + tail, spans
