"""What the user may decide about a rule, and how a rule is put into words."""

import datetime as dt
from collections.abc import Iterator, Sequence

from msgspec import Struct, structs

from vestige.core.entries import clean_text
from vestige.core.errors import Refused
from vestige.core.ledger import RecordKind
from vestige.core.lessons import Lesson, PhraseRule, SameTags, UserFact, say_lesson
from vestige.core.moments import short_date
from vestige.core.reading.readings import Label
from vestige.core.redaction import secrets_in
from vestige.core.settings import parse_choice
from vestige.core.tags.absence import are_opposites
from vestige.core.words import kebab, tag_key
from vestige.features.learning.rules.lifecycle import (
    TRANSITIONS,
    LearnedRule,
    RuleState,
    forgotten_rule_like,
)
from vestige.features.learning.rules.phrases import SearchableText
from vestige.features.learning.rules.proposals import Proposal
from vestige.wording import amount, say

LONGEST = 200


class Rewording(Struct, frozen=True):
    """The user's own wording for a rule. For two tags, `words` is "A, B", and B is the name."""

    words: str | None = None
    label: str | None = None


def check_decision(
    rule: LearnedRule, decision: RecordKind, lesson: Lesson, rules: Sequence[LearnedRule]
) -> None:
    """Refuse a decision that can't follow the rule's state, or would bring back a forgotten one."""
    if (rule.state, decision) not in TRANSITIONS:
        raise Refused(f"learning.refused.{rule.state}", id=rule.id[:8])
    in_force = rule.state is RuleState.KEPT and lesson.words == rule.lesson.words
    forgotten = forgotten_rule_like(lesson, rules)
    if forgotten and decision in (RecordKind.KEEP, RecordKind.EDIT) and not in_force:
        raise Refused("learning.refused.tombstone", id=forgotten.id[:8])


def reworded(lesson: Lesson, rewording: Rewording) -> Lesson:
    """Return a lesson with the user's words or label in place of its own, or refuse them."""
    words = lesson.words if rewording.words is None else _checked_words(rewording.words)
    if rewording.label is not None and not isinstance(lesson, PhraseRule):
        raise Refused("learning.refused.no_label")
    match lesson:
        case PhraseRule(label=label):
            given = rewording.label
            return PhraseRule(words, label if given is None else parse_choice(Label, given))
        case SameTags():
            tags = [kebab(tag) for tag in words.split(",")]
            if len(tags) != 2 or not all(tags) or tag_key(tags[0]) == tag_key(tags[1]):
                raise Refused("learning.refused.two_tags")
            if are_opposites(*tags):
                raise Refused("learning.refused.opposed")
            return SameTags(*tags)
        case UserFact():
            return UserFact(words)


def _checked_words(typed: str) -> str:
    """Return typed words tidied, or refuse them if they are too long, empty or hold a secret."""
    if len(typed) > LONGEST:
        raise Refused("learning.refused.long", limit=LONGEST)
    if not SearchableText(typed).words:
        raise Refused("learning.refused.no_words")
    if secrets_in(typed):
        raise Refused("learning.refused.secret")
    return " ".join(clean_text(typed).split())


def describe_effect(lesson: Lesson) -> str:
    """Return a sentence that says what a lesson does once it is kept."""
    return say_lesson("effect", lesson)


def field_name(lesson: Lesson) -> str:
    """Return the caption of the field in which a lesson is reworded."""
    return say_lesson("field", lesson)


def question(proposal: Proposal) -> str:
    """Return the question that asks the user whether to keep a proposal."""
    days = amount(proposal.days, "day")
    return say_lesson("question", proposal.rule.lesson, days=days)


def describe_state(rule: LearnedRule, today: dt.date) -> str:
    """Return a rule's state in words, with whether it was edited and until when it is ignored."""
    until = rule.rests_until and short_date(rule.rests_until, today)
    state = say(f"learning.states.{rule.state}", until=until)
    return say("learning.states.edited", state=state) if rule.edited else state


def score_parts(proposal: Proposal) -> Iterator[tuple[str, float, str]]:
    """Yield the name, value and explanation of each part of a proposal's score, then the total."""
    support = len(proposal.witnesses)
    slots = {"entries": amount(support, "entry"), "days": amount(proposal.days, "day")}
    for part, value in {**structs.asdict(proposal.score), "total": proposal.score.total}.items():
        if value is not None:
            about = say(
                f"learning.score.{part}.about", support=support, against=proposal.against, **slots
            )
            yield say(f"learning.score.{part}.name"), value, about
