"""Regular expressions from the user, which are never run where they would take too long.

`re` has no timeout, and nothing interrupts it on a thread. So the steps that it could take on a
text are counted first. All the paths to one position are carried as one number, which
makes counting quick even where matching would take years.
"""

import re
from collections import Counter
from re import _compiler, _parser  # type: ignore[attr-defined]
from typing import Any

MOST_STEPS = 2_000_000  # some tens of milliseconds
SAMPLE_LENGTH = 100

PathCounts = Counter[int]  # for each position in the text, how many paths lead to it


class _TooSlow(Exception):
    """The count of steps has passed `MOST_STEPS`."""


class BoundedPattern:
    """A regular expression that ignores case, and gives up rather than run for long.

    It doesn't match a text on which it could take over `MOST_STEPS`.
    """

    def __init__(self, pattern: str) -> None:
        self._compiled = re.compile(pattern, re.IGNORECASE)
        self._tree = _parser.parse(pattern, re.IGNORECASE)
        self._atoms: dict[tuple[int, int], re.Pattern[str]] = {}
        self._text, self._steps = "", 0

    def search(self, text: str) -> re.Match[str] | None:
        """Return the first match anywhere in the text, or None if that could be too slow."""
        return self._compiled.search(text) if self._is_quick_on(text) else None

    def fullmatch(self, text: str) -> re.Match[str] | None:
        """Return a match of the whole text, or None if that could be too slow."""
        return self._compiled.fullmatch(text) if self._is_quick_on(text) else None

    def is_slow(self) -> bool:
        """Return whether matching would take too long on a title of ordinary length.

        It is tried on runs of common characters, and of those in the pattern itself.
        """
        own = re.sub(r"\\[a-zA-Z]|\?P<\w+>|[][(){}|?*+^$\\]", "", self._compiled.pattern)
        samples = "a", "1", "some words ", own, *set(own)
        return not all(self._is_quick_on((s * SAMPLE_LENGTH)[:SAMPLE_LENGTH]) for s in samples)

    def _is_quick_on(self, text: str) -> bool:
        """Return whether matching this text would take at most `MOST_STEPS`."""
        self._text, self._steps = text, 0
        try:
            self._paths_after_nodes(
                self._tree, PathCounts(range(len(text) + 1)), self._tree.state.flags
            )
        except (_TooSlow, RecursionError):
            return False
        return True

    def _add_steps(self, steps: int) -> None:
        """Add to the count of steps, and raise `_TooSlow` once it is over the limit."""
        self._steps += steps
        if self._steps > MOST_STEPS:
            raise _TooSlow

    def _paths_after_nodes(self, nodes: Any, paths: PathCounts, flags: int) -> PathCounts:
        """Count the paths to each position in the text after a run of the pattern's nodes."""
        for node in nodes:
            if not paths:
                break
            self._add_steps(paths.total())
            paths = self._paths_after_node(node, paths, flags)
        return paths

    def _paths_after_node(self, node: Any, paths: PathCounts, flags: int) -> PathCounts:
        """Count the paths to each position after one node. Where in doubt, count too many."""
        match node[0].name, node[1]:
            case "SUBPATTERN", (_, on, off, inner):
                return self._paths_after_nodes(inner, paths, (flags | on) & ~off)
            case "ATOMIC_GROUP", inner:
                return self._paths_after_nodes(inner, paths, flags)
            case ("BRANCH", (_, [*branches])) | ("GROUPREF_EXISTS", (_, *branches)):
                return sum(
                    (self._paths_after_nodes(each or (), paths, flags) for each in branches),
                    PathCounts(),
                )
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT", (least, most, inner):
                return self._paths_after_repeat(inner, least, most, paths, flags)
            case "ASSERT" | "ASSERT_NOT", (direction, inner):
                back = inner.getwidth()[0] if direction < 0 else 0
                starts = PathCounts({at - back: count for at, count in paths.items() if at >= back})
                self._paths_after_nodes(inner, starts, flags)
                return paths
            case "GROUPREF", _:
                ends = range(len(self._text) + 1)
                return sum(
                    (PathCounts(dict.fromkeys(ends[at:], n)) for at, n in paths.items()),
                    PathCounts(),
                )
        atom, text = self._atom(node, flags), self._text
        return PathCounts(
            {found.end(): n for at, n in paths.items() if (found := atom.match(text, at))}
        )

    def _paths_after_repeat(
        self, inner: Any, least: int, most: int, paths: PathCounts, flags: int
    ) -> PathCounts:
        """Count the paths to each position after `inner` has matched `least` to `most` times."""
        self._add_steps(least)
        out = PathCounts() if least else paths.copy()
        for times in range(1, min(most, least + len(self._text)) + 1):
            if not (paths := self._paths_after_nodes(inner, paths, flags)):
                break
            if times >= least:
                out.update(paths)
        return out

    def _atom(self, node: Any, flags: int) -> re.Pattern[str]:
        """Return one character, class or anchor of the pattern, compiled alone."""
        if (key := (id(node), flags)) not in self._atoms:
            self._atoms[key] = _compiler.compile(_parser.SubPattern(_parser.State(), [node]), flags)
        return self._atoms[key]
