"""Comparing two versions of a text by their words, and adding one's new words to the other."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

SHARED_PAIRS, SHARED_PART = 6, 0.6  # of neighbouring words, for two texts to be one
DIGEST_LENGTH = 16
SAME_LINE = 0.9  # difflib's ratio, above which a line was only mended

_UNSPACED = "\u3040-\u9fff"  # Japanese and Chinese, where a character is the nearest to a word
_WORD = re.compile(rf"[^\W_{_UNSPACED}]+|[{_UNSPACED}\u2600-\u27bf\U0001f000-\U0001faff]")
_TASK_STATE = re.compile(r"(?m)(?<=[-*+] )(?:\[.\]|(?:TODO|DOING|DONE|NOW|LATER)\b)")


def spaced(text: str) -> str:
    """Return a text's lower-case words, with a space around each, to be searched for or in."""
    return f" {' '.join(_words(text))} "


def digest(text: str) -> str:
    """Hash a text's words. Spacing, case, punctuation and the ticks of tasks make no difference."""
    return hashlib.sha256(_run_on(text)).hexdigest()[:DIGEST_LENGTH]


def are_versions(one: str, other: str) -> bool:
    """Whether two texts are versions of one: the longer has all the shorter's words in order.

    So are two that share most of the shorter's pairs of neighbouring words, and at least six.
    """
    shorter, longer = sorted((_words(one), _words(other)), key=len)
    pairs = set(pairwise(shorter))
    shared = len(pairs.intersection(pairwise(longer)))
    return _is_within(shorter, longer) or shared >= max(SHARED_PAIRS, SHARED_PART * len(pairs))


def added_since(text: str, earlier_digest: str | None) -> str:
    """Return what follows the opening of a text that has this digest, or "" if none has.

    The opening must end at the end of a line or a sentence.
    """
    so_far, start = hashlib.sha256(), 0
    for end in re.finditer(r"(?<=\S)[ \t]*\n|(?<=[.!?]) ", text):
        so_far.update(_run_on(text[start : end.start()]))
        start = end.start()
        if so_far.hexdigest()[:DIGEST_LENGTH] == earlier_digest:
            return text[start:]
    return ""


def merged(old: str, new: str) -> str:
    """Add to `old` the lines that `new` has added or extended, in place. Nothing is taken out.

    A line that was only shortened or slightly mended stays as it was. A rewritten one is added.
    """
    lines = old.split("\n")
    known = [_words(line) for line in lines]
    unchanged = {tuple(_words(line)) for line in new.split("\n")}
    after, gap = 0, list[str]()
    for line in new.split("\n"):
        if not (words := _words(line)):
            gap.append(line)
            continue
        order = [*range(after, len(lines)), *range(after)]
        changed = [n for n in order if known[n] and tuple(known[n]) not in unchanged]
        here = next((n for n in order if known[n] == words), None)
        if here is None:
            here = next((n for n in changed if _says_as_much(known[n], words)), None)
        if here is None:
            extended = (n for n in changed if _is_within(known[n], words))
            here = next((n for n in extended if _is_within(lines[n].strip(), line)), None)
            if here is None:
                lines[after:after], known[after:after] = [*gap, line], [[] for _ in (*gap, line)]
                here = after + len(gap)
            else:
                lines[here] = _padded_like(lines[here], line)
            known[here] = words
        after, gap = here + 1, []
    return "\n".join(lines)


def spans_of(old: str, grown: str) -> list[tuple[int, int]]:
    """Return the spans of a text that `merged` gave which, joined, are the old text again."""
    spans: list[tuple[int, int]] = []
    end = 0
    for character in old:
        found = grown.index(character, end)
        start = spans.pop()[0] if spans and found == end else found
        end = found + 1
        spans.append((start, end))
    return spans


def _words(text: str) -> list[str]:
    """Return a text's words in lower case, without the states of its tasks."""
    return _WORD.findall(_TASK_STATE.sub("", text).casefold())


def _run_on(text: str) -> bytes:
    """Return a text's words as bytes, each followed by one space, for comparing."""
    return "".join(f"{word} " for word in _words(text)).encode()


def _is_within(part: Iterable[str], whole: Iterable[str]) -> bool:
    """Whether `whole` has all of `part` in order, perhaps with more between."""
    rest = iter(whole)
    return all(each in rest for each in part)


def _says_as_much(old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether a new line is an old one with words dropped, or with a slip mended."""
    if len(old) != len(new):
        return _is_within(new, old)
    return SequenceMatcher(None, " ".join(old), " ".join(new)).ratio() > SAME_LINE


def _padded_like(old: str, new: str) -> str:
    """Return a new line with an old one's spaces at both ends."""
    before, _, after = old.partition(old.strip())
    return f"{before}{new.strip()}{after}"
