"""Counting the diary, and bringing the known patterns up to date with it."""

import datetime as dt
from collections.abc import Iterable, Sequence
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from vestige.core.moments import Moment
from vestige.core.patterns.claims import claim, title
from vestige.core.patterns.counting import Trace, meets_threshold, tally
from vestige.core.patterns.identity import Signature
from vestige.core.patterns.lifecycle import Life, State, Support, age
from vestige.core.settings import SmallHours

DETECT_EVERY = 3


class Standing(StrEnum):
    CLEAR = "clear"
    COUNT = "count"
    COULD_BE_CHANCE = "could_be_chance"


class Pattern(Struct, frozen=True):
    id: str
    signature: Signature
    title: str
    standing: Standing
    first_seen: Moment
    last_seen: Moment
    text: str = ""
    entries: tuple[str, ...] = ()
    life: Life = Life()
    callout: str | None = None

    @property
    def listed(self) -> bool:
        """Whether it is shown, and may be called out, without being asked for."""
        return self.life.state is State.ACTIVE and self.standing is not Standing.COULD_BE_CHANCE


class Diary(Struct, frozen=True):
    """What detection is told."""

    traces: Sequence[Trace]
    newest: Sequence[float]
    now: dt.datetime
    hours: SmallHours | None


def detect(diary: Diary, known: Iterable[Pattern], *, discover: bool = True) -> list[Pattern]:
    """Every pattern, recounted and ranked. Without `discover`, no new one is made."""
    evidence = tally(diary.traces, diary.now.date(), diary.hours)
    patterns = {pattern.signature: pattern for pattern in known}
    for signature, traces in evidence.items() if discover else ():
        if meets_threshold(signature, traces) and signature not in patterns:
            patterns[signature] = _found(signature, traces)
    recounted = (_recount(p, evidence.get(s, ()), diary) for s, p in patterns.items())
    return sorted(recounted, key=rank)


def rank(pattern: Pattern) -> tuple[int, int, float, str]:
    """A clear link before a plain count, then the most evidence, then the most recent."""
    standing = list(Standing).index(pattern.standing)
    return standing, -len(pattern.entries), -pattern.last_seen.instant, pattern.id


def _found(signature: Signature, evidence: Sequence[Trace]) -> Pattern:
    standing = Standing.COULD_BE_CHANCE if signature.is_link else Standing.COUNT
    first, last = evidence[0].moment, evidence[-1].moment
    return Pattern(signature.id, signature, title(signature, evidence), standing, first, last)


def _recount(pattern: Pattern, evidence: Sequence[Trace], diary: Diary) -> Pattern:
    if evidence:
        pattern = replace(pattern, first_seen=evidence[0].moment, last_seen=evidence[-1].moment)
    support = Support(pattern.signature, evidence, pattern.last_seen.instant, diary.newest)
    life = age(pattern.life, support, diary.now)
    text = pattern.text
    if life.state not in (State.SKIPPED, State.DROPPED):  # those stay as the user last saw them
        text = claim(pattern.signature, evidence, diary.now.date(), diary.hours)
    return replace(pattern, life=life, text=text, entries=tuple(trace.id for trace in evidence))
