"""The guard that every line passes through, whether a frame or a model wrote it."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from msgspec import Struct

from vestige.wording import lookup

Span = tuple[int, int]

_OPENING = re.compile(r"[“\"«]|(?<!\w)['‘](?=\w)")
_CLOSING = {"“": "”", '"': '"', "«": "»", "'": "'", "‘": "’"}


class LineEvidence(Struct, frozen=True):
    """What a line may draw its quotes and numbers from."""

    sources: tuple[str, ...] = ()  # the user's text, which is theirs only inside quotation marks
    names: tuple[str, ...] = ()  # tags, labels and counted claims, which may stand unquoted

    @property
    def texts(self) -> tuple[str, ...]:
        """All of the evidence: the user's text and the names."""
        return self.sources + self.names


class Breach(Struct, frozen=True):
    """A rule that a line breaks, and the words that break it."""

    rule: str
    words: str


def guard(lines: Iterable[str], evidence: LineEvidence) -> str | None:
    """Return the first line that breaks no rule, or None. A draft must pass `vetting` too."""
    passing = (line for line in lines if line.strip() and not any(breaches(line, evidence)))
    return next(passing, None)


def breaches(line: str, evidence: LineEvidence) -> Iterator[Breach]:
    """Yield each banned phrase, invented quote or unsupported number in a line.

    True quotes of the evidence break no rule, nor does anything wholly inside one of its names.
    """
    own = unquoted(line, evidence)
    # A name excuses only a fault wholly inside it: the tag "tired" doesn't excuse "you seem tired".
    names = [span for name in evidence.names for span in _places(name, line)]
    for rule, fault in _faults(own, evidence):
        if not any(start <= fault.start() and fault.end() <= end for start, end in names):
            yield Breach(rule, fault[0])


def unquoted(line: str, evidence: LineEvidence) -> str:
    """Return a line with each true quote of the user blanked out by underscores."""
    own = line
    for start, end in _quote_spans(line, evidence):
        own = own[:start] + "_" * (end - start) + own[end:]
    return own


def quotes_in(line: str, evidence: LineEvidence) -> tuple[str, ...]:
    """Return the parts of a line that are true quotes from its evidence."""
    return tuple(line[start + 1 : end - 1] for start, end in _quote_spans(line, evidence))


def _quote_spans(line: str, evidence: LineEvidence) -> Iterator[Span]:
    """Yield the start and end of each true quote in a line.

    A quote may hold quotation marks, so it runs to the last mark that the evidence bears out.
    """
    position = 0
    while opening := _OPENING.search(line, position):
        start, position = opening.span()
        end = len(line)
        while (end := line.rfind(_CLOSING[opening[0]], position + 1, end)) > 0:
            if any(line[position:end] in source for source in evidence.texts):
                position = end + 1
                yield start, position
                break


def _places(name: str, line: str) -> Iterator[Span]:
    """Yield the start and end of each occurrence of a name in a line."""
    start = -1
    while (start := line.find(name, start + 1)) >= 0:
        yield start, start + len(name)


def _faults(own: str, evidence: LineEvidence) -> Iterator[tuple[str, re.Match[str]]]:
    """Yield each stray quotation mark, banned phrase and unsupported number, with its rule."""
    for mark in _OPENING.finditer(own):
        yield "quote", mark
    for rule, banned in _banned().items():
        for phrase in banned.finditer(own.replace("’", "'")):
            yield rule, phrase
    for figure in _number_regex().finditer(own):
        if not _is_in_evidence(figure, evidence):
            yield "number", figure


def _is_in_evidence(figure: re.Match[str], evidence: LineEvidence) -> bool:
    """Whether a number in a line is also in the evidence.

    A number goes with its unit: "9 entries on 4 days" is no evidence of "9 days".
    """
    number, unit = _number_and_unit(figure)
    known = (
        _number_and_unit(other)
        for text in evidence.texts
        for other in _number_regex().finditer(text)
    )
    return any(number == other and unit in (None, its_unit) for other, its_unit in known)


def _number_and_unit(figure: re.Match[str]) -> tuple[str, str | None]:
    """Return a matched number as digits, and the first letters of its unit."""
    number, unit = figure["number"].lower(), figure["unit"]
    return str(lookup("voice.numbers").get(number, number)), unit and unit[:3].lower()


@cache
def _number_regex() -> re.Pattern[str]:
    """Compile the regex for a number and any unit. Without a unit, "one" is only a pronoun."""
    spelled, units = "|".join(lookup("voice.numbers")), "|".join(lookup("voice.units"))
    return re.compile(
        rf"(?P<number>\d+(?:[.,:]\d+)*|\b(?!one\b(?![ -](?:{units})\b))(?:{spelled})\b)"
        rf"(?:[ -](?P<unit>{units})\b)?",
        re.IGNORECASE,
    )


@cache
def _banned() -> dict[str, re.Pattern[str]]:
    """Compile each rule's banned phrases into a regex."""
    return {
        rule: re.compile(rf"(?<!\w)(?:{'|'.join(phrases)})(?!\w)", re.IGNORECASE)
        for rule, phrases in lookup("voice.banned").items()
    }
