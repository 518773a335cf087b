"""The tags that say what the user was doing at the computer before an entry.

Stored patterns hold these tags, so the rules for patterns must know how to rank and word them.
"""

from collections.abc import Mapping

from msgspec import Struct

from vestige.wording import lookup, say

PREFIX = "activity:"  # no entry's own tag has a colon in it
LONG_PREFIX, MODE_PREFIX = f"{PREFIX}long-", f"{PREFIX}mode-"
LONG_SECONDS = 90 * 60


class TagWording(Struct, frozen=True):
    """What an activity tag stands for: `short` for a title, and `whole` for a sentence."""

    short: str
    whole: str


def vagueness(tag: str | None) -> int:
    """Return how little an activity tag says: 0 for long work, 1 for any work, 2 for a mode."""
    return 0 if not tag or tag.startswith(LONG_PREFIX) else 2 if tag.startswith(MODE_PREFIX) else 1


def describe_tag(tag: str, mode_names: Mapping[str, str]) -> TagWording:
    """Put an activity tag into words. A mode that isn't in `mode_names` has its preset's name."""
    if tag.startswith(MODE_PREFIX):
        mode = tag.removeprefix(MODE_PREFIX)
        name = mode_names.get(mode) or lookup("activity.kinds").get(mode, mode)
        return TagWording(name, say("activity.context.mode", name=name))
    work = tag.removeprefix(LONG_PREFIX).removeprefix(PREFIX)
    doing = lookup("activity.doing").get(work, work)
    if not tag.startswith(LONG_PREFIX):
        return TagWording(doing, doing)
    whole = say("activity.context.long", doing=doing, minutes=LONG_SECONDS // 60)
    return TagWording(say("activity.context.long_title", doing=doing), whole)
