"""A pattern in words: its title, and its claim with counts and dates."""

import datetime as dt
from collections import Counter
from collections.abc import Sequence

from vestige.core.moments import short_date
from vestige.core.patterns.counting import Trace, days_of, vocabulary
from vestige.core.patterns.identity import Kind, Signature
from vestige.core.settings import SmallHours
from vestige.core.words import stem
from vestige.wording import amount, say

TITLE_LENGTH = 24
DATES_LISTED = 4


def title(signature: Signature, evidence: Sequence[Trace]) -> str:
    whole = say(f"patterns.titles.{_form(signature)}", **_slots(signature, evidence))
    whole = whole[0].upper() + whole[1:]
    return whole if len(whole) <= TITLE_LENGTH else whole[: TITLE_LENGTH - 1].rstrip(" ,+") + "…"


def claim(
    signature: Signature, evidence: Sequence[Trace], today: dt.date, hours: SmallHours | None
) -> str:
    if not evidence:
        return say("patterns.no_evidence")
    days = days_of(signature, evidence)
    form = _form(signature)
    if signature.kind is Kind.WORD:
        form = f"{form}_{_source(signature, evidence)}"
    return say(
        f"patterns.claims.{form}",
        **_slots(signature, evidence),
        entries=amount(len(evidence), "entry"),
        days=amount(len(days), "day"),
        dates=_dates(days, today),
        hours=hours,
    )


def _form(signature: Signature) -> str:
    if signature.kind is Kind.TEMPORAL:
        return "first" if signature.key.day else "weekday"
    return signature.kind.name.lower()


def _slots(signature: Signature, evidence: Sequence[Trace]) -> dict[str, object]:
    key = signature.key
    spellings = Counter(
        word
        for trace in (evidence if key.word else ())
        for word in vocabulary(trace.reading)
        if stem(word) == key.word
    )
    return {
        "label": key.label and key.label.shown,
        "tags": key.tags,
        "topic": key.topic,
        "word": spellings.most_common(1)[0][0] if spellings else key.word,
        "weekday": key.weekday and key.weekday.title(),
        "block": key.block,
    }


def _source(signature: Signature, evidence: Sequence[Trace]) -> str:
    """Whose word it is: a state word is the user's, a tone is Vestige's."""
    own = [
        any(tag.state and stem(tag.name) == signature.key.word for tag in t.reading.counted_tags)
        for t in evidence
    ]
    return "own" if all(own) else "mixed" if any(own) else "tone"


def _dates(days: Sequence[dt.date], today: dt.date) -> str:
    if len(days) > DATES_LISTED:
        first, last = short_date(days[0], today), short_date(days[-1], today)
        return say("patterns.span", first=first, last=last)
    return ", ".join(short_date(day, today) for day in days)
