"""In place of everything, when no engine can be kept running."""

from collections.abc import Awaitable, Callable

from vestige.ui.phrasing import trouble
from vestige.ui.screen import Screen, content
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import Button, Weight
from vestige.ui.widgets.layout import space
from vestige.ui.widgets.notices import blank
from vestige.ui.widgets.scroll import Scroll
from vestige.wording import say


class Stopped(Screen):
    def __init__(self, shell: Shell, reason: str, begin: Callable[[], Awaitable[None]]) -> None:
        super().__init__(shell)

        def revive() -> None:
            shell.engine.revive()
            shell.switch(shell.tabs[0])
            shell.run(begin)

        again = Button(say("app.try_again"), revive, Weight.PRIMARY)
        self.hold(
            [Scroll(content(space(72), blank(say("app.engine.stopped"), trouble(reason), again)))]
        )

    async def refresh(self) -> None:
        self.shell.dismiss_toast()  # the calls that failed with the engine have said the same
