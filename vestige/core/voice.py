"""The guard that every line passes through, whether a frame or a model wrote it."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from msgspec import Struct

from vestige.wording import lookup

Span = tuple[int, int]

_OPENING = re.compile(r"[“\"«]|(?<!\w)['‘](?=\w)")
_CLOSING = {"“": "”", '"': '"', "«": "»", "'": "'", "‘": "’"}
_TOKEN = re.compile(r"\d+(?:[.,:]\d+)*|[^\W\d]+")


class Evidence(Struct, frozen=True):
    """What a line may draw its quotes and numbers from."""

    sources: tuple[str, ...] = ()  # the user's text, which is theirs only inside quotation marks
    names: tuple[str, ...] = ()  # tags, labels and counted claims, which may stand unquoted

    def holds(self, quote: str) -> bool:
        return any(quote in source for source in (*self.sources, *self.names))


class Breach(Struct, frozen=True):
    rule: str
    words: str


def guard(lines: Iterable[str], evidence: Evidence) -> str | None:
    """The first line that keeps the rules. Offer a model's draft first, and framed lines after."""
    return next(
        (line for line in lines if line.strip() and not any(breaches(line, evidence))), None
    )


def breaches(line: str, evidence: Evidence) -> Iterator[Breach]:
    """Each rule that Vestige's own words break. The user's words break none."""
    own = line
    for start, end in _quoted(line, evidence):
        own = own[:start] + "_" * (end - start) + own[end:]
    names = [
        found.span()
        for name in evidence.names
        if name and name in line
        for found in re.finditer(re.escape(name), line)
    ]
    for rule, found in _faults(own, evidence):
        if not any(start <= found.start() and found.end() <= end for start, end in names):
            yield Breach(rule, found.group())


def quotes_in(line: str, evidence: Evidence) -> tuple[str, ...]:
    """What a line quotes from its evidence."""
    return tuple(line[start + 1 : end - 1] for start, end in _quoted(line, evidence))


def _quoted(line: str, evidence: Evidence) -> Iterator[Span]:
    """A quote may hold quotation marks, so it runs to the last mark that the evidence bears out."""
    position = 0
    while opening := _OPENING.search(line, position):
        start, position = opening.span()
        end = len(line)
        while (end := line.rfind(_CLOSING[opening.group()], position + 1, end)) > 0:
            if evidence.holds(line[position:end]):
                position = end + 1
                yield start, position
                break


def _faults(own: str, evidence: Evidence) -> Iterator[tuple[str, re.Match[str]]]:
    for mark in _OPENING.finditer(own):
        yield "quote", mark
    for rule, pattern in _rules().items():
        for found in pattern.finditer(own.replace("’", "'")):
            yield rule, found
    for found in _TOKEN.finditer(own):
        if (number := _number(found.group())) and number not in _numbers(evidence):
            yield "number", found


def _numbers(evidence: Evidence) -> set[str | None]:
    return set(map(_number, _TOKEN.findall(" ".join((*evidence.sources, *evidence.names)))))


def _number(token: str) -> str | None:
    spelled: dict[str, str] = lookup("voice.numbers")
    return token if token[0].isdigit() else spelled.get(token.lower())


@cache
def _rules() -> dict[str, re.Pattern[str]]:
    return {
        rule: re.compile(rf"\b(?:{'|'.join(phrases)})\b", re.IGNORECASE)
        for rule, phrases in lookup("voice.banned").items()
    }
