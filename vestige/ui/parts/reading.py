"""An entry as Capture and Entry both show it: its words, its label, and what Vestige says."""

from collections.abc import Callable, Iterator, Sequence

from kivy.uix.widget import Widget

from vestige.core.entries import Entry, Status
from vestige.core.reading.care import why_quiet
from vestige.core.reading.readings import Lens
from vestige.ui import theme
from vestige.ui.shell import Shell
from vestige.ui.theme import Colour, Glyph
from vestige.ui.widgets.controls import Action, Button, Chip, Chips, Tap, badge
from vestige.ui.widgets.layout import Card, Column, Flow, Row, paint
from vestige.ui.widgets.notices import notice_card
from vestige.ui.widgets.text import Icon, Text, overline
from vestige.wording import say

PIECE = 700  # characters in one label, which is one texture and must fit the GPU's limit


def label_or_status(entry: Entry) -> tuple[str, Colour, Glyph | None]:
    """Return the words, colour and icon for an entry's label, or for why none is shown.

    None is shown for an unread, failed or quiet entry. A label that doesn't count yet ends in "?".
    """
    label = entry.reading.label
    if entry.status is Status.FAILED:
        return say("app.status.failed"), theme.ALERT, Glyph.TROUBLE
    if entry.status is not Status.DONE:
        return say(f"app.status.{entry.status}"), theme.FAINT, Glyph.WAITING
    if entry.reading.quiet or label.value is None:
        return say(f"app.status.{'quiet' if entry.reading.quiet else 'none'}"), theme.FAINT, None
    return (
        label.value.shown + ("" if label.verdict.counts else "?"),
        theme.LABELS[label.value],
        None,
    )


def passage(entry: Entry, limit: int, edit: Action | None = None) -> Iterator[Widget]:
    """Yield the entry's first `limit` characters, with what its observations quote underlined.

    A tap on them runs `edit`, if it is given.
    """
    quotes = [quote for seen in entry.observations for quote in seen.quotes]
    text = entry.text if len(entry.text) <= limit else f"{entry.text[:limit].rstrip()}…"
    for piece in pieces(text):
        words = Text(piece, theme.WORDS, marks=quotes)
        yield Tap(edit, words) if edit else words


def pieces(text: str) -> Iterator[str]:
    """Yield the text's non-blank lines, cutting any too long to draw into several.

    A cut falls after a sentence if it can, or else after a word, or else at PIECE characters.
    """
    for rest in filter(str.strip, text.splitlines()):
        while len(rest) > PIECE:
            ends = (rest.rfind(end, PIECE // 2, PIECE) + 1 for end in (". ", "。", " "))
            cut = next(filter(None, ends), PIECE)
            yield rest[:cut]
            rest = rest[cut:].lstrip()
        yield rest


def lens_progress(finished: frozenset[Lens]) -> Widget:
    """Return a badge for each lens, ticked if it has finished reading."""

    def lens_badge(lens: Lens) -> Widget:
        name = say(f"app.lenses.{lens}")
        if lens in finished:
            return badge(name, theme.MIST, Glyph.DONE)
        return badge(name, theme.FAINT, Glyph.UNCHOSEN)

    heading = overline(say("app.reading.progress", done=len(finished)))
    return Column(heading, Flow(*map(lens_badge, Lens), gap=6), gap=10, pad=(0, theme.GAP, 0, 0))


def failure_card(entry: Entry, retry: Action) -> Widget:
    """Return a card that says why an entry couldn't be read, with a button to try again."""
    about = say("app.reading.failed_about", error=entry.last_error)
    again = Button(say("app.try_again"), retry)
    return notice_card(Glyph.TROUBLE, say("app.reading.failed"), about, again, colour=theme.ALERT)


def safety_card(entry: Entry) -> Widget | None:
    """Return a card with the entry's safety message, or None if it has none.

    Show it above everything else, so that no length of text can push it out of sight.
    """
    if not entry.safety_message:
        return None
    return Card(Icon(Glyph.TROUBLE, theme.ALERT, 26), Text(entry.safety_message, theme.URGENT))


def remarks(
    shell: Shell, entry: Entry, to_pattern: Callable[[str], Action], answers: tuple[Action, Action]
) -> Iterator[Widget]:
    """Yield the widgets for what Vestige says of an entry: follow-up, observations and callout.

    A quiet entry gets only an acknowledgment, the reason it is quiet, and a button for help. One
    with a safety message gets nothing.
    `answers` are the actions that answer the follow-up aloud, and by typing.
    """
    if entry.safety_message:
        return
    if entry.reading.quiet:
        yield Text(say("care.acknowledgment"))
        yield Text(why_quiet(entry), theme.ASIDE)
        title = say("care.help")
        yield Flow(Button(title, lambda: shell.show_sheet(title, Text(say("care.message")))))
        return
    if entry.follow_up:
        yield _titled_lines(say(f"app.personas.{entry.persona}.asks"), [entry.follow_up])
        yield answer_chips(*answers)
    lines = [seen.text for seen in entry.observations]
    if any(seen.field != "text" for seen in entry.observations):
        yield _titled_lines(say("app.reading.observed"), lines)
    elif not entry.follow_up:  # a bare acknowledgment, which a question makes needless
        yield from (Text(line, theme.ASIDE) for line in lines)
    if entry.callout:
        title = overline(say("app.reading.callout"), theme.AMBER)
        heading = Row(Icon(Glyph.RECURS, theme.AMBER, 15), title, gap=6)
        words = Column(heading, Text(entry.callout.text), gap=theme.GAP)
        onward = Icon(Glyph.ONWARD, theme.AMBER, 20)
        card = Tap(to_pattern(entry.callout.pattern), words, onward, pad=(18, 16, 10, 14))
        paint(card, theme.faded(theme.AMBER, 0.09), theme.RADIUS)
        yield card


def answer_chips(aloud: Action, typed: Action) -> Widget:
    """Return the chips that answer a follow-up aloud, and by typing."""
    return Chips(
        Chip(say("app.answer.aloud"), aloud, True, Glyph.MICROPHONE),
        Chip(say("app.answer.typed"), typed, glyph=Glyph.KEYBOARD),
    )


def _titled_lines(title: str, lines: Sequence[str]) -> Widget:
    """Return lines of text under a small heading."""
    return Column(overline(title), *map(Text, lines), gap=theme.GAP, pad=(0, theme.GAP, 0, 0))
