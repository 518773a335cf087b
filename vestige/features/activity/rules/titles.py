"""Reading a window: its category, its work type, and the document, site or channel in its title."""

import re
from functools import cache, lru_cache

from msgspec import Struct

from vestige.features.activity.rules.backtracking import BoundedPattern
from vestige.features.activity.rules.config import ActivityRules, AppCategory, TitleRule, app_key
from vestige.features.activity.rules.stretches import WorkType
from vestige.wording import lookup

LONGEST_CONTENT = 80
MESSAGING = (AppCategory.CHAT, AppCategory.MAIL)

_WORK = {
    AppCategory.EDITOR: WorkType.CODING,
    AppCategory.TERMINAL: WorkType.CODING,
    AppCategory.BROWSER: WorkType.READING,
    AppCategory.MEETING: WorkType.MEETING,
    AppCategory.DESIGN: WorkType.DESIGNING,
    AppCategory.DOCUMENTS: WorkType.WRITING,
    AppCategory.READER: WorkType.READING,
    AppCategory.SHEETS: WorkType.FORMS,
}
_TRIMMINGS = re.compile("|".join(lookup("windows.trimmings")), re.IGNORECASE)
_LAST_PART = re.compile(r".* [-—–|] ")

_Pattern = re.Pattern[str] | BoundedPattern


class WindowInfo(Struct, frozen=True, gc=False):
    """What a window's app and title say about the work in it."""

    app: str
    category: AppCategory
    work: WorkType  # as far as the title tells
    content: str
    project: str = ""  # what sets it apart from other work of its type


class TitleReader:
    """Reads windows' apps and titles by a set of rules, and caches the results."""

    def __init__(self, rules: ActivityRules) -> None:
        self._rules = rules
        self._own = {pattern: BoundedPattern(pattern) for pattern in rules.own_patterns.values()}
        self._for_app = cache(self._find_rules)
        self.read = lru_cache(20_000)(self._read)

    def inside(self, app: str, title: str) -> WindowInfo:
        """Read the window shown inside a remote desktop or a virtual machine.

        Where no app is given, it is taken from the end of the title.
        """
        return self.read(app or _LAST_PART.sub("", title), title)

    def _read(self, app: str, title: str) -> WindowInfo:
        """Work out a window's category, work type, document and project from its app and title."""
        category, rules = self._for_app(app)
        title = " ".join(title.split())
        content, project, work = _TRIMMINGS.sub("", title).strip(), "", None
        for pattern, rule in rules:
            if found := pattern.search(content) or pattern.search(title):
                groups = found.groupdict()
                content, project = groups.get("content") or content, groups.get("project") or ""
                category, work = rule.counts_as or category, rule.work
                break
        work = work or _WORK.get(category, WorkType.OTHER)
        if category in MESSAGING:
            project = AppCategory.CHAT.value
        elif work is WorkType.OTHER:
            project = project or app_key(app)
        app = re.sub(r"(?i)\.exe$", "", app)
        return WindowInfo(app, category, work, content.strip()[:LONGEST_CONTENT] or app, project)

    def _compile(self, pattern: str) -> _Pattern:
        """Compile a rule's pattern, with a bound on its time if it is the user's."""
        return self._own.get(pattern) or re.compile(pattern, re.IGNORECASE)

    def _find_rules(self, app: str) -> tuple[AppCategory, list[tuple[_Pattern, TitleRule]]]:
        """Return an app's category, and the title rules that apply to it with their patterns."""

        def names_it(pattern: str) -> bool:
            return any(map(self._compile(pattern).fullmatch, (app_key(app), app)))

        layers = self._rules.layers
        found = (
            c for layer in layers for c, apps in layer.apps.items() if any(map(names_it, apps))
        )
        category = next(found, AppCategory.OTHER)
        return category, [
            (self._compile(rule.pattern), rule)
            for layer in layers
            for rule in layer.titles
            if rule.category in (None, category) and (rule.app is None or names_it(rule.app))
        ]
