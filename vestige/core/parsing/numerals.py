"""Rewrites spelled numbers as digits, so that each other rule needs only one form."""

import re

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}

_SPELLED = re.compile(
    rf"\b(?:(?P<tens>{_TENS.replace(' ', '|')})[- ](?P<unit>{'|'.join(_SMALL.split()[1:10])})"
    rf"|(?P<word>{'|'.join(_VALUES)}))(?=ish\b|\b)"
)
_HUNDREDS = re.compile(r"\b(?:(?:a|(\d))[- ])?hundred(?: and (\d\d?)\b| (\d\d)\b)?")
_AND_A_HALF = re.compile(
    r"\b(\d+)(?:(?P<unit> ?(?:hours?|hrs?))?[- ](?:and|&|n)[- ](?:a[- ]|one[- ]|1 )?half\b"
    r"| ?½| 1/2)"
)


def with_digits(text: str) -> str:
    """Return a text in lower case with its numbers in digits: "five and a half" is "5.5"."""
    text = " ".join(text.lower().replace("’", "'").replace("–", "-").split())
    text = _SPELLED.sub(_spelled_value, text)
    text = _HUNDREDS.sub(lambda m: str(100 * int(m[1] or 1) + int(m[2] or m[3] or 0)), text)
    text = _AND_A_HALF.sub(lambda m: f"{m[1]}.5{m['unit'] or ''}", text)
    return re.sub(r"(?<=\d)(?: point |,)(?=\d(?!\d))", ".", text)


def _spelled_value(found: re.Match[str]) -> str:
    """Return a matched number in words as digits, such as "21" for "twenty one"."""
    return str(sum(_VALUES[word] for word in found.groups() if word))
