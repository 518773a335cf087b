"""Regular expressions from the user, which are never run where they would take too long.

`re` has no timeout, and nothing interrupts it on a thread. So the steps that it could take on a
text are counted first. All the ways of reaching one position are carried as one number, which
makes counting quick even where matching would take years.
"""

import re
from collections import Counter
from re import _compiler, _parser  # type: ignore[attr-defined]
from typing import Any

MOST_STEPS = 2_000_000  # some tens of milliseconds
SAMPLE_LENGTH = 100

Ways = Counter[int]  # for each position in the text, how many ways lead to it


class _TooSlow(Exception):
    pass


class BoundedPattern:
    """Ignores case, and doesn't match a text on which it could take over `MOST_STEPS`."""

    def __init__(self, pattern: str) -> None:
        self._compiled = re.compile(pattern, re.IGNORECASE)
        self._tree = _parser.parse(pattern, re.IGNORECASE)
        self._atoms: dict[tuple[int, int], re.Pattern[str]] = {}
        self._text, self._steps = "", 0

    def search(self, text: str) -> re.Match[str] | None:
        return self._compiled.search(text) if self._is_quick_on(text) else None

    def fullmatch(self, text: str) -> re.Match[str] | None:
        return self._compiled.fullmatch(text) if self._is_quick_on(text) else None

    def is_slow(self) -> bool:
        """Whether a title of ordinary length, in common characters or its own, is too much."""
        own = re.sub(r"\\[a-zA-Z]|\?P<\w+>|[][(){}|?*+^$\\]", "", self._compiled.pattern)
        samples = "a", "1", "some words ", own, *set(own)
        return not all(self._is_quick_on((s * SAMPLE_LENGTH)[:SAMPLE_LENGTH]) for s in samples)

    def _is_quick_on(self, text: str) -> bool:
        self._text, self._steps = text, 0
        try:
            self._through(self._tree, Ways(range(len(text) + 1)), self._tree.state.flags)
        except (_TooSlow, RecursionError):
            return False
        return True

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MOST_STEPS:
            raise _TooSlow

    def _through(self, nodes: Any, ways: Ways, flags: int) -> Ways:
        for node in nodes:
            if not ways:
                break
            self._spend(ways.total())
            ways = self._past(node, ways, flags)
        return ways

    def _past(self, node: Any, ways: Ways, flags: int) -> Ways:
        """The ways out of one node of the parsed pattern. Where in doubt it counts too many."""
        match node[0].name, node[1]:
            case "SUBPATTERN", (_, on, off, inner):
                return self._through(inner, ways, (flags | on) & ~off)
            case "ATOMIC_GROUP", inner:
                return self._through(inner, ways, flags)
            case ("BRANCH", (_, [*branches])) | ("GROUPREF_EXISTS", (_, *branches)):
                return sum((self._through(each or (), ways, flags) for each in branches), Ways())
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT", (least, most, inner):
                return self._repeated(inner, least, most, ways, flags)
            case "ASSERT" | "ASSERT_NOT", (direction, inner):
                back = inner.getwidth()[0] if direction < 0 else 0
                starts = Ways({at - back: count for at, count in ways.items() if at >= back})
                self._through(inner, starts, flags)
                return ways
            case "GROUPREF", _:
                ends = range(len(self._text) + 1)
                return sum((Ways(dict.fromkeys(ends[at:], n)) for at, n in ways.items()), Ways())
        atom, text = self._atom(node, flags), self._text
        return Ways({found.end(): n for at, n in ways.items() if (found := atom.match(text, at))})

    def _repeated(self, inner: Any, least: int, most: int, ways: Ways, flags: int) -> Ways:
        self._spend(least)
        out = Ways() if least else ways.copy()
        for times in range(1, min(most, least + len(self._text)) + 1):
            if not (ways := self._through(inner, ways, flags)):
                break
            if times >= least:
                out.update(ways)
        return out

    def _atom(self, node: Any, flags: int) -> re.Pattern[str]:
        """A character, a class or an anchor, compiled alone."""
        if (key := (id(node), flags)) not in self._atoms:
            self._atoms[key] = _compiler.compile(_parser.SubPattern(_parser.State(), [node]), flags)
        return self._atoms[key]
