"""The stricter guard for a line that a model wrote.

Lists of banned phrases hold frames to the rules, but a model can put any thought in other words,
and the entry before it could be a grave one. So its line must have one of a few listed forms.
"""

import re

from vestige.core.reading.corrections import find_quote
from vestige.core.voice.guard import LineEvidence, unquoted
from vestige.wording import lookup

_QUOTE = re.compile(r"[“\"]([^“”\"]+?)([.,;]?)[”\"]")


def tidy(draft: str, evidence: LineEvidence) -> str:
    """Fix the quotes in a model's draft: their marks, their case, and a full stop taken inside."""

    def mended(quote: re.Match[str]) -> str:
        found = (find_quote(source, quote[1]) for source in evidence.sources)
        return f"“{next(filter(None, found), quote[1])}”{quote[2]}"

    return _QUOTE.sub(mended, " ".join(draft.split()))


def has_listed_shape(line: str, form: str, evidence: LineEvidence) -> bool:
    """Whether the whole line has one of the shapes in lexicon.toml for its form."""
    if "_" in line:  # it would pass for a quote
        return False
    own = re.sub("_+", "_", unquoted(line, evidence))
    questions = lookup("lexicon.questions").values()
    shapes = questions if form == "follow_up" else lookup(f"lexicon.shapes.{form}")
    return any(re.fullmatch(shape, own, re.IGNORECASE) for shape in shapes)
