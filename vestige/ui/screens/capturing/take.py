"""What Capture shows while it listens."""

import math

from vestige.api.events import Listening
from vestige.core.audio import TAKE_SECONDS
from vestige.ui import theme
from vestige.ui.widgets.dial import LevelMeter
from vestige.ui.widgets.layout import Column, centred, filling, space
from vestige.ui.widgets.text import Text
from vestige.wording import say

LAST_SECONDS = 5


class TakeView(Column):
    """The countdown and the loudness meter that are shown while recording."""

    def __init__(self) -> None:
        self._meter, self._count = LevelMeter(), Text(str(TAKE_SECONDS), theme.NUMERAL, hug=True)
        # Words said before the microphone is open are lost, so it doesn't claim to listen yet.
        self._caption = Text(say("app.capture.opening"), theme.ASIDE, hug=True)
        middle = centred(self._count), centred(self._caption), space(theme.APART), self._meter
        super().__init__(filling(space()), *middle, filling(space()))
        filling(self)

    def hear(self, heard: Listening) -> None:
        """Update the meter and the countdown from the microphone's latest report."""
        self._meter.hear(heard.level)
        self._caption.show(say("app.capture.seconds_left"))
        self._count.show(str(math.ceil(heard.seconds_left)))
        self._count.color = theme.AMBER if heard.seconds_left <= LAST_SECONDS else theme.INK
