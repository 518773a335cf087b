"""The command for the names and medicines that speech should get right."""

import click
from rich.console import RenderableType

from vestige.api.speech_words import AddWords, ListWords, RemoveWords
from vestige.cli.session import Session, engine_command
from vestige.cli.terminal import grid, text
from vestige.core.speech_words import SpeechWord
from vestige.engine import Engine
from vestige.wording import say


@click.command()
@click.argument("action", type=click.Choice(["add", "remove"]), required=False)
@click.argument("names", metavar="[WORD]...", nargs=-1)
@engine_command()
async def words(
    session: Session, engine: Engine, action: str | None, names: tuple[str, ...]
) -> None:
    """List, add or remove the names that speech should get right."""
    if action and not names:
        raise click.UsageError(say("speech.words.which", action=action))
    if action:
        await engine.ask(AddWords(names) if action == "add" else RemoveWords(names))
    listed = await engine.ask(ListWords())
    session.print_result(lambda: [each.word for each in listed], lambda: _view(listed))


def _view(listed: list[SpeechWord]) -> RenderableType:
    """Return the words, one to a line, with a note beside those that were learned."""
    learned = say("speech.words.learned")
    rows = [(text(each.word), text(learned if each.learned else "", "faint")) for each in listed]
    return grid(*rows) if rows else text(say("speech.words.none"))


COMMANDS = [words]
