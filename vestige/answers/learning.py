"""Handlers for proposals, rules and the ledger. Proposals are made only here."""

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
    """Make any proposals that are due, and return every proposal and rule with its evidence."""
    on = (await parts.store.read(settings.load)).learning
    study, new = await _make_proposals(parts) if on else (await _load_evidence(parts), 0)
    rules = await parts.store.read(ledger.rules)
    listed = [rule for rule in rules if not withdrawn(rule, study, rules)]
    listed.sort(key=lambda rule: rule.since, reverse=True)  # those made together stay best first
    paused = on and not await parts.store.read(proposals.room, parts.host.now())
    return Learned(on, await _with_evidence(parts, study, listed), new, paused)


@answer.register
async def _proposal(call: GetProposal, parts: Parts) -> Proposal:
    """Return one proposal or rule with its evidence."""
    rule = await parts.store.read(review.find, call.rule)
    return (await _with_evidence(parts, await _load_evidence(parts), [rule]))[0]


@answer.register
async def _decide(call: Decide, parts: Parts) -> Proposal:
    """Record the user's decision on a proposal or rule, and return it as it now stands."""
    decision, now = Kind(call.decision), parts.host.now()
    rule = await parts.store.write(review.decide, call.rule, decision, call.rewording, now)
    _announce(parts)
    return await _proposal(GetProposal(rule.id), parts)


@answer.register
async def _apply(call: ApplyRule, parts: Parts) -> list[Entry]:
    """Apply a kept rule to earlier entries, and return those that it changed."""
    advised = await parts.store.write(review.apply, call.rule, parts.host.now())
    _announce(parts)
    return advised


@answer.register
async def _after_correction(call: AfterCorrection, parts: Parts) -> Prompt | None:
    """Return the one-time offer to learn, or news of a fresh proposal, or None. It never fails."""
    try:
        if await parts.store.write(proposals.offer, parts.host.now()):
            return Prompt.OFFER
        if await parts.store.read(proposals.room, parts.host.now()):
            _, new = await _make_proposals(parts)
            return Prompt.PROPOSAL if new else None
    except Exception as error:  # the correction is saved. Its message may quote an entry
        log.error("mining failed with %s", type(error).__name__)
    return None


@answer.register
async def _ledger(call: ReadLedger, parts: Parts) -> list[Line]:
    """Return every line of the ledger, oldest first."""
    return list((await parts.store.read(ledger.lines)).values())


@answer.register
async def _verify(call: VerifyLedger, parts: Parts) -> int:
    """Check that the ledger is as it was written, and return its number of records."""
    return await parts.store.read(ledger.verify)


async def _load_evidence(parts: Parts) -> Study:
    """Load the latest feedback on entries, and index it on a thread."""
    return await trio.to_thread.run_sync(Study, await parts.store.read(observations.standing))


async def _make_proposals(parts: Parts) -> tuple[Study, int]:
    """Make the proposals that are due, and return the evidence and how many were made."""
    store, now = parts.store, parts.host.now()
    while await store.write(observations.extract, now):
        pass
    head, study = await store.read(ledger.head), await _load_evidence(parts)
    if not (room := await store.read(proposals.room, now)):
        return study, 0
    rules = await store.read(ledger.rules)
    lessons = await trio.to_thread.run_sync(list, study.lessons())
    found = await store.read(proposals.backgrounds, lessons)
    best = islice(choose(study, found, rules, now), room)
    chosen = await trio.to_thread.run_sync(list, best)
    return study, await store.write(proposals.propose, chosen, head, now) if chosen else 0


async def _with_evidence(parts: Parts, study: Study, rules: Sequence[Rule]) -> list[Proposal]:
    """Return each rule with its evidence and its score."""
    found = await parts.store.read(proposals.backgrounds, [rule.lesson for rule in rules])
    return await trio.to_thread.run_sync(list, (shown(r, study, found[r.lesson]) for r in rules))


def _announce(parts: Parts) -> None:
    """Publish that the rules, and so perhaps the patterns, have changed."""
    parts.events.publish(RulesChanged())
    parts.events.publish(PatternsChanged())
