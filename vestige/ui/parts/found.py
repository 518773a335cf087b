"""An entry that a search found, cut to the words around its match."""

from kivy.uix.widget import Widget

from vestige.core.search import Found
from vestige.ui import theme
from vestige.ui.parts.entry_row import entry_heading
from vestige.ui.phrasing import when
from vestige.ui.snippets import snippet
from vestige.ui.widgets.controls import Action, Tap
from vestige.ui.widgets.layout import Column
from vestige.ui.widgets.text import Text


def found_row(found: Found, action: Action) -> Widget:
    words, spans = snippet(found)
    text = Text(words, theme.QUOTE)
    text.mark_spans(spans)
    heading = entry_heading(found.entry, when(found.entry.moment))
    return Tap(action, Column(heading, text, gap=6), pad=(0, 3))
