"""What kept rules do to a reading. They advise the Inferential lens, before the vote."""

from collections.abc import Iterator, Mapping

from vestige.core.entries import Entry
from vestige.core.lessons import Advice, Lesson, PhraseRule, SameTags
from vestige.core.reading.readings import Lens, Verdict
from vestige.core.tags.absence import are_opposites
from vestige.core.words import tag_key
from vestige.features.learning.rules.phrases import SearchableText


def advise(entry: Entry, offered: Mapping[str, Lesson]) -> tuple[Advice, ...]:
    """Return an entry's advice: what still fits of its own, and what fits of these rules.

    At most one piece suggests a label: the one that it had, or else the longest match. No new one
    does if the user chose the label.
    """
    if entry.reading.label.verdict is Verdict.USER:
        offered = {id_: new for id_, new in offered.items() if not isinstance(new, PhraseRule)}
    had = {advice.rule: advice.lesson for advice in entry.advice}
    if not had and not offered:
        return ()
    fitting = list(_matching_advice(entry, {**offered, **had}))
    labels = [advice for advice in fitting if isinstance(advice.lesson, PhraseRule)]
    best = max(labels, key=lambda advice: (advice.rule in had, len(advice.quote)), default=None)
    return tuple(advice for advice in fitting if advice is best or advice not in labels)


def _matching_advice(entry: Entry, lessons: Mapping[str, Lesson]) -> Iterator[Advice]:
    """Yield advice for each lesson whose subject is in the entry's text.

    A lesson that merges two tags also matches the Inferential lens's tags. One that would merge
    opposites is skipped.
    """
    passage, read = SearchableText(entry.text), entry.lenses.get(Lens.INFERENTIAL)
    tags = {tag_key(tag): tag for tag in read.tags} if read else {}
    for rule, lesson in lessons.items():
        if isinstance(lesson, SameTags) and are_opposites(lesson.tag, lesson.name):
            continue  # an earlier release proposed these
        tagged = tags.get(tag_key(lesson.tag)) if isinstance(lesson, SameTags) else None
        if quote := passage.find(SearchableText(lesson.subject)) or tagged:
            yield Advice(rule, lesson, quote)
