"""The guard that every line passes through, whether a frame or a model wrote it."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from msgspec import Struct

from vestige.wording import lookup

Span = tuple[int, int]

_OPENING = re.compile(r"[“\"«]|(?<!\w)['‘](?=\w)")
_CLOSING = {"“": "”", '"': '"', "«": "»", "'": "'", "‘": "’"}


class Evidence(Struct, frozen=True):
    """What a line may draw its quotes and numbers from."""

    sources: tuple[str, ...] = ()  # the user's text, which is theirs only inside quotation marks
    names: tuple[str, ...] = ()  # tags, labels and counted claims, which may stand unquoted

    @property
    def texts(self) -> tuple[str, ...]:
        return self.sources + self.names


class Breach(Struct, frozen=True):
    rule: str
    words: str


def guard(lines: Iterable[str], evidence: Evidence) -> str | None:
    """The first line that keeps the rules. A model's draft must pass `vetting` too."""
    passing = (line for line in lines if line.strip() and not any(breaches(line, evidence)))
    return next(passing, None)


def breaches(line: str, evidence: Evidence) -> Iterator[Breach]:
    """Each rule that Vestige's own words break. The user's words break none."""
    own = unquoted(line, evidence)
    # A name excuses only a fault wholly inside it: the tag "tired" doesn't excuse "you seem tired".
    names = [span for name in evidence.names for span in _places(name, line)]
    for rule, fault in _faults(own, evidence):
        if not any(start <= fault.start() and fault.end() <= end for start, end in names):
            yield Breach(rule, fault[0])


def unquoted(line: str, evidence: Evidence) -> str:
    """Vestige's own words in a line: each true quote is blanked with underscores."""
    own = line
    for start, end in _quoted(line, evidence):
        own = own[:start] + "_" * (end - start) + own[end:]
    return own


def quotes_in(line: str, evidence: Evidence) -> tuple[str, ...]:
    """What a line quotes from its evidence."""
    return tuple(line[start + 1 : end - 1] for start, end in _quoted(line, evidence))


def _quoted(line: str, evidence: Evidence) -> Iterator[Span]:
    """A quote may hold quotation marks, so it runs to the last mark that the evidence bears out."""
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
    start = -1
    while (start := line.find(name, start + 1)) >= 0:
        yield start, start + len(name)


def _faults(own: str, evidence: Evidence) -> Iterator[tuple[str, re.Match[str]]]:
    for mark in _OPENING.finditer(own):
        yield "quote", mark
    for rule, banned in _banned().items():
        for phrase in banned.finditer(own.replace("’", "'")):
            yield rule, phrase
    for figure in _figures().finditer(own):
        if not _borne_out(figure, evidence):
            yield "number", figure


def _borne_out(figure: re.Match[str], evidence: Evidence) -> bool:
    """A number goes with its unit: "9 entries on 4 days" is no evidence of "9 days"."""
    number, unit = _value(figure)
    known = (_value(other) for text in evidence.texts for other in _figures().finditer(text))
    return any(number == other and unit in (None, its_unit) for other, its_unit in known)


def _value(figure: re.Match[str]) -> tuple[str, str | None]:
    number, unit = figure["number"].lower(), figure["unit"]
    return str(lookup("voice.numbers").get(number, number)), unit and unit[:3].lower()


@cache
def _figures() -> re.Pattern[str]:
    """Digits or a number word, with any unit. Without a unit, "one" is only a pronoun."""
    spelled, units = "|".join(lookup("voice.numbers")), "|".join(lookup("voice.units"))
    return re.compile(
        rf"(?P<number>\d+(?:[.,:]\d+)*|\b(?!one\b(?![ -](?:{units})\b))(?:{spelled})\b)"
        rf"(?:[ -](?P<unit>{units})\b)?",
        re.IGNORECASE,
    )


@cache
def _banned() -> dict[str, re.Pattern[str]]:
    return {
        rule: re.compile(rf"(?<!\w)(?:{'|'.join(phrases)})(?!\w)", re.IGNORECASE)
        for rule, phrases in lookup("voice.banned").items()
    }
