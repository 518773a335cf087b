"""From scores for words to exact quotes and tidy tags."""

import re

import numpy as np
from numpy.typing import NDArray

from vestige.core.words import kebab, tag_key, words
from vestige.models.compact.heads import Mark, Quote, Scores
from vestige.models.compact.passage import Passage, Span, ends_sentence, is_word

MOST_TAGS = 12
_LONGEST_NAME = 40  # characters
_LONGEST_TAG = 3  # words
_LONGEST_QUOTE = {Quote.TOPIC: 3, Quote.COMMITMENT: 26}  # words
_USUAL_LONGEST_QUOTE = 18
_IN_ONE_SENTENCE = (Quote.TOPIC, Quote.AGAIN)
_INSIDE_WEIGHT = 0.25

# Grammar, not meaning: words that no name begins or ends with, and words that name nothing.
_EDGES = frozenset(words("""
    a an the my your his her its our their this that these those some any i im me you he she it
    we us they them and or but so of to for with at about is was
"""))  # fmt: skip
_FILLER = frozenset(words("""
    thing things stuff something anything everything nothing someone everyone day days time times
    today tonight tomorrow yesterday now really just very like um uh er lol am pm hour hours
    minute minutes in on up out off no not
"""))  # fmt: skip
_CLOCK = re.compile(r"[\d-]+(am|pm|h|hrs?|mins?|ish)?")
_DANGLING = frozenset(["and", "but", "or", "the", "a", "an", "my", "because", "which"])


def _table(passage: Passage, scores: Scores, quote: Quote) -> NDArray[np.float32]:
    """The score of every span, by its first and last word; minus infinity where none may be."""
    count = len(passage.words)
    through = np.cumsum(scores.insides[:, quote]) * _INSIDE_WEIGHT
    before = np.concatenate([[0], through[:-1]])
    table = (scores.starts[:, quote] - before)[:, None] + (scores.ends[:, quote] + through)
    extra = np.arange(count) - np.arange(count)[:, None]
    opens = np.array([is_word(word) or word in "£$€" for word in passage.words])
    closes = np.array(
        [(is_word(w) and w.lower() not in _DANGLING) or w == "%" for w in passage.words]
    )
    fits = (extra >= 0) & (extra < _LONGEST_QUOTE.get(quote, _USUAL_LONGEST_QUOTE))
    if quote in _IN_ONE_SENTENCE:
        sentence = np.cumsum([ends_sentence(word) for word in passage.words])
        fits &= sentence[:, None] == sentence
    return np.where(fits & opens[:, None] & closes, table, -np.inf)


def _best(table: NDArray[np.float32]) -> Span | None:
    first, last = divmod(int(table.argmax()), len(table))
    return (first, last + 1) if np.isfinite(table[first, last]) else None


def _quoted(passage: Passage, span: Span) -> str:
    """A quote that opens a bracket or a quotation also takes the mark that closes it."""
    start, end = span
    inner = passage.quote(span)
    for at in range(end, min(end + 2, len(passage.words))):
        if is_word(passage.words[at]):
            break
        if passage.words[at] in '"”)' and _unbalanced(inner):
            return passage.quote((start, at + 1))
    if start and passage.words[start - 1] in '"“(' and _unbalanced(inner):
        return passage.quote((start - 1, end))
    return inner


def _unbalanced(quote: str) -> bool:
    pairs = (quote.count(opener) != quote.count(closer) for opener, closer in ("()", "“”"))
    return quote.count('"') % 2 == 1 or any(pairs)


def phrase(passage: Passage, scores: Scores, quote: Quote) -> str | None:
    """The likeliest phrase of a kind."""
    span = _best(_table(passage, scores, quote))
    return span and _quoted(passage, span)


def phrases(passage: Passage, scores: Scores, quote: Quote) -> list[str]:
    """The likeliest phrase of a kind, and any others whose words all but say that they are one."""
    table, found = _table(passage, scores, quote), list[Span]()
    while span := _best(table):
        if found and scores.insides[slice(*span), quote].mean() < 1:
            break
        found.append(span)
        table[: span[1] + 1, max(span[0] - 1, 0) :] = -np.inf  # whatever touches it
    return [_quoted(passage, span) for span in sorted(found)]


def conflict(passage: Passage, scores: Scores) -> tuple[str, str] | None:
    """The likeliest claim and, wholly after it, the likeliest counterclaim."""
    claims, counters = (_table(passage, scores, q) for q in (Quote.CLAIM, Quote.COUNTERCLAIM))
    ending_by = np.maximum.accumulate(claims.max(0))
    starting_from = np.maximum.accumulate(counters.max(1)[::-1])[::-1]
    if len(claims) < 2:
        return None
    cut = 1 + int((ending_by[:-1] + starting_from[1:]).argmax())
    claims[:, cut:] = counters[:cut] = -np.inf
    claim, counter = _best(claims), _best(counters)
    return claim and counter and (_quoted(passage, claim), _quoted(passage, counter))


def topic(passage: Passage, scores: Scores) -> str | None:
    """Whom or what the commitment is about, if any words stand out as that."""
    span = _best(_table(passage, scores, Quote.TOPIC))
    if span is None or scores.insides[slice(*span), Quote.TOPIC].max() < -2:
        return None
    return name(passage.quote(span))


def tags(passage: Passage, scores: Scores, least: float) -> tuple[list[str], list[str]]:
    """The tags and the state tags whose logit is at least `least`, in the entry's order."""
    runs: list[Span] = []
    for at, word in enumerate(passage.words):
        if not is_word(word):
            continue
        joined = scores.marks[at, Mark.JOINED] > scores.marks[at, Mark.TAG].clip(max=2) - 2
        if (
            joined
            and runs
            and runs[-1][1] == at
            and at - runs[-1][0] < _LONGEST_TAG
            and scores.marks[at, Mark.TAG] >= least - 1
        ):
            runs[-1] = (runs[-1][0], at + 1)
        elif scores.marks[at, Mark.TAG] >= least:
            runs.append((at, at + 1))

    found: dict[str, tuple[int, str, bool]] = {}
    for start, end in sorted(runs, key=lambda run: -scores.marks[slice(*run), Mark.TAG].mean()):
        odds = (1 / (1 + np.exp(-scores.marks[start:end].clip(-30)))).mean(0)
        state, missed = (odds[mark] > odds[Mark.TAG] / 2 for mark in (Mark.STATE, Mark.MISSED))
        if (tag := name(passage.quote((start, end)))) and len(found) < MOST_TAGS:
            shown = f"no-{tag}" if missed and not state else tag
            found.setdefault(tag_key(shown), (start, shown, bool(state)))
    ordered = sorted(found.values())
    return [t for _, t, state in ordered if not state], [t for _, t, state in ordered if state]


def name(text: str) -> str | None:
    """A phrase as a tag or topic: "the Dry Cleaning" is "dry-cleaning", and filler is None."""
    parts = [kebab(word) for word in text.split() if kebab(word)]
    while parts and parts[0] in _EDGES:
        del parts[0]
    while parts and parts[-1] in _EDGES:
        del parts[-1]
    empty = all(part in _FILLER or _CLOCK.fullmatch(part) for part in parts)
    joined = "-".join(parts)
    return None if empty or not 1 < len(joined) <= _LONGEST_NAME else joined
