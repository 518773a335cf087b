"""In place of everything, when no engine can be kept running."""

from contextlib import suppress

from kivy.uix.widget import Widget

from vestige.core.errors import StoreTrouble
from vestige.device.host import this_computer
from vestige.ui import theme
from vestige.ui.phrasing import error_message
from vestige.ui.screen import Screen, content
from vestige.ui.screens.settings.self_check import SelfCheckScreen
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import Action, Button, Weight
from vestige.ui.widgets.layout import centred
from vestige.ui.widgets.notices import empty_state
from vestige.ui.widgets.scroll import Scroll
from vestige.ui.widgets.text import Text
from vestige.wording import say


class StoppedScreen(Screen):
    """Says why the engine stopped, and offers to try again or to recover a damaged store.

    With no engine to ask, it examines and recovers the store from the app's own process.
    """

    def __init__(self, shell: Shell, reason: str, try_again: Action) -> None:
        super().__init__(shell)
        self._host, self._try_again, self._examined = this_computer(), try_again, False
        self._show(
            "app.engine.stopped",
            [error_message(reason)],
            _primary_button("app.try_again", try_again),
            Button(say("self_check.app.offer"), self.opening(SelfCheckScreen)),
        )

    async def refresh(self) -> None:
        """Check the store once, and offer recovery if it is damaged."""
        from vestige.handlers.doctor import diagnose

        if not self._examined:
            self.shell.dismiss_toast()  # the calls that failed with the engine have said the same
            with suppress(StoreTrouble):
                if damage := await diagnose(self._host):
                    self._offer_recovery(error_message(damage))
            self._examined = True

    def _offer_recovery(self, damage: str) -> None:
        """Show what is damaged, with buttons to recover and to try again."""
        recover = _primary_button("doctor.app.recover", self.task_action(self._recover, damage))
        again = Button(say("app.try_again"), self._try_again)
        self._show("doctor.app.damaged", [damage, say("doctor.app.offer")], recover, again)

    async def _recover(self, damage: str) -> None:
        """Recover the damaged store, and show what was saved."""
        from vestige.handlers.doctor import recover

        self._show("doctor.app.recovering", [""])
        try:
            recovery = await recover(self._host)
        except Exception:
            self._offer_recovery(damage)
            raise
        told = recovery.lines() if recovery else [say("doctor.nothing_to_recover")]
        self._show(
            "doctor.app.recovered", told, _primary_button("doctor.app.go_on", self._try_again)
        )

    def _show(self, title: str, told: list[str], *buttons: Widget) -> None:
        """Fill the screen with a title, some lines and buttons."""
        more = (Text(line, theme.ASIDE, align="center") for line in told[1:])
        self.hold(
            [Scroll(content(empty_state(say(title), told[0]), *more, *map(centred, buttons)))]
        )


def _primary_button(label: str, action: Action) -> Widget:
    """Build a primary button. `label` is the key of its wording."""
    return Button(say(label), action, Weight.PRIMARY)
