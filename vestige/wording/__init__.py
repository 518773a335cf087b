"""Everything that Vestige says, kept in the TOML files beside this one.

Code names a line by a dotted key: "errors.bad_date" is `bad_date` in errors.toml. `say` fills a
line's slots, and `lookup` returns a list or table as it is.
"""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def _page(name: str) -> dict[str, Any]:
    """Load one TOML file of wording."""
    return tomllib.loads(files(__name__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))


def lookup(key: str) -> Any:
    """Return the value at a dotted key, whose first part names the file."""
    page, *path = key.split(".")
    value = _page(page)
    for step in path:
        value = value[step]
    return value


def say(key: str, /, **slots: object) -> str:
    """Return the line at `key` with its slots filled. Braces inside a slot's value stay text."""
    line: str = lookup(key)
    return line.format(**slots)


def amount(count: int, noun: str) -> str:
    """Format a count with its noun: "1 entry", "9 entries"."""
    one, many = lookup(f"names.nouns.{noun}")
    return f"{count:,} {one if count == 1 else many}"
