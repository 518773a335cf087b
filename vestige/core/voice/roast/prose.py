"""Material from how the entries are written. The last of it can be found in any diary."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from vestige.core.patterns.families import family_of
from vestige.core.patterns.window import CountedEntry
from vestige.core.voice.roast.month import Month, RoastMaterial
from vestige.core.words import stem
from vestige.wording import lookup, say


def tics(month: Month) -> Iterator[RoastMaterial]:
    """Yield Roast material about each listed kind of habitual word, quoting its most used word.

    Three or more entries must use that same word.
    """
    for tic, listed in lookup("roast.tics").items():
        pattern = re.compile(rf"(?<![\w-])(?:{'|'.join(listed)})(?![\w-])", re.IGNORECASE)
        uses: dict[str, dict[CountedEntry, str]] = defaultdict(dict)
        for entry in month.window.marks:
            for word in pattern.findall(month.entries[entry.id].text):
                uses[word.lower()].setdefault(entry, word)
        places = max(uses.values(), key=len, default={})
        if len(places) > 2:
            entries = list(places)
            yield RoastMaterial(
                tic, entries, ("tic",), month.counts(entries), {"word": max(places.values())}
            )


def synonyms(month: Month) -> Iterator[RoastMaterial]:
    """Yield Roast material about a state that the user has three or more words for.

    Only the families of state words that the wording lists as mockable are looked at.
    """
    for head in lookup("roast.mockable_families"):
        spelled: dict[str, str] = {}
        entries: dict[CountedEntry, None] = {}
        for entry in month.window.marks:
            for word in (word for word in entry.vocabulary if family_of(word) == head):
                pattern = rf"\b{'[ -]'.join(map(re.escape, word.split('-')))}\b"
                if found := re.search(pattern, month.entries[entry.id].text, re.IGNORECASE):
                    spelled.setdefault(stem(word), found[0])
                    entries[entry] = None
        if len(spelled) > 2:
            words = dict(zip("abc", spelled.values(), strict=False))
            yield RoastMaterial(
                "synonyms", list(entries), (head, *spelled), month.counts(list(entries)), words
            )


def fallbacks(month: Month) -> Iterator[RoastMaterial]:
    """Yield fallback Roast material that any diary has, such as its count of words."""
    entries = month.window.marks
    texts = [entry.text for entry in month.entries.values()]
    length = sum(len(text.split()) for text in texts)
    [(block, count)] = Counter(counted.block for counted in entries).most_common(1)
    if block and count > 2:
        then = [counted for counted in entries if counted.block == block]
        yield RoastMaterial("block", then, (block,), month.counts(then) | {"block": block})
    yield RoastMaterial("total", entries, (), {"words": _format_word_count(length)})
    yield RoastMaterial(
        "commas", entries, (), {"commas": f"{sum(text.count(',') for text in texts):,}"}
    )
    yield RoastMaterial(
        "average", entries, (), {"words": _format_word_count(round(length / len(texts)))}
    )


def _format_word_count(count: int) -> str:
    """Return a number of words as a phrase, in the singular for one."""
    return say("roast.one_word" if count == 1 else "roast.words", count=count)
