"""In place of everything, when no engine can be kept running."""

from vestige.ui.phrasing import trouble
from vestige.ui.screen import Screen, content
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import Action, Button, Weight
from vestige.ui.widgets.layout import space
from vestige.ui.widgets.notices import blank
from vestige.ui.widgets.scroll import Scroll
from vestige.wording import say


class Stopped(Screen):
    def __init__(self, shell: Shell, reason: str, try_again: Action) -> None:
        super().__init__(shell)
        again = Button(say("app.try_again"), try_again, Weight.PRIMARY)
        self.hold(
            [Scroll(content(space(72), blank(say("app.engine.stopped"), trouble(reason), again)))]
        )

    async def refresh(self) -> None:
        self.shell.dismiss_toast()  # the calls that failed with the engine have said the same
