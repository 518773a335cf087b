"""The rules that the user can extend: apps' categories, titles' patterns, and the parameters."""

import hashlib
import re
import tomllib
from collections.abc import Iterator
from enum import StrEnum
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from vestige.core.errors import Refused
from vestige.core.words import kebab
from vestige.features.activity.rules.backtracking import BoundedPattern
from vestige.features.activity.rules.stretches import Share, WorkType
from vestige.wording import lookup

T = TypeVar("T")

Weight = Annotated[float, Meta(ge=0, le=1000)]
Alpha = Annotated[float, Meta(ge=0.001, le=1)]
Length = Annotated[int, Meta(ge=120, le=600)]


class AppCategory(StrEnum):
    """What kind of program a window belongs to."""

    EDITOR = "editor"
    TERMINAL = "terminal"
    BROWSER = "browser"
    CHAT = "chat"
    MAIL = "mail"
    MEETING = "meeting"
    DESIGN = "design"
    DOCUMENTS = "documents"
    READER = "reader"
    SHEETS = "sheets"
    CONTAINER = "container"
    OTHER = "other"


class CutParameters(Struct, frozen=True, forbid_unknown_fields=True):
    """The weights, thresholds and lengths that decide where a sitting is cut into segments."""

    density: Weight = 0.30
    importance: Weight = 0.30
    context: Weight = 0.25
    pressure: Weight = 0.15
    fast: Alpha = 0.1
    slow: Alpha = 0.01
    high: Share = 0.65
    low: Share = 0.25
    shortest: Length = 120
    longest: Length = 600
    listening: Annotated[int, Meta(ge=0, le=14_400)] = 0  # so long without a touch isn't away


class TitleRule(Struct, frozen=True, forbid_unknown_fields=True):
    """How to read a window's title: for one app, for one category, or with neither, for all."""

    pattern: str = ""  # its groups `content` and `project` are what is taken
    app: str | None = None
    category: AppCategory | None = None
    counts_as: AppCategory | None = None
    work: WorkType | None = None


Overrides = dict[str, Any]


class RulesFile(Struct, frozen=True, forbid_unknown_fields=True):
    """One TOML file of rules: the user's, or the built-in one."""

    apps: dict[AppCategory, list[str]] = {}
    titles: list[TitleRule] = []
    parameters: Overrides = {}
    mode: dict[str, Overrides] = {}
    category: dict[AppCategory, Overrides] = {}
    app: dict[str, Overrides] = {}


class ActivityRules:
    """The rules for reading windows and cutting days: the user's, then those built in."""

    def __init__(self, text: str = "") -> None:
        self.text = text
        self.layers = _parse(text), msgspec.convert(lookup("windows.rules"), RulesFile)
        self.version = hashlib.sha256(msgspec.json.encode(self.layers)).hexdigest()[:16]
        self.by_mode = any(layer.mode for layer in self.layers)
        self.own_patterns = dict(_patterns(self.layers[0]))  # by their places in the file

    def slow_place(self) -> str | None:
        """Return the place of the first pattern in the user's file that is too slow, or None."""
        patterns = self.own_patterns.items()
        return next((place for place, each in patterns if BoundedPattern(each).is_slow()), None)

    def parameters(self, mode: tuple[str, ...], category: AppCategory, app: str) -> CutParameters:
        """Return the cutting parameters for a window in a mode.

        The defaults are overridden by the mode (under any of its names), the category, then the
        app.
        """
        layers, names = self.layers[::-1], [name.casefold() for name in mode]
        levels = [
            *(layer.parameters for layer in layers),
            *(_overrides_for(layer.mode, name) for name in names for layer in layers),
            *(layer.category.get(category, {}) for layer in layers),
            *(_overrides_for(layer.app, app_key(app)) for layer in layers),
        ]
        return CutParameters(**{name: value for level in levels for name, value in level.items()})


def app_key(app: str) -> str:
    """Return an app's name as rules compare it: in lower case, without ".exe"."""
    return app.strip().casefold().removesuffix(".exe")


def _overrides_for(tables: dict[str, Overrides], name: str) -> Overrides:
    """Return the table of overrides with this name, whatever its case, or an empty one."""
    return next((table for key, table in tables.items() if app_key(key) == name), {})


def _parse(text: str) -> RulesFile:
    """Parse the user's rules file, and refuse bad TOML, patterns or parameters."""
    try:
        layer = _convert(_fold_case(tomllib.loads(text)), RulesFile, "")
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise Refused("activity.errors.bad_rules", reason=error) from None
    for place, pattern in _patterns(layer):
        try:
            re.compile(pattern)
        except (re.error, OverflowError, RecursionError) as error:
            raise Refused("activity.errors.bad_rules", reason=f"{place}: {error}") from None
    tables = {"parameters": layer.parameters}
    for level in ("mode", "category", "app"):
        tables |= {f"{level}.{key}": table for key, table in getattr(layer, level).items()}
    for place, table in tables.items():
        given = _convert(layer.parameters | table, CutParameters, f"[{place}]: ")
        weights = given.density + given.importance + given.context + given.pressure
        if given.low > given.high or given.shortest > given.longest or not weights:
            raise Refused("activity.errors.odd_parameters", place=place)
    return layer


def _fold_case(value: Any, key: str = "") -> Any:
    """Return parsed TOML with its keys, categories and work types in lower case."""
    if isinstance(value, dict):
        return {name.lower(): _fold_case(inner, name.lower()) for name, inner in value.items()}
    if isinstance(value, list):
        return [_fold_case(inner) for inner in value]
    named = isinstance(value, str) and key in ("category", "counts_as", "work")
    return kebab(value) if named else value


def _convert(value: object, kind: type[T], place: str) -> T:
    """Convert parsed TOML to a struct, or refuse it with the place of the fault."""
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise Refused("activity.errors.bad_rules", reason=f"{place}{error}") from None


def _patterns(layer: RulesFile) -> Iterator[tuple[str, str]]:
    """Yield (its place in the file, the pattern) for each regular expression in a rules file."""
    for category, apps in layer.apps.items():
        yield from ((f"apps.{category}[{n}]", app) for n, app in enumerate(apps))
    for n, rule in enumerate(layer.titles):
        yield f"titles[{n}].pattern", rule.pattern
        yield f"titles[{n}].app", rule.app or ""
