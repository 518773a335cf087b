"""Calls about proposals, rules and the ledger. Mining runs only here, away from captures."""

import logging
from collections.abc import Sequence
from itertools import islice

import trio

from vestige.actors.parts import Parts
from vestige.answers.registry import answer
from vestige.api.events import PatternsChanged
from vestige.api.learning import (
    AfterCorrection,
    ApplyRule,
    Decide,
    GetLearned,
    GetProposal,
    Learned,
    Prompt,
    ReadLedger,
    RulesChanged,
    VerifyLedger,
)
from vestige.core.entries import Entry
from vestige.core.learning.evidence import Study
from vestige.core.learning.ledger import Kind, Line
from vestige.core.learning.proposals import Proposal, choose, shown, withdrawn
from vestige.core.learning.rules import Rule
from vestige.store import settings
from vestige.store.learning import ledger, observations, proposals, review

log = logging.getLogger(__name__)


@answer.register
async def _learned(call: GetLearned, parts: Parts) -> Learned:
    on = (await parts.store.read(settings.load)).learning
    study, new = await _mine(parts) if on else (await _study(parts), 0)
    rules = await parts.store.read(ledger.rules)
    listed = [rule for rule in rules if not withdrawn(rule, study, rules)]
    listed.sort(key=lambda rule: rule.since, reverse=True)  # those made together stay best first
    paused = on and not await parts.store.read(proposals.room, parts.host.now())
    return Learned(on, await _shown(parts, study, listed), new, paused)


@answer.register
async def _proposal(call: GetProposal, parts: Parts) -> Proposal:
    rule = await parts.store.read(review.find, call.rule)
    return (await _shown(parts, await _study(parts), [rule]))[0]


@answer.register
async def _decide(call: Decide, parts: Parts) -> Proposal:
    decision, now = Kind(call.decision), parts.host.now()
    rule = await parts.store.write(review.decide, call.rule, decision, call.rewording, now)
    _announce(parts)
    return await _proposal(GetProposal(rule.id), parts)


@answer.register
async def _apply(call: ApplyRule, parts: Parts) -> list[Entry]:
    advised = await parts.store.write(review.apply, call.rule, parts.host.now())
    _announce(parts)
    return advised


@answer.register
async def _after_correction(call: AfterCorrection, parts: Parts) -> Prompt | None:
    try:
        if await parts.store.write(proposals.offer, parts.host.now()):
            return Prompt.OFFER
        if await parts.store.read(proposals.room, parts.host.now()):
            _, new = await _mine(parts)
            return Prompt.PROPOSAL if new else None
    except Exception as error:  # the correction is saved. Its message may quote an entry
        log.error("mining failed with %s", type(error).__name__)
    return None


@answer.register
async def _ledger(call: ReadLedger, parts: Parts) -> list[Line]:
    return list((await parts.store.read(ledger.lines)).values())


@answer.register
async def _verify(call: VerifyLedger, parts: Parts) -> int:
    return await parts.store.read(ledger.verify)


async def _study(parts: Parts) -> Study:
    return await trio.to_thread.run_sync(Study, await parts.store.read(observations.standing))


async def _mine(parts: Parts) -> tuple[Study, int]:
    """Bring extraction up to date, make the proposals that are due, and say how many."""
    store, now = parts.store, parts.host.now()
    while await store.write(observations.extract, now):
        pass
    head, study = await store.read(ledger.head), await _study(parts)
    if not (room := await store.read(proposals.room, now)):
        return study, 0
    rules = await store.read(ledger.rules)
    lessons = await trio.to_thread.run_sync(list, study.lessons())
    found = await store.read(proposals.backgrounds, lessons)
    best = islice(choose(study, found, rules, now), room)
    chosen = await trio.to_thread.run_sync(list, best)
    return study, await store.write(proposals.propose, chosen, head, now) if chosen else 0


async def _shown(parts: Parts, study: Study, rules: Sequence[Rule]) -> list[Proposal]:
    found = await parts.store.read(proposals.backgrounds, [rule.lesson for rule in rules])
    return await trio.to_thread.run_sync(list, (shown(r, study, found[r.lesson]) for r in rules))


def _announce(parts: Parts) -> None:
    parts.events.publish(RulesChanged())
    parts.events.publish(PatternsChanged())
