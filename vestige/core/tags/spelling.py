"""Showing a tag as the person writes it: "tax return" and "Priya", not "tax-return" and "priya"."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from msgspec.structs import replace

from vestige.core.reading.readings import Reading

_OPENS_SENTENCE = re.compile(r"""(?:^|[.!?…:\n])[\s"“'(*-]*\Z""")
_FIRST_UNSPACED = "\u0e00"  # from Thai on, a word may have no space beside it
_LOOK_BACK = 12  # characters, for what comes before a sentence


@lru_cache(maxsize=1 << 14)  # years of tags: each takes far longer to compile than to use
def phrase_finder(phrase: str) -> re.Pattern[str]:
    """Compile a regex for a phrase as whole words, in any case, hyphenated or not, or plural."""
    *first, last = re.split(r"[\s\-_]+", phrase.strip(" -_") or phrase)
    ending = ""
    if last.endswith("y") and len(last) > 2:
        last, ending = last[:-1], "(?:ys?|ies?)"
    elif last[-1:].isalnum():
        ending = "(?:es)?" if last.endswith(("s", "x", "z", "sh", "ch")) else "s?" * (len(last) > 2)
    body = r"[\s\-_]*".join(map(_loosely, (*first, last)))
    before = r"(?<!\w)" * (phrase[0] < _FIRST_UNSPACED)
    after = r"(?!\w)" * (phrase[-1] < _FIRST_UNSPACED)
    return re.compile(f"{before}{body}{ending}{after}", re.IGNORECASE)


def as_written(name: str, text: str) -> str | None:
    """Return a tag or a name as a text spells it, or None if the text doesn't have it.

    A capital that only opens a sentence is dropped.
    """
    opening = None
    finder = phrase_finder(name)
    if name.endswith("s") and not finder.search(text):
        finder = phrase_finder(re.sub("ies$", "y", name).removesuffix("s") or name)
    for found in finder.finditer(text):
        spelled = " ".join(found[0].split())
        if not _OPENS_SENTENCE.search(text[max(0, found.start() - _LOOK_BACK) : found.start()]):
            return spelled
        opening = opening or spelled
    if opening and (opening[1:].islower() or opening.startswith("No ")):
        return opening[0].lower() + opening[1:]
    return opening


def with_written_tags(reading: Reading, text: str) -> Reading:
    """Note on each of a reading's tags how its entry spells it."""
    if not reading.tags.value:
        return reading
    tags = (replace(t, written=as_written(t.name, text) or t.written) for t in reading.tags.value)
    return replace(reading, tags=replace(reading.tags, value=tuple(tags)))


def usual_spelling(uses: Mapping[str, int]) -> str:
    """Pick the commonest of a tag's spellings, and the shortest of those that tie.

    A capital needs only a quarter of the uses, since a name loses its own when it opens a sentence.
    """
    folded = Counter[str]()
    for spelled, count in uses.items():
        folded[spelled.lower()] += count
    best = min(folded, key=lambda each: (-folded[each], len(each), each))
    alike = [spelled for spelled in sorted(uses) if spelled.lower() == best]
    capitals = [
        spelled for spelled in alike if spelled != best and uses[spelled] * 4 >= folded[best]
    ]
    return max(capitals or alike, key=uses.__getitem__)


def _loosely(word: str) -> str:
    """Return a regex for a word that may have a hyphen after any letter, and lack an apostrophe."""
    marks = ["['’]?" if c in "'’" else re.escape(c) + "-?" * c.isalpha() for c in word]
    return "".join(marks).removesuffix("-?")


def was_edited_out(name: str, old: str, new: str) -> bool:
    """Whether a text had a tag or a name, and lacks it since an edit."""
    find = phrase_finder(name).search
    return bool(find(old)) and not find(new)
