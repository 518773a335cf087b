"""A model, a microphone and a clock that misbehave as their dice say."""

import datetime as dt
from collections import Counter
from contextlib import aclosing, asynccontextmanager

import trio
from msgspec.structs import replace

from tests.scripted import Clock, ScriptedProfile, marked
from vestige.core.entries import MAX_ATTEMPTS
from vestige.core.errors import DeviceTrouble, ModelTrouble
from vestige.core.reading.readings import Commitment, Lens

RUBBISH = [
    lambda good: None,
    lambda good: good[1:],
    lambda good: good * 2,
    lambda good: ["As a language model" for _ in good],
    lambda good: [replace(each, cue="words that nobody said") for each in good],
    lambda good: [replace(each, commitment=Commitment("")) for each in good],
    lambda good: [replace(each, label="jubilant") for each in good],
    lambda good: [replace(each, tags=None) for each in good],
    lambda good: [replace(each, tone="\ud83d") for each in good],
]
ZONES = ["Asia/Tokyo", "America/Los_Angeles", "Asia/Kathmandu", "Europe/Berlin"]


class Glitch(Exception):
    """The one error that a stage may crash with. Any other is a bug."""


class UnreliableModel(ScriptedProfile):
    """Each seed has its own odds for each fault, so that rare mixtures come up too."""

    def __init__(self, dice, note):
        super().__init__()
        self._dice, self._note = dice, note
        self.patience = dice.choice([60.0, 120.0])
        self.writes = dice.random() < 0.2
        faults = {"slow": 3, "hangs": 0.4, "raises": 0.4, "rubbish": 0.6, "missing": 0.05}
        self._odds = {"well": 1} | {
            f: dice.choice([0, most / 3, most]) for f, most in faults.items()
        }
        self.tries = Counter()  # by lens and text, of the queue's reads only
        self._excused = Counter()
        self.cursed = {}  # the lenses that always fail on a text

    def recover(self):
        self._odds, self.cursed = {"well": 1}, {}

    def start_over(self):
        """There is a reason for every entry to get its attempts afresh."""
        self._excused |= self.tries

    def expect_again(self, text):
        self._excused.update({(lens, text): MAX_ATTEMPTS for lens in Lens})

    def spent(self, text):
        """How many lenses have had every attempt at a text."""
        return sum(self.tries[lens, text] >= MAX_ATTEMPTS for lens in Lens)

    def overtried(self):
        return [key for key, n in (self.tries - self._excused).items() if n > MAX_ATTEMPTS]

    async def load(self):
        if self._dice.random() < 0.1:
            await self._misbehave("load", never={"hangs"})

    async def read(self, lens, texts, known=()):
        if trio.lowlevel.current_task().name.endswith("lens_worker"):
            self.tries.update((lens, text) for text in texts)
        if any(lens in self.cursed.get(text, ()) for text in texts):
            raise Glitch
        good = [marked(text) for text in texts]
        rubbish = await self._misbehave(lens) == "rubbish"
        return self._dice.choice(RUBBISH)(good) if rubbish else good

    async def transcribe(self, audio, **how):
        heard = await super().transcribe(audio, **how)
        with trio.fail_after(self.patience):  # a profile times its own hearing
            await self._misbehave("speech", never={"rubbish"})
        return heard

    async def write(self, instructions, material, **how):
        await self._misbehave("writer")
        return self._dice.choice([None, "", "\ud83d", "You said so again.", material])

    async def _misbehave(self, who, never=()):
        odds = {fault: odds for fault, odds in self._odds.items() if fault not in never}
        [fault] = self._dice.choices(list(odds), list(odds.values()))
        self._note(f"model {fault}", str(who))
        await trio.sleep(self._dice.uniform(*(30, 90) if fault == "slow" else (0, 0.1)))
        if fault == "hangs":
            await trio.sleep_forever()
        if fault == "raises":
            raise Glitch
        if fault == "missing":
            raise ModelTrouble("errors.relayed", line="The model is missing.")
        return fault


class Microphone:
    """Gives its words as one block and then a few seconds of silence, and is then unplugged."""

    words = b""

    @asynccontextmanager
    async def listen(self):
        async with aclosing(self._blocks()) as blocks:
            yield blocks

    async def _blocks(self):
        for block in (self.words, *[b"\0\0"] * 3):
            yield block
            await trio.sleep(1)
        raise DeviceTrouble("speech.microphone.stopped")


class JumpyClock(Clock):
    """Runs with trio's clock, between jumps."""

    def __call__(self):
        return self.time + dt.timedelta(seconds=int(trio.current_time()))

    def jump(self, dice):
        self.advance(hours=dice.choice([-1, 1]) * dice.choice([1, 24, 24 * 40, 24 * 4000]))
        self.fly_to(dice.choice(ZONES))

    def set_right(self):
        self.time = Clock().time
