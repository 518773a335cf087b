"""What sets one thing apart from other work of its type: a project, a site or a document."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from vestige.features.activity.rules.config import AppCategory
from vestige.features.activity.rules.stretches import WorkType
from vestige.features.activity.rules.titles import MESSAGING, WindowInfo

Ints = NDArray[np.int_]

BOUT = 600  # a longer gap in a kind of work, and what went before says nothing of what comes
STAY, STRAY, MOSTLY = 900, 180, 0.8  # a stay: so long on one subject, and never longer off it

_OWN, _CODE, _MESSAGES, _FIRST_BY_CONTENT = range(4)
_BY_CONTENT = WorkType.WRITING, WorkType.READING, WorkType.DESIGNING, WorkType.FORMS


def assign_projects(
    times: Ints, window: Ints, windows: Sequence[WindowInfo]
) -> tuple[list[str], Ints]:
    """Return the projects' names, and which of them each second of activity belongs to.

    Code is of the project last named. Other work is of the site or document last stayed on, so
    going to and fro among several is one thing, and a long time on each of two is two.
    """
    names = {"": 0}
    known = {each.project for each in windows if _project_group(each) == _CODE}
    own = [names.setdefault(each.project, len(names)) for each in windows]
    subjects = [names.setdefault(_subject(each, known), len(names)) for each in windows]
    project, subject = np.array(own)[window], np.array(subjects)[window]
    kinds = [_project_group(each) for each in windows]
    kind = np.array(kinds)[window]
    for number in set(kinds) - {_OWN}:
        seconds = np.flatnonzero(kind == number)
        for bout in split_at_gaps(seconds, times[seconds], BOUT):
            named = subject[bout] if number == _CODE else _stays(subject[bout])
            if named.any():
                latest = np.where(named, np.arange(len(bout)), named.astype(bool).argmax())
                project[bout] = named[np.maximum.accumulate(latest)]
    return list(names), project


def _project_group(window: WindowInfo) -> int:
    """Return the number of the group of windows among which this one shares a project."""
    if window.category in MESSAGING:
        return _MESSAGES
    if window.work in (WorkType.CODING, WorkType.REVIEWING):
        return _CODE
    if window.work in _BY_CONTENT and not window.project:
        return _FIRST_BY_CONTENT + _BY_CONTENT.index(window.work)
    return _OWN


def _subject(window: WindowInfo, known: set[str]) -> str:
    """Return what a window is about: its project if it holds code, or else its document.

    Chat and mail give their category. A terminal with no project gives the first `known` project in
    its title, or "".
    """
    if window.category in MESSAGING:
        return window.category.value
    if window.category is AppCategory.TERMINAL and not window.project:
        return next((w for w in re.findall(r"[\w.-]+", window.content) if w in known), "")
    return window.project if _project_group(window) == _CODE else window.content


def _stays(subject: Ints) -> Ints:
    """Return the subject of each second in a long stay on one subject, and 0 for the rest."""
    stays = np.zeros_like(subject)
    for each in np.flatnonzero(np.bincount(subject) >= STAY):
        seconds = np.flatnonzero(subject == each)
        for spell in split_at_gaps(seconds, seconds, STRAY):
            if len(spell) >= max(STAY, MOSTLY * (spell[-1] - spell[0])):
                stays[spell] = each
    return stays


def split_at_gaps(values: Ints, times: Ints, gap: int) -> list[Ints]:
    """Split the values wherever their times are further apart than `gap`."""
    return np.split(values, np.flatnonzero(np.diff(times) > gap) + 1)
