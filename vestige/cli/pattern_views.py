"""How patterns look in the terminal."""

import datetime as dt
from collections.abc import Mapping, Sequence

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from vestige.api.patterns import PatternSurvey, QuotedPattern
from vestige.cli import day_views
from vestige.cli.entry_views import day, short_id, when
from vestige.cli.terminal import dotted, grid, one_line, text
from vestige.core.patterns.lifecycle import PatternState
from vestige.core.patterns.overview import LabelCount, count_words, recorded_words
from vestige.core.patterns.pattern import Pattern, Standing
from vestige.core.patterns.quotes import PatternQuote
from vestige.core.voice.roast.lines import Roast
from vestige.wording import say

NAMED = 4  # folded titles under a pattern, or entries under a line of the Roast


def overview(survey: PatternSurvey, today: dt.date) -> RenderableType:
    """Return the default pattern list: findings, faded patterns, label counts, then the rest.

    With no findings, it opens with a line on what has been recorded. The rest get one quote each.
    """
    blocks = [with_quotes(s, today, survey.folded.get(s.pattern.id, [])) for s in survey.findings]
    if not blocks and survey.recorded.entries:
        blocks.append(text(recorded_words(survey.recorded)))
    blocks += [with_quotes(QuotedPattern(pattern, []), today) for pattern in survey.faded]
    if counts := [count for count in survey.counts if count.days]:
        blocks.append(dotted(*map(_count, counts)))
    blocks += [with_quotes(QuotedPattern(s.pattern, s.quotes[:1]), today) for s in survey.others]
    return _spaced(blocks)


def listing(
    patterns: Sequence[QuotedPattern], today: dt.date, folded: Mapping[str, list[str]] | None = None
) -> RenderableType:
    """Return the patterns with their quotes, a blank line apart."""
    under = folded or {}
    return _spaced([with_quotes(s, today, under.get(s.pattern.id, [])) for s in patterns])


def with_quotes(
    sourced: QuotedPattern, today: dt.date, folded: Sequence[str] = ()
) -> RenderableType:
    """Return one pattern: its heading, claim, quotes, and the titles folded under it.

    A link that comes with its days shows those in place of the quotes.
    """
    body: list[RenderableType] = [text(sourced.pattern.text)]
    pattern = sourced.pattern
    if pattern.unclear_since and pattern.has_faded(today):
        since = day(pattern.unclear_since, today)
        body.insert(0, text(say("patterns.list.faded", day=since), "note"))
    if sourced.days and pattern.signature.key.label and pattern.link and pattern.link.sides:
        label, sides = pattern.signature.key.label, pattern.link.sides
        body.append(day_views.evidence(sourced.days, label, sides, today))
    elif sourced.quotes:
        body.append(grid(*(_quote(quote, today) for quote in sourced.quotes)))
    if folded:
        body.append(text(say("patterns.list.folded", titles=_first_few(folded, "; ")), "faint"))
    return Group(heading(sourced.pattern, today), Padding(Group(*body), (0, 0, 0, 2)))


def roast(given: Roast) -> RenderableType:
    """Return the Roast's lines with their entries' ids, or the note that says why it has none."""
    if given.note:
        return text(given.note)
    return _spaced(
        [
            Group(
                Text(one_line(line.text), "voice"),
                text(
                    _first_few([short_id(entry).plain for entry in line.entries[::-1]], " "),
                    "faint",
                ),
            )
            for line in given.lines
        ]
    )


def heading(pattern: Pattern, today: dt.date) -> Text:
    """Return a pattern's first line: its title, any remarks, and its id.

    The remarks are its state unless active, that it could be chance, and what it is folded under.
    """
    life, remarks = pattern.life, []
    if life.state is not PatternState.ACTIVE:
        until = life.skipped_until and day(life.skipped_until.astimezone().date(), today)
        remarks.append(text(say(f"cli.states.{life.state}", until=until), "note"))
    if pattern.standing is Standing.COULD_BE_CHANCE:
        remarks.append(text(say("cli.could_be_chance"), "faint"))
    if pattern.folded_under:
        stronger = short_id(pattern.folded_under).plain
        remarks.append(text(say("patterns.list.folded_under", id=stronger), "faint"))
    title = text(pattern.title, pattern.signature.key.label or "bold")
    return dotted(title, *remarks, short_id(pattern.id))


def _count(count: LabelCount) -> Text:
    """Return one label's place in the row of counts, with its pattern's id if it has one."""
    words = text(count_words(count), count.label)
    return Text(" ").join([words, short_id(count.pattern)]) if count.pattern else words


def _quote(quote: PatternQuote, today: dt.date) -> tuple[Text, ...]:
    """Return a table row with a quote's entry id, date and words."""
    words = Text(f"“{one_line(quote.text)}”", "quote") if quote.text else None
    said = words or text(say("cli.quiet_quote"), "faint")
    return short_id(quote.entry), text(when(quote.moment, today), "faint"), said


def _spaced(blocks: Sequence[RenderableType]) -> RenderableType:
    """Return the blocks with a blank line between each two."""
    return Group(*[part for block in blocks for part in (Text(), block)][1:])


def _first_few(names: Sequence[str], joint: str) -> str:
    """Join the first few names, and say how many more there are."""
    shown, rest = joint.join(names[:NAMED]), len(names) - NAMED
    return say("patterns.list.and_more", some=shown, count=rest) if rest > 0 else shown
