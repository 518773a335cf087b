"""A line of Vestige's in which the user's own words are set in their serif."""

import re
from collections.abc import Sequence

from kivy.utils import escape_markup

from vestige.ui import theme
from vestige.ui.widgets.text import Text

SERIF_SCALE = 1.13  # its letters are smaller than the sans's at the same size

_QUOTE = re.compile("“[^”]*”")


class TextWithQuotes(Text):
    """Text in which anything between quotation marks is set in the user's serif."""

    text: str
    markup: bool

    def show(self, words: str, marks: Sequence[str] = ()) -> None:
        """Replace the text, setting its quotations in the serif."""
        super().show(words, marks)
        size = round(self.font_size * SERIF_SCALE)
        self.text = _QUOTE.sub(
            lambda quote: f"[font={theme.SERIF}][size={size}]{quote[0]}[/size][/font]",
            self.text if self.markup else escape_markup(self.text),
        )
        self.markup = True
