"""Stand-ins behind the engine's ordinary interfaces: a model, a microphone and a clock."""

import datetime as dt
import re
from contextlib import asynccontextmanager
from zoneinfo import ZoneInfo

import numpy as np
import trio

from vestige.core.audio import BYTES_PER_SECOND
from vestige.core.errors import DeviceTrouble
from vestige.core.meaning import pack_vector
from vestige.core.reading.readings import (
    Care,
    Commitment,
    ItemKind,
    ItemSpan,
    Label,
    LensReading,
    SleepQuality,
)
from vestige.core.words import kebab
from vestige.models.profile import Heard


class ScriptedProfile:
    """Reads "crashed #standup *wiped ~flat. I'll ring @ana" by its marks; hears bytes as text.

    An item is marked "{sleep: five hours last night}", "{crashed: a wall at three}",
    "{dose vyvanse: took 30mg at 8}", "{no dose: forgot them}", "{poor sleep: awful night}" or
    "{commitment deck @marta: she gets it on Thursday}". Its quote is what follows the colon.

    `fault(lens, texts)` runs before each read, and may wait, raise, or return readings instead.
    """

    patience = 60.0
    writes = False

    def __init__(self):
        self.fault = None
        self.load_error = None
        self.speech_error = None
        self.batches = []

    async def load(self):
        await trio.lowlevel.checkpoint()
        if self.load_error:
            raise self.load_error

    async def read(self, lens, texts, known=()):
        self.batches.append((lens, list(texts)))
        instead = await self.fault(lens, texts) if self.fault else None
        return instead or [marked(text) for text in texts]

    async def transcribe(self, audio, *, anyway=False, ask=None, listed=()):
        heard = b"".join([block async for block in audio]).replace(b"\0", b"")
        if self.speech_error:
            raise self.speech_error
        words = heard.decode(errors="ignore").strip()
        for word in listed:  # a listed word is heard as it is spelt
            words = re.sub(re.escape(word), word, words, flags=re.IGNORECASE)
        if not anyway and "(mumble" in words:  # "(mumble this)" is made out only by trying anyway
            return Heard(re.sub(r" ?\(mumble[^)]*\)", "", words), missed=True)
        words = re.sub(r"\(mumble ([^)]*)\)", r"\1", words)
        return Heard(words or ("a faint word" if anyway else ""))

    async def write(self, instructions, material, *, most_characters):
        return None

    async def embed(self, texts):
        """Texts mean the same when they have the same label."""
        await self.load()
        axes = np.eye(len(Label), dtype=np.float32).repeat(16, axis=1)
        labels = (marked(text).label for text in texts)
        return [
            [] if label is Label.BRAIN_DUMP else [pack_vector(axes[list(Label).index(label)])]
            for label in labels
        ]

    def close(self):
        pass


def marked(text):
    promise = re.search(r"I'll \w+ @(\w+)", text)
    return LensReading(
        model="scripted",
        label=next((label for label in Label if label in text), Label.BRAIN_DUMP),
        tags=tuple(map(kebab, re.findall(r"#([\w-]+)", text))),
        state_tags=tuple(re.findall(r"\*(\w+)", text)),
        tone=next(iter(re.findall(r"~(\w+)", text)), None),
        commitment=promise and Commitment(promise[0], promise[1]),
        care=next((care for care in Care if f"({care})" in text), Care.LIGHT),
        items=tuple(map(marked_item, ITEM_MARK.finditer(text))),
    )


ITEM_MARK = re.compile(
    rf"\{{(?:(?P<no>no )|(?P<quality>poor|good) )?(?P<kind>{'|'.join([*ItemKind, *Label])})"
    r"(?: (?P<name>[\w-]+))?(?: @(?P<to>\w+))?: (?P<quote>[^{}]+)\}"
)


def marked_item(mark):
    label = Label(mark["kind"]) if mark["kind"] in list(Label) else None
    kind = ItemKind.EPISODE if label else ItemKind(mark["kind"])
    untaken = kind in (ItemKind.EPISODE, ItemKind.SLEEP, ItemKind.COMMITMENT)
    return ItemSpan(
        kind,
        mark["quote"],
        mark.start("quote"),
        label,
        taken=None if untaken else not mark["no"] and kind is not ItemKind.MEAL,
        quality=mark["quality"] and SleepQuality(mark["quality"]),
        name=mark["name"],
        to=mark["to"],
    )


class ScriptedMicrophone:
    """Each take gives its script at once. Then it hums until stopped, or else it vanishes."""

    def __init__(self):
        self.takes = []
        self.vanishes = False
        self.signals = 0

    def will_hear(self, words="", seconds=1):
        self.takes.append(words.encode().ljust(seconds * BYTES_PER_SECOND, b"\0"))

    @asynccontextmanager
    async def listen(self):
        if not self.takes:
            raise DeviceTrouble("speech.microphone.stopped")
        yield self._blocks(self.takes.pop(0))

    async def _blocks(self, sound):
        for start in range(0, len(sound), BYTES_PER_SECOND):
            yield sound[start : start + BYTES_PER_SECOND]
        while not self.vanishes:
            await trio.lowlevel.checkpoint()
            yield b""
        raise DeviceTrouble("speech.microphone.stopped")

    async def signal(self):
        self.signals += 1

    async def name(self):
        return "scripted"


class Clock:
    def __init__(self):
        self.time = dt.datetime(2027, 3, 20, 12, tzinfo=ZoneInfo("Europe/Berlin"))

    def __call__(self):
        return self.time

    def advance(self, **span):
        self.time += dt.timedelta(**span)

    def fly_to(self, zone):
        self.time = self.time.astimezone(ZoneInfo(zone))

    def ago(self, days, time="12:00"):
        return f"{self.time.date() - dt.timedelta(days)}T{time}"
