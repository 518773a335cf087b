"""A user who corrects entries, and answers proposals."""

import sqlite3
from contextlib import closing

from vestige.api.entries import Edit, GetEntry
from vestige.api.upkeep import SetSetting
from vestige.core.reading.corrections import Correction
from vestige.features.learning.api import Decide, Decision, GetLearned
from vestige.features.learning.rules.lifecycle import RuleState
from vestige.features.learning.rules.review import Rewording
from vestige.store.database import FILE_NAME

SENTENCES = (
    "{} after the budget meeting, so I sorted receipts.",
    "Total {} today. The slides can wait.",
    "Walked to the shop with {} and bought the wrong milk",
)


class Pupil:
    def __init__(self, user, clock):
        self.user, self.clock, self.ask, self.add = user, clock, user.ask, user.add

    async def with_learning(self):
        await self.ask(SetSetting("learning", "true"))
        return self

    async def corrects(self, text, days_ago, label=None, **fields):
        entry = await self.add(text, self.clock.ago(days_ago))
        return await self.ask(Edit(entry.id, correction=Correction(label, **fields)))

    async def teaches(self, phrase="soup brain", label="crashed", frames=SENTENCES):
        return [await self.corrects(f.format(phrase), n, label) for n, f in enumerate(frames, 1)]

    async def having(self, state):
        learned = await self.ask(GetLearned())
        return [each for each in learned.proposals if each.rule.state is state]

    async def proposed(self):
        return sorted(each.rule.lesson.words for each in await self.having(RuleState.PROPOSED))

    async def kept(self):
        return sorted(each.rule.lesson.words for each in await self.having(RuleState.KEPT))

    async def decides(self, rule, decision, words=None, label=None):
        return (await self.ask(Decide(rule.id, decision, Rewording(words, label)))).rule

    async def answers(self, decision, words=None, label=None):
        [proposal] = await self.having(RuleState.PROPOSED)
        return await self.decides(proposal.rule, decision, words, label)

    async def keeps(self, phrase="soup brain", label="crashed"):
        await self.teaches(phrase, label, ("{}.", "Total {} today", "So much {}"))
        return await self.answers(Decision.KEEP)

    async def again(self, entry):
        return await self.ask(GetEntry(entry.id))

    def sql(self, statement):
        with closing(sqlite3.connect(self.user.host.home / FILE_NAME)) as db, db:
            return db.execute(statement).fetchall()

    def on_disk(self, word):
        files = (path for path in self.user.host.home.rglob("*") if path.is_file())
        return any(word.encode() in path.read_bytes().lower() for path in files)
