"""The commands that list tags, and rename, merge or define them."""

import shlex

import click
from rich.console import Group
from rich.text import Text

from vestige.api.tags import DefineTag, ListTags, MergeTags, TagList, UndoTagChange
from vestige.cli.entry_views import short_id
from vestige.cli.session import Session, engine_command, unless_subcommand
from vestige.cli.terminal import grid, print_hint, text
from vestige.engine import Engine
from vestige.wording import amount, say

MERGES_SUGGESTED = 5


@click.group(invoke_without_command=True)
@unless_subcommand
async def tags(session: Session, engine: Engine) -> None:
    """List your tags, or rename, merge or define them."""
    found = await engine.ask(ListTags())
    # Not a grid, which takes seconds to measure the thousands of tags in a long diary.
    width = max([5, *(len(f"{tag.count:,}") for tag in found.tags[:1])])
    rows = [
        Text.assemble((f"{tag.count:>{width},}  ", "faint"), text(tag.shown)) for tag in found.tags
    ]
    session.print_result(lambda: _tags_json(found), lambda: Group(*rows))
    if not rows:
        print_hint(say("tags.cli.none"))
    for pair in found.likely[:MERGES_SUGGESTED]:
        tag, into = pair.tag.shown, pair.into.shown
        print_hint(say("tags.cli.likely", tag=tag, into=into, command=shlex.join([into, tag])))


@tags.command()
@click.argument("into")
@click.argument("others", metavar="A B…", nargs=-1, required=True)
@engine_command()
async def merge(session: Session, engine: Engine, into: str, others: tuple[str, ...]) -> None:
    """Put the tag INTO in place of the others, on every entry, old and new."""
    await _change(session, engine, MergeTags(into, others))


@tags.command()
@click.argument("old")
@click.argument("new")
@engine_command()
async def rename(session: Session, engine: Engine, old: str, new: str) -> None:
    """Give a tag another name, on every entry, old and new."""
    await _change(session, engine, MergeTags(new, (old,)))


@tags.command()
@click.argument("name")
@click.argument("words", metavar="WORDS…", nargs=-1, required=True)
@engine_command()
async def define(session: Session, engine: Engine, name: str, words: tuple[str, ...]) -> None:
    """Give the tag NAME to every entry with any of these words. Put a phrase in quotes."""
    await _change(session, engine, DefineTag(name, words))


@tags.command()
@engine_command()
async def changes(session: Session, engine: Engine) -> None:
    """List your renames, merges and definitions, oldest first."""
    rules = (await engine.ask(ListTags())).rules
    session.print_result(
        lambda: rules, lambda: grid(*((short_id(r.id), text(r.told)) for r in rules))
    )
    if not rules:
        print_hint(say("tags.cli.no_changes"))


@tags.command()
@click.argument("change", metavar="[ID]", required=False)
@engine_command()
async def undo(session: Session, engine: Engine, change: str | None) -> None:
    """Take back the last rename, merge or definition, or the one with this id."""
    undone = await engine.ask(UndoTagChange(change))
    await _report(session, engine, say("tags.cli.undone", told=undone.told))


async def _change(session: Session, engine: Engine, call: MergeTags | DefineTag) -> None:
    """Rename, merge or define a tag, and print the change with its count of entries."""
    change = await engine.ask(call)
    entries = amount(change.entries, "entry")
    await _report(session, engine, say("tags.cli.changed", told=change.rule.told, entries=entries))


async def _report(session: Session, engine: Engine, line: str) -> None:
    """Print a line about a change, or as JSON the tags as they now stand."""
    found = await engine.ask(ListTags())
    session.print_result(lambda: _tags_json(found), lambda: text(line))


def _tags_json(found: TagList) -> list[dict[str, object]]:
    """Return the tags as the list that `--json` prints."""
    return [{"tag": tag.name, "count": tag.count, "shown": tag.shown} for tag in found.tags]


COMMANDS = [tags]
