"""Cutting an entry's own words to fit a frame. Every cut is an exact quote."""

import re
from functools import cache
from itertools import pairwise

from vestige.wording import lookup

LONGEST = 100
WIDEST = 84  # a phrase is quoted with the rest of its clause, if that is no longer than this
FEWEST_WORDS = 3  # a clause with fewer says too little to stand for an entry

_MARGIN = " \t\r\n.,;:-–—"
_MARKS = '"“”'


def widen_to_clause(quote: str | None, text: str) -> str | None:
    """Return a quote's clause, to keep its subject and any "not", or the quote if that is long.

    Either is trimmed. Return None if the quote is empty or isn't in the text.
    """
    if not quote or quote not in text:
        return None
    return trim(_widened(text, *_find_span(quote, text), "clause") or quote)


def widen_to_meaning(quote: str | None, text: str) -> str | None:
    """Widen a quote to its clause or, if that is too short to mean much, to its sentence.

    Return None if the quote isn't in the text, or the sentence is needed and can't be quoted whole.
    """
    clause = widen_to_clause(quote, text)
    if not clause or _says_enough(clause):
        return clause
    return trim(_widened(text, *_find_span(clause, text), "sentence") or "")


def sentences(text: str) -> list[str]:
    """Split a text into sentences that, joined, give the text back exactly."""
    cuts = [0, *(found.end() for found in _ends("sentence").finditer(text)), len(text)]
    return [text[start:end] for start, end in pairwise(cuts)]


def clauses(text: str) -> list[str]:
    """Split a text into its clauses, each trimmed to one short line."""
    cuts = [0, *(found.end() for found in _ends("clause").finditer(text)), len(text)]
    return [clause for start, end in pairwise(cuts) if (clause := trim(text[start:end]))]


def opening(text: str) -> str | None:
    """Return a text's first sentence of three words or more, or else the text, cut by `trim`."""
    return trim(next(filter(_says_enough, _ends("sentence").split(text)), text))


def trim(quote: str) -> str | None:
    """Return a quote's longest line, cut to `LONGEST`, with no loose punctuation or dangling word.

    Return None if nothing is left.
    """
    quote = max(quote.splitlines(), key=len, default="").strip(_MARGIN)
    if len(quote) > LONGEST:
        quote = quote[: LONGEST + 1]
        ends = [found.start() for found in _ends("clause").finditer(quote, LONGEST // 3)]
        quote = quote[: ends[-1]] if ends else quote.rsplit(maxsplit=1)[0]
    if has_open_quotation(quote) and not has_open_quotation(bare := quote.strip(_MARKS)):
        quote = bare
    quote = phrase_regex("dangling").sub("", quote).strip(_MARGIN)
    return quote if quote.strip("?!…") else None


def has_open_quotation(text: str) -> bool:
    """Whether a text has an unmatched quotation mark."""
    return sum(map(text.count, _MARKS)) % 2 == 1


@cache
def phrase_regex(key: str) -> re.Pattern[str]:
    """Compile a list from excerpts.toml into a regex that matches whole words."""
    return re.compile(rf"\b(?:{'|'.join(lookup(f'excerpts.{key}'))})\b", re.IGNORECASE)


def _find_span(quote: str, text: str) -> tuple[int, int]:
    """Return a quote's start and end in a text, preferring a match of whole words."""
    whole = text.count(quote) > 1 and re.search(rf"(?<!\w){re.escape(quote)}(?!\w)", text)
    start = whole.start() if whole else text.find(quote)
    return start, start + len(quote.rstrip(_MARGIN + "?!…"))


def _widened(text: str, start: int, end: int, unit: str) -> str | None:
    """Return the clause or sentence around a span, unless it is long or cuts a quotation."""
    before = _ends(unit).finditer(text, max(0, start - LONGEST), end + 1)
    after = _ends(unit).search(text, end)
    start = max((found.end() for found in before if found.end() <= start), default=0)
    whole = text[start : after.end() if after else None].strip(_MARGIN)
    return None if len(whole) > WIDEST or has_open_quotation(whole) else whole


def _says_enough(phrase: str) -> bool:
    """Return whether a phrase has enough words to be quoted."""
    return len(phrase.split()) >= FEWEST_WORDS


@cache
def _ends(unit: str) -> re.Pattern[str]:
    """Compile the regex for what ends a sentence, or a clause.

    A sentence's end is a clause's too.
    """
    ends = dict.fromkeys([*lookup("excerpts.ends.sentence"), *lookup(f"excerpts.ends.{unit}")])
    return re.compile("|".join(ends), re.IGNORECASE)
