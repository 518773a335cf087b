"""Calls about what Vestige learns from corrections: proposals, rules and the ledger."""

from enum import StrEnum

from msgspec import Struct

from vestige.api.call import Call
from vestige.api.events import Event
from vestige.core.entries import Entry
from vestige.core.learning.ledger import Line
from vestige.core.learning.proposals import Proposal
from vestige.core.learning.review import Rewording


class Decision(StrEnum):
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


class Prompt(StrEnum):
    OFFER = "offer"  # to turn proposals on. It comes once
    PROPOSAL = "proposal"  # one has just been made


class RulesChanged(Event, frozen=True):
    pass


class GetLearned(Call[Learned], frozen=True):
    """Brings the proposals up to date first, if they are on."""


class GetProposal(Call[Proposal], frozen=True):
    rule: str


class Decide(Call[Proposal], frozen=True):
    rule: str
    decision: Decision
    rewording: Rewording = Rewording()


class ApplyRule(Call[list[Entry]], frozen=True):
    """To the entries from before it was kept. Gives those that it speaks to."""

    rule: str


class AfterCorrection(Call[Prompt | None], frozen=True):
    """What to tell a user who has just corrected an entry. It never fails."""


class ReadLedger(Call[list[Line]], frozen=True):
    pass


class VerifyLedger(Call[int], frozen=True):
    """How many records it has. A changed ledger is refused, with the first flaw."""
