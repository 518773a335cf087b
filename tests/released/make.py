"""Adds the current store and export formats to this folder.

python -m tests.released.make

It writes a store with every kind of record, its export, and what a user saw of them.
"""

import json
import shutil
import tempfile
from pathlib import Path

import msgspec
import trio

from tests.activity.conftest import bring_in, switch_on
from tests.activity.desk import CALL, CODE, Desk
from tests.engine.conftest import User
from tests.learning.pupil import Pupil
from tests.scripted import Clock, ScriptedMicrophone, ScriptedProfile
from vestige.api.captures import AddText, RecordTake
from vestige.api.days import AddMark, ChooseMedicine, GetMedicines, ListMarks
from vestige.api.entries import Edit, History, SetItem
from vestige.api.erasure import Delete
from vestige.api.exchange import Export, Import
from vestige.api.lock import SetLock
from vestige.api.patterns import ListPatterns, MovePattern
from vestige.api.promises import ListPromises, MarkPromise
from vestige.api.speech_words import AddWords, ListWords
from vestige.api.tags import ListTags, MergeTags
from vestige.api.upkeep import GetSettings, SetSetting
from vestige.api.waiting import AwaitReading, AwaitTranscript, CatchUp
from vestige.cli.json_output import entry_json
from vestige.core.errors import ModelTrouble
from vestige.core.items.changes import ItemChange
from vestige.core.lock import Lock
from vestige.core.patterns.lifecycle import Move, PatternState
from vestige.core.promises.marks import PromiseState
from vestige.core.reading.corrections import Correction
from vestige.core.settings import settings_as_text
from vestige.device.host import Host
from vestige.engine import Duty, open_engine
from vestige.features.activity.api import (
    GetActivity,
    GetTitleRules,
    ListModes,
    ListNoise,
    ListStretches,
    MarkNoise,
    RenameMode,
    SetTitleRules,
)
from vestige.features.activity.cli.views import stretch_json
from vestige.features.counts.api import Annotate
from vestige.features.learning.api import Decision, GetLearned, ReadLedger
from vestige.features.learning.cli.views import line_json
from vestige.store.migrations import MIGRATIONS

HERE = Path(__file__).parent
PIN = "2468"
IMPORTED = [
    {"text": "An old note, 今天 café", "at": "2019-05-04", "id": "old"},
    {"text": "Labelled", "at": "2027-03-01T23:30", "zone": "Asia/Tokyo", "label": "deep-space"},
    {"text": "Since deleted", "at": "2027-03-02T10:00", "id": "gone"},
]


def host_at(home):
    return Host(home, home, ScriptedMicrophone(), Clock())


def write_import(path):
    path.write_text("\n".join(map(json.dumps, IMPORTED)))
    return Import(str(path))


async def seen(engine):
    """All that the user made or chose, in the shapes that are promised to scripts."""
    patterns = [found.pattern for found in await engine.ask(ListPatterns(everything=True))]
    moved = [p for p in patterns if p.life.state in (PatternState.SKIPPED, PatternState.DROPPED)]
    learned = await engine.ask(GetLearned())
    view = {
        "entries": {entry.id: entry_json(entry) for entry in await engine.ask(History())},
        "patterns": {p.id: [p.life.state, p.life.skipped_until, p.entries] for p in moved},
        "settings": settings_as_text(await engine.ask(GetSettings())),
        "rules": {p.rule.id: [p.rule.state, p.rule.lesson.words] for p in learned.proposals},
        "ledger": list(map(line_json, await engine.ask(ReadLedger()))),
    }
    if tag_rules := (await engine.ask(ListTags())).rules:
        view["tag_rules"] = tag_rules
        view["promises"] = {p.id: p.state for p in await engine.ask(ListPromises(True))}
        view["words"] = await engine.ask(ListWords())
    if marks := await engine.ask(ListMarks()):
        view["marks"] = marks
    if medicine := (await engine.ask(GetMedicines())).chosen:
        view["medicine"] = medicine
    if (await engine.ask(GetActivity())).on:
        view["activity"] = {
            "stretches": list(map(stretch_json, await engine.ask(ListStretches()))),
            "modes": {mode.id: mode.name for mode in await engine.ask(ListModes())},
            "noise": await engine.ask(ListNoise()),
            "rules": await engine.ask(GetTitleRules()),
        }
    return msgspec.json.decode(msgspec.json.encode(view))


