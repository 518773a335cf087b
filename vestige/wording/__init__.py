"""Everything that Vestige says, kept in the TOML files beside this one."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def _page(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__name__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))


def lookup(key: str) -> Any:
    """The value at a dotted key, whose first part names the file."""
    page, *path = key.split(".")
    value = _page(page)
    for step in path:
        value = value[step]
    return value


def say(key: str, /, **slots: object) -> str:
    """The line at `key` with its slots filled. Braces inside a slot's value stay text."""
    line: str = lookup(key)
    return line.format(**slots)


def amount(count: int, noun: str) -> str:
    """A count with its noun: "1 entry", "9 entries"."""
    one, many = lookup(f"names.nouns.{noun}")
    return f"{count:,} {one if count == 1 else many}"
