"""A reading's values in words."""

from kivy.uix.widget import Widget

from vestige.core.reading.readings import Commitment, Label, Verdict
from vestige.ui import theme
from vestige.ui.phrasing import quoted
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import badge
from vestige.wording import say

_VERDICT_LOOKS = {
    Verdict.CONSENSUS: (theme.SOFT, Glyph.CHECK),
    Verdict.CONSENSUS_WITH_CONFLICT: (theme.SOFT, Glyph.CHECK),
    Verdict.CANDIDATE: (theme.AMBER, None),
    Verdict.AMBIGUOUS: (theme.FAINT, None),
    Verdict.CLOCK: (theme.SOFT, Glyph.WAITING),
    Verdict.RULE: (theme.MIST, Glyph.PERSONA),
    Verdict.USER: (theme.MIST, Glyph.PERSONA),
}


def verdict_chip(verdict: Verdict) -> Widget:
    """Return a badge that says how a value was decided, as by consensus or by the user."""
    return badge(say(f"app.verdicts.{verdict}"), *_VERDICT_LOOKS[verdict])


def describe_value(value: object) -> str:
    """Word any value of a reading for display: a label, tags or a commitment."""
    match value:
        case bool():
            return say("app.yes" if value else "app.no")
        case Label():
            return value.shown
        case Verdict():
            return say(f"app.verdicts.{value}").lower()
        case Commitment(quote, topic):
            return quoted(quote) + (f" ({topic})" if topic else "")
        case dict():
            return ", ".join(f"{name}: {describe_value(item)}" for name, item in value.items())
        case [_, *_]:
            return ", ".join(map(describe_value, value))
        case None | []:
            return say("app.none")
    return str(value)
