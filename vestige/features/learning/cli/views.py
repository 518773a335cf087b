"""Proposals, rules and the ledger, in the terminal and as the JSON that scripts rely on."""

import datetime as dt
from collections.abc import Sequence
from typing import Any

from msgspec import structs
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from vestige.cli.entry_views import short_id, when
from vestige.cli.terminal import dotted, grid, one_line, text
from vestige.core.ledger import Feedback, LedgerLine
from vestige.core.lessons import PhraseRule, lesson_json, lesson_title
from vestige.core.moments import Moment
from vestige.features.learning.rules.lifecycle import RuleState
from vestige.features.learning.rules.proposals import Proposal, SupportingEntry
from vestige.features.learning.rules.review import describe_state, question, score_parts
from vestige.wording import say

QUOTED = 5


def proposal_json(proposal: Proposal) -> dict[str, Any]:
    """Return a proposal or rule, with its evidence and score, as JSON for scripts."""
    rule = proposal.rule
    return {
        "id": rule.id,
        **lesson_json(rule.lesson),
        "text": question(proposal)
        if rule.state is RuleState.PROPOSED
        else lesson_title(rule.lesson),
        "state": rule.state,
        "edited": rule.edited,
        "since": Moment.of(rule.since).isoformat(),
        "rests_until": rule.rests_until,
        "days": proposal.days,
        "entries": [witness.entry for witness in proposal.witnesses],
        "evidence": [
            {"entry": witness.entry, "date": witness.moment.date, "quote": witness.quote}
            for witness in proposal.witnesses
        ],
        "against": proposal.against,
        "score": {"total": proposal.score.total, **structs.asdict(proposal.score)},
    }


def line_json(line: LedgerLine) -> dict[str, Any]:
    """Return a line of the ledger as JSON for scripts."""
    return {**structs.asdict(line.record), "words": line.said}


def listing(proposals: Sequence[Proposal], today: dt.date) -> RenderableType:
    """Render proposals or rules, each with its evidence and score."""
    return Group(
        *[part for each in proposals for part in (Text(), _with_evidence(each, today))][1:]
    )


def heading(proposal: Proposal, today: dt.date) -> Text:
    """Render a rule's title, state and short id on one line."""
    rule = proposal.rule
    name = text(
        lesson_title(rule.lesson),
        rule.lesson.label if isinstance(rule.lesson, PhraseRule) else "bold",
    )
    return dotted(name, text(describe_state(rule, today)), short_id(rule.id))


def ledger(lines: Sequence[LedgerLine], today: dt.date) -> RenderableType:
    """Render the ledger as a table, with a row for each line."""
    return grid(
        *(
            (
                short_id(line.record.id),
                text(when(Moment.of(line.record.at), today), "faint"),
                text(line.record.kind),
                Text(one_line(_describe_line(line))),
            )
            for line in lines
        )
    )


def _with_evidence(proposal: Proposal, today: dt.date) -> RenderableType:
    """Render one proposal or rule, with quotes from its entries and the parts of its score."""
    asks = proposal.rule.state is RuleState.PROPOSED
    body: list[RenderableType] = [text(question(proposal), "voice")] if asks else []
    if proposal.witnesses:
        body.append(grid(*(_quote(each, today) for each in proposal.witnesses[:QUOTED])))
    if (more := len(proposal.witnesses) - QUOTED) > 0:
        body.append(text(say("learning.cli.more", count=more), "faint"))
    parts = (
        (text(name.lower(), "faint"), text(f"{value:.2f}"), text(about, "faint"))
        for name, value, about in score_parts(proposal)
    )
    return Group(heading(proposal, today), Padding(Group(*body, grid(*parts)), (0, 0, 0, 2)))


def _quote(witness: SupportingEntry, today: dt.date) -> tuple[Text, ...]:
    """Render the id, time and quote of an entry that supports a rule."""
    quote = witness.quote and Text(f"“{one_line(witness.quote)}”", "quote")
    words = quote or text(say("cli.quiet_quote"), "faint")
    words.highlight_words([witness.mark or "\0"], "underline")
    return short_id(witness.entry), text(when(witness.moment, today), "faint"), words


def _describe_line(line: LedgerLine) -> str:
    """Return what a ledger line holds in a few words, or that it was erased."""
    match line.said:
        case Feedback(entry, label, removed, added, annotation):
            tags = [*(f"-{tag}" for tag in removed), *(f"+{tag}" for tag in added)]
            told = ": ".join(filter(None, annotation)) if annotation else label and label.shown
            return " ".join(filter(None, (short_id(entry).plain, told, *tags)))
        case None if line.record.seal:
            return say("learning.cli.erased")
        case None:
            return " ".join(short_id(id_).plain for id_ in line.record.about[:QUOTED])
        case lesson:
            return lesson_title(lesson)