async def teach(user):
    await user.ask(AddMark("2027-03-01", "new job"))
    await user.ask(ChooseMedicine("elvanse"))
    pupil = await Pupil(user, user.host.now).with_learning()
    await pupil.keeps("soup brain", "crashed")
    await user.ask(Annotate((await user.add("More soup brain")).id, "cause", "late night"))
    await pupil.decides(await pupil.keeps("moth mode", "deep-space"), Decision.FORGET)


async def make_it_their_own(user):
    told = await user.add(
        "{sleep: five hours last night}. {commitment deck @marta: send Marta the deck} #one-on-one"
    )
    await user.ask(SetItem(told.id, told.reading.counted_items[0], ItemChange(hours="4.5")))
    [promise] = (each for each in await user.ask(ListPromises()) if each.to == "marta")
    await user.ask(MarkPromise(promise.id, PromiseState.DONE))
    await user.ask(MergeTags("1:1", ("one-on-one",)))
    await user.ask(AddWords(("Siobhan",)))


async def work_at_a_desk(user, scratch):
    await switch_on(user)
    (rules := scratch / "rules.toml").write_text('[apps]\ndesign = ["kicad"]\n')
    await user.ask(SetTitleRules(str(rules)))
    await bring_in(
        user, Desk().use(CODE, 40, keys=90).use(CALL, 30).leave(20).use(CODE, 20).export()
    )
    await user.ask(RenameMode("meetings", "Calls"))
    await user.ask(MarkNoise("2027-03-13T11:30", "2027-03-13T12:00"))


async def live(host, model, scratch):
    async def fail_on_cue(lens, texts):
        if "unreadable" in texts:
            raise RuntimeError("no")

    model.fault, host.microphone.vanishes = fail_on_cue, True
    async with open_engine(host, profile=model) as engine:

        async def add(text, at=None):
            return await engine.ask(AwaitReading((await engine.ask(AddText(text, at))).id))

        await engine.ask(SetSetting("persona", "editor"))
        await engine.ask(SetSetting("small_hours", "01:00-05:59"))
        for days in (9, 6, 3):
            await add("crashed after #standup, *wiped ~flat. I'll ring @ana", host.now.ago(days))
        tea = await add("tea", host.now.ago(2, "03:00"))
        await engine.ask(Edit(tea.id, correction=Correction(tags=("green tea",), tone="calm")))
        await add("the funeral (quiet)")
        await add("unreadable")
        await engine.ask(write_import(scratch / "old.jsonl"))
        await engine.ask(Delete("gone"))
        host.microphone.will_hear("spoken, and deep-space")
        await engine.ask(AwaitTranscript((await engine.ask(RecordTake())).recording))
        await teach(User(engine, host))
        await make_it_their_own(User(engine, host))
        await work_at_a_desk(User(engine, host), scratch)
        await engine.ask(SetLock(Lock.PIN, PIN))
        await engine.ask(CatchUp())
        first, second, *_ = await engine.ask(ListPatterns(everything=True))
        await engine.ask(MovePattern(first.pattern.id, Move.DROP))
        await engine.ask(MovePattern(second.pattern.id, Move.SKIP))
        model.speech_error = ModelTrouble("models.missing", name="whisper", profile="compact")
        host.microphone.will_hear("audio that waits")
        await engine.ask(RecordTake())


async def main():
    folder = HERE / f"format-{len(MIGRATIONS)}"
    folder.mkdir()  # a released format is never written again
    with tempfile.TemporaryDirectory() as scratch:
        host, model = host_at(Path(scratch, "home")), ScriptedProfile()
        await live(host, model, Path(scratch))
        async with open_engine(host, Duty.NONE, model) as engine:
            await engine.ask(AddText("words that wait"))
            await engine.ask(Export(str(folder / "export.zip")))
            view = json.dumps(await seen(engine), indent=1, ensure_ascii=False)
        (folder / "seen.json").write_text(f"{view}\n", encoding="utf-8")
        shutil.copytree(host.home, folder / "home", ignore=shutil.ignore_patterns("running"))


if __name__ == "__main__":
    trio.run(main)
