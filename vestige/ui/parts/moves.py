"""A pattern's state, and the moves that the user can make from it."""

from functools import partial

from kivy.uix.widget import Widget

from vestige.api.patterns import MovePattern, Undo
from vestige.core.patterns.lifecycle import TRANSITIONS, Move, PatternState
from vestige.core.patterns.pattern import Pattern, Standing
from vestige.ui import theme
from vestige.ui.phrasing import day, dotted
from vestige.ui.screen import Screen
from vestige.ui.theme import Colour
from vestige.ui.widgets.controls import Button, Weight
from vestige.wording import amount, say

USER_MOVES = (Move.SKIP, Move.DROP, Move.RESTART)


def colour_of(pattern: Pattern) -> Colour:
    """Return a pattern's colour: its label's, or amber if it has no label."""
    label = pattern.signature.key.label
    return theme.LABELS[label] if label else theme.AMBER


def summary(pattern: Pattern) -> str:
    """Word a pattern's count of entries, its state unless active, and if it could be chance."""
    life = pattern.life
    until = life.skipped_until and day(life.skipped_until.astimezone().date())
    return dotted(
        amount(len(pattern.entries), "entry"),
        None if life.state is PatternState.ACTIVE else say(f"app.states.{life.state}", until=until),
        say("app.patterns.chance") if pattern.standing is Standing.COULD_BE_CHANCE else None,
    )


def move_buttons(screen: Screen, pattern: Pattern, weight: Weight) -> list[Widget]:
    """Return whichever of the Skip, Drop and Restart buttons the pattern's state allows."""

    async def make(move: Move) -> None:
        await screen.ask(MovePattern(pattern.id, move))
        undo = partial(screen.shell.run, screen.ask, Undo())
        screen.shell.show_toast(say(f"app.moves.{move}.done", title=pattern.title), undo)

    return [
        Button(say(f"app.moves.{move}.name"), screen.task_action(make, move), weight)
        for move in USER_MOVES
        if (pattern.life.state, move) in TRANSITIONS
    ]
