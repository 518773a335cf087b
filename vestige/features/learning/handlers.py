"""Handlers for proposals, rules and the ledger. Proposals are made only here."""

import logging
from collections.abc import Sequence
from itertools import islice

import trio

from vestige.api.events import PatternsChanged
from vestige.core.entries import Entry
from vestige.core.ledger import LedgerLine, RecordKind
from vestige.features.learning.api import (
    AfterCorrection,
    ApplyRule,
    Decide,
    GetLearned,
    GetProposal,
    Learned,
    LearningPrompt,
    ReadLedger,
    RulesChanged,
    VerifyLedger,
)
from vestige.features.learning.rules.evidence import FeedbackIndex
from vestige.features.learning.rules.lifecycle import LearnedRule
from vestige.features.learning.rules.proposals import (
    Proposal,
    choose_proposals,
    is_withdrawn,
    with_evidence,
)
from vestige.features.learning.store import feedback, ledger, proposals, review
from vestige.handlers.registry import Route
from vestige.runtime.context import EngineContext
from vestige.store import settings

log = logging.getLogger(__name__)


async def get_learned(call: GetLearned, context: EngineContext) -> Learned:
    """Return the proposals and rules with their evidence, the latest first.

    If learning is on, it first makes any proposals that are due. An unanswered proposal that no
    longer needs an answer is left out.
    """
    on = (await context.store.read(settings.load)).learning
    study, new = await _make_proposals(context) if on else (await _load_evidence(context), 0)
    rules = await context.store.read(ledger.load_rules)
    listed = [rule for rule in rules if not is_withdrawn(rule, study, rules)]
    listed.sort(key=lambda rule: rule.since, reverse=True)  # those made together stay best first
    paused = on and not await context.store.read(proposals.proposals_left_today, context.host.now())
    return Learned(on, await _with_evidence(context, study, listed), new, paused)


async def get_proposal(call: GetProposal, context: EngineContext) -> Proposal:
    """Return one proposal or rule with its evidence."""
    rule = await context.store.read(review.find_rule, call.rule)
    return (await _with_evidence(context, await _load_evidence(context), [rule]))[0]


async def decide(call: Decide, context: EngineContext) -> Proposal:
    """Record the user's decision on a proposal or rule, and return it as it now stands."""
    decision, now = RecordKind(call.decision), context.host.now()
    rule = await context.store.write(review.decide, call.rule, decision, call.rewording, now)
    _announce(context)
    return await get_proposal(GetProposal(rule.id), context)


async def apply_rule(call: ApplyRule, context: EngineContext) -> list[Entry]:
    """Apply a kept rule to earlier entries, and return those that it changed."""
    advised = await context.store.write(review.apply_rule, call.rule, context.host.now())
    _announce(context)
    return advised


async def after_correction(call: AfterCorrection, context: EngineContext) -> LearningPrompt | None:
    """Return the one-time offer to learn, or else make any due proposals and tell of them.

    It is None if there is neither. It never fails: an error is logged, and gives None.
    """
    try:
        if await context.store.write(proposals.claim_offer, context.host.now()):
            return LearningPrompt.OFFER
        if await context.store.read(proposals.proposals_left_today, context.host.now()):
            _, new = await _make_proposals(context)
            return LearningPrompt.PROPOSAL if new else None
    except Exception as error:  # the correction is saved. Its message may quote an entry
        log.error("mining failed with %s", type(error).__name__)
    return None


async def read_ledger(call: ReadLedger, context: EngineContext) -> list[LedgerLine]:
    """Return every line of the ledger that can be read, oldest first."""
    return list((await context.store.read(ledger.load_lines)).values())


async def verify_ledger(call: VerifyLedger, context: EngineContext) -> int:
    """Return the ledger's number of records, or refuse if it isn't as it was written."""
    return await context.store.read(ledger.verify)


async def _load_evidence(context: EngineContext) -> FeedbackIndex:
    """Load the latest feedback on entries, and index it on a thread."""
    return await trio.to_thread.run_sync(
        FeedbackIndex, await context.store.read(feedback.load_feedback)
    )


async def _make_proposals(context: EngineContext) -> tuple[FeedbackIndex, int]:
    """Record new entries' feedback, and make the due proposals that today's limit has room for.

    Returns the indexed feedback, and how many were made.
    """
    store, now = context.store, context.host.now()
    while await store.write(feedback.scan_new_entries, now):
        pass
    head, study = await store.read(ledger.last_hash), await _load_evidence(context)
    if not (room := await store.read(proposals.proposals_left_today, now)):
        return study, 0
    rules = await store.read(ledger.load_rules)
    lessons = await trio.to_thread.run_sync(list, study.lessons())
    found = await store.read(proposals.count_backgrounds, lessons)
    best = islice(choose_proposals(study, found, rules, now), room)
    chosen = await trio.to_thread.run_sync(list, best)
    return study, await store.write(proposals.propose, chosen, head, now) if chosen else 0


async def _with_evidence(
    context: EngineContext, study: FeedbackIndex, rules: Sequence[LearnedRule]
) -> list[Proposal]:
    """Return each rule with its evidence and its score."""
    found = await context.store.read(proposals.count_backgrounds, [rule.lesson for rule in rules])
    return await trio.to_thread.run_sync(
        list, (with_evidence(r, study, found[r.lesson]) for r in rules)
    )


def _announce(context: EngineContext) -> None:
    """Publish that the rules, and so perhaps the patterns, have changed."""
    context.events.publish(RulesChanged())
    context.events.publish(PatternsChanged())


Route(GetLearned).to(get_learned)
Route(GetProposal).to(get_proposal)
Route(Decide).to(decide)
Route(ApplyRule).to(apply_rule)
Route(AfterCorrection).to(after_correction)
Route(ReadLedger).to(read_ledger)
Route(VerifyLedger).to(verify_ledger)
