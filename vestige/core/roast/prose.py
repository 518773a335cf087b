"""Material from how the entries are written. The last of it can be found in any diary."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from vestige.core.excerpts import in_clause, trim
from vestige.core.patterns.families import family_of
from vestige.core.patterns.window import Mark
from vestige.core.reading import FlagKind, Label
from vestige.core.roast.month import Bit, Month, phrase
from vestige.core.words import stem
from vestige.wording import lookup, say


def tics(month: Month) -> Iterator[Bit]:
    """One word or phrase, in several entries."""
    for tic in lookup("roast.tics"):
        uses: dict[str, dict[Mark, re.Match[str]]] = defaultdict(dict)
        for mark in month.window.marks:
            for found in phrase(f"tics.{tic}").finditer(month.entries[mark.id].text):
                uses[found[0].lower()].setdefault(mark, found)
        places = max(uses.values(), key=len, default={})
        quotable = [found for mark, found in places.items() if month.may_quote(mark)]
        if len(places) > 2 and quotable:
            found = quotable[month.turn % len(quotable)]
            quotes = {"word": found[0].lower() if found[0].lower() in found.string else found[0]}
            clause = (
                in_clause(found[0], found.string) if found.string.count(found[0]) == 1 else None
            )
            if clause and clause != found[0]:
                quotes["quote"] = clause
            yield Bit(tic, list(places), ("tic",), month.counts(list(places)), quotes)


def contradictions(month: Month) -> Iterator[Bit]:
    for mark in filter(month.may_quote, reversed(month.window.marks)):
        entry = month.entries[mark.id]
        for flag in entry.reading.flags:
            if flag.kind in (FlagKind.CONTRADICTION, FlagKind.TIME_MISMATCH):
                halves = list(filter(None, map(trim, sorted(flag.quotes, key=entry.text.find))))
                if len(halves) == 2:
                    quotes = {"earlier": halves[0], "quote": halves[1]}
                    facts = {"date": month.date(mark.moment.date)}
                    yield Bit(flag.kind.value, [mark], ("flag",), facts, quotes)


def synonyms(month: Month) -> Iterator[Bit]:
    """Three or more of the user's own words for one state."""
    for head in lookup("roast.mockable_families"):
        spelled: dict[str, str] = {}
        marks: dict[Mark, None] = {}
        for mark in filter(month.may_quote, month.window.marks):
            for word in (word for word in mark.own if family_of(word) == head):
                pattern = rf"\b{'[ -]'.join(map(re.escape, word.split('-')))}\b"
                if found := re.search(pattern, month.entries[mark.id].text, re.IGNORECASE):
                    spelled.setdefault(stem(word), found[0])
                    marks[mark] = None
        if len(spelled) > 2:
            words = dict(zip("abc", spelled.values(), strict=False))
            yield Bit("synonyms", list(marks), (head, *spelled), month.counts(list(marks)), words)


def favourite(month: Month) -> Iterator[Bit]:
    for tag, count in month.fair_tags(month.window.marks, Label.BRAIN_DUMP)[:1]:
        marks = month.window.by_tags[tag,]
        if count > 2:
            facts = month.counts(marks) | {"tag": tag.replace("-", " ")}
            yield Bit("favourite", marks, (tag,), facts)


def anyone(month: Month) -> Iterator[Bit]:
    """Lines that need nothing but entries, so that there are three at the least."""
    marks = month.window.marks
    length = {mark.id: len(month.entries[mark.id].text.split()) for mark in marks}
    by_length = sorted(filter(month.may_quote, marks), key=lambda mark: length[mark.id]) or marks
    for pool, mark in (("shortest", by_length[0]), ("longest", by_length[-1])):
        text = month.entries[mark.id].text
        facts = {"date": month.date(mark.moment.date), "words": _words(length[mark.id])}
        whole = month.may_quote(mark) and pool == "shortest" and trim(text) == text.rstrip(".")
        yield Bit(pool, [mark], (), facts, {"quote": text.rstrip(".")} if whole else {})
    [(block, count)] = Counter(mark.block for mark in marks).most_common(1)
    if block and count > 2:
        then = [mark for mark in marks if mark.block == block]
        yield Bit("block", then, (block,), month.counts(then) | {"block": block})
    yield Bit("total", marks, (), {"words": _words(sum(length.values()))})


def _words(count: int) -> str:
    return say("roast.one_word" if count == 1 else "roast.words", count=count)
