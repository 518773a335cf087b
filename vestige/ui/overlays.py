"""What lies over a screen for a moment: a line with an undo, or a sheet of choices."""

from typing import Any

from kivy.metrics import dp
from kivy.uix.anchorlayout import AnchorLayout
from kivy.uix.widget import Widget

from vestige.ui import theme
from vestige.ui.widgets.controls import Action, Button, Weight
from vestige.ui.widgets.layout import Column, Row, paint
from vestige.ui.widgets.text import Text
from vestige.wording import say


class Toast(Column):
    """A brief message at the foot of the screen, with an optional Undo button."""

    def __init__(self, line: str, undo: Action | None) -> None:
        button = Button(say("app.undo"), undo, Weight.QUIET) if undo else None
        words = Column(Text(line, theme.ASIDE, theme.INK), pad=(0, 14))
        card = Row(words, button, gap=theme.GAP, pad=(18, 0, theme.GAP if undo else 18, 0))
        paint(card, theme.RAISED, 14)
        super().__init__(card)
        self.undo, self._card = undo, card

    def sit_above(self, footer: Widget) -> None:
        """Move the toast up so that it doesn't cover the screen's footer."""
        self.padding = (dp(12), 0, dp(12), footer.height or dp(12))

    def on_touch_down(self, touch: Any) -> bool:
        """Keep a touch on the toast from reaching the screen under it."""
        return bool(super().on_touch_down(touch) or self._card.collide_point(*touch.pos))


class Sheet(AnchorLayout):
    """A dialog that rises from the bottom of the window. A tap outside it dismisses it."""

    def __init__(self, title: str, *children: Widget, dismiss: Action) -> None:
        super().__init__(anchor_y="bottom")
        card = Column(Text(title, theme.TITLE), *children, gap=theme.GAP, pad=(theme.MARGIN,))
        self._card, self._dismiss = card, dismiss
        paint(self, (0, 0, 0, 0.7))
        paint(card, theme.SURFACE, 24)
        self.add_widget(Column(card, pad=(theme.GAP,)))

    def on_touch_down(self, touch: Any) -> bool:
        """Take every touch, and dismiss the sheet if it fell outside."""
        if not super().on_touch_down(touch) and not self._card.collide_point(*touch.pos):
            self._dismiss()
        return True
