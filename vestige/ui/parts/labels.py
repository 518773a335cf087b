"""The labels, each with a line on what it means, for wherever one is chosen."""

from collections.abc import Callable, Iterable
from functools import partial

from kivy.uix.widget import Widget

from vestige.core.reading.readings import Label
from vestige.ui.widgets.controls import Option
from vestige.wording import say


def label_options(
    chosen: str | None, choose: Callable[[Label], object], among: Iterable[Label] = Label
) -> list[Widget]:
    """Return an option for each label, with `chosen` marked."""
    return [
        Option(
            each.shown, say(f"names.label_meanings.{each}"), partial(choose, each), each == chosen
        )
        for each in among
    ]
