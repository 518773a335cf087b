"""The moment before the engine has said how large the text is, and where to begin."""

from typing import TYPE_CHECKING

from vestige.ui.screen import Screen
from vestige.ui.widgets.layout import centred, filling, space
from vestige.ui.widgets.notices import mark

if TYPE_CHECKING:
    from vestige.ui.shell import Shell


class Opening(Screen):
    def __init__(self, shell: "Shell") -> None:
        super().__init__(shell)
        self.hold([filling(space()), centred(mark(150, 0.8)), space(180), filling(space())])
