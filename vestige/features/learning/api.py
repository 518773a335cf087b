"""Calls about what Vestige learns from corrections: proposals, rules and the ledger."""

from enum import StrEnum

from msgspec import Struct

from vestige.api.call import Call
from vestige.api.events import Event
from vestige.core.entries import Entry
from vestige.core.ledger import LedgerLine
from vestige.features.learning.rules.proposals import Proposal
from vestige.features.learning.rules.review import Rewording


class Decision(StrEnum):
    """What the user can do with a proposal or a rule."""

    KEEP = "keep"
    EDIT = "edit"  # and keep
    IGNORE = "ignore"
    FORGET = "forget"
    RESTORE = "restore"


class Learned(Struct, frozen=True):
    """Every proposal and rule, the latest first. `new` of the proposals have just been made."""

    on: bool
    proposals: list[Proposal]
    new: int
    paused: bool = False  # by the limit for a day, or by a deep focus


class LearningPrompt(StrEnum):
    """What there may be to tell the user after a correction."""

    OFFER = "offer"  # to turn proposals on. It comes once
    PROPOSAL = "proposal"  # one has just been made


class RulesChanged(Event, frozen=True):
    """A rule has been decided on, or applied to earlier entries."""


class GetLearned(Call[Learned], frozen=True):
    """Get the proposals and rules, after making any proposals that are due."""


class GetProposal(Call[Proposal], frozen=True):
    """Get one proposal or rule with its evidence, by its id or the start of it."""

    rule: str


class Decide(Call[Proposal], frozen=True):
    """Keep, edit, ignore, forget or restore a proposal or a rule."""

    rule: str
    decision: Decision
    rewording: Rewording = Rewording()


class ApplyRule(Call[list[Entry]], frozen=True):
    """Apply a kept rule to the entries from before it, and get those that it changed."""

    rule: str


class AfterCorrection(Call[LearningPrompt | None], frozen=True):
    """Get what to tell a user who has just corrected an entry, if anything. It never fails."""


class ReadLedger(Call[list[LedgerLine]], frozen=True):
    """Get every line of the ledger that can be read, oldest first."""


class VerifyLedger(Call[int], frozen=True):
    """Check the ledger, and get its number of records. A changed one is refused with its flaw."""
