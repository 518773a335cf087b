import re

import pytest
import trio
from msgspec.structs import replace

from tests.scripted import ScriptedProfile
from vestige.api.captures import AddText, RecordTake
from vestige.api.entries import Edit
from vestige.api.erasure import Delete
from vestige.api.events import EntryChanged
from vestige.api.patterns import GetRoast
from vestige.api.waiting import AwaitReading, AwaitTranscript, CatchUp
from vestige.core.entries import Persona
from vestige.core.errors import ModelTrouble
from vestige.core.reading.corrections import Correction
from vestige.core.voice.briefs import LineKind, title_brief
from vestige.operations import model_lines

PROMISE = "I'll ring @bank"


class Writing(ScriptedProfile):
    """`drafts[form]` is a line, or an async function of the material."""

    writes = True

    def __init__(self):
        super().__init__()
        self.drafts, self.asked, self.question = {}, [], None

    async def transcribe(self, audio, *, ask=None, **how):
        heard = await super().transcribe(audio, **how)
        return replace(heard, question=ask and self.question)

    async def write(self, instructions, material, *, most_characters, urgent=False):
        [form] = {
            f for f in LineKind for persona in Persona if f.instructions(persona) == instructions
        }
        self.asked.append((form, material))
        draft = self.drafts.get(form)
        return await draft(material) if callable(draft) else draft


@pytest.fixture
def model():
    return Writing()


async def speak(user, words):
    user.host.microphone.will_hear(words)
    user.host.microphone.vanishes = True
    take = await user.ask(RecordTake())
    return await user.ask(AwaitTranscript(take.recording))


def said(entry):
    return [seen.text for seen in entry.observations]


async def test_an_observation_is_the_models_from_the_first_time_it_is_seen(user, model):
    model.drafts[LineKind.OBSERVATION] = f'Kept under Promises: "{PROMISE.lower()}."'
    with user.engine.events() as events:
        entry = await user.add(f"Tea. {PROMISE}")
        while not (first := (await user.until(EntryChanged, events)).entry).observations:
            pass
    assert said(entry)[0] == f"Kept under Promises: “{PROMISE}”."
    assert entry.observations[0].quotes == (PROMISE,)
    assert first.observations == entry.observations


async def test_a_correction_takes_away_only_the_lines_that_rested_on_it(user, model):
    model.drafts[LineKind.OBSERVATION] = line = f"Kept under Promises: “{PROMISE}”."
    entry = await user.add(f"Tea. {PROMISE}")
    relabelled = await user.ask(Edit(entry.id, correction=Correction("crashed", tone="dry")))
    assert said(relabelled)[0] == line
    cleared = await user.ask(Edit(entry.id, correction=Correction(commitment="")))
    assert line not in said(cleared)


async def fail(material):
    raise ModelTrouble("errors.relayed", line="It crashed.")


async def hang(material):
    await trio.sleep_forever()


@pytest.mark.parametrize(
    "draft",
    [None, "", f"“{PROMISE}”. Do it now.", "Kept under Promises: “I'll ring Bo”.", fail, hang],
)
async def test_a_bad_missing_or_late_draft_leaves_the_frame(user, model, draft, monkeypatch):
    monkeypatch.setattr(model_lines, "BACKGROUND_SECONDS", 0.05)
    model.writes = False
    framed = await user.add(PROMISE)
    await user.ask(Delete(framed.id))
    model.writes, model.drafts[LineKind.OBSERVATION] = True, draft
    entry = await user.add(PROMISE)
    assert model.asked
    assert (entry.observations, entry.attempts) == (framed.observations, 1)


@pytest.mark.parametrize(
    "change", [{"text": "Only tea"}, {"correction": Correction(quiet=True)}], ids=str
)
async def test_capture_and_edits_go_on_during_writing_and_a_stale_line_is_dropped(
    user, model, change
):
    writing, edited = trio.Event(), trio.Event()

    async def slowly(material):
        writing.set()
        await edited.wait()
        return f"Kept under Promises: “{PROMISE}”."

    model.drafts[LineKind.OBSERVATION] = slowly
    entry = await user.ask(AddText(PROMISE))
    await writing.wait()
    await user.ask(AddText("toast"))
    await user.ask(Edit(entry.id, **change))
    edited.set()
    assert not any("bank" in line for line in said(await user.ask(AwaitReading(entry.id))))


async def test_a_follow_up_comes_with_the_transcript_or_is_written_after_it(user, model):
    model.drafts[LineKind.FOLLOW_UP] = "When did the slump begin?"
    assert (await speak(user, "crashed after standup")).follow_up == "When did the slump begin?"
    model.question = "How long did you sleep?"
    assert (await speak(user, "{poor sleep: awful night}")).follow_up == model.question
    model.question = "How did the standup make you feel?"
    framed = (await speak(user, PROMISE)).follow_up
    assert framed.endswith("?")
    assert "feel" not in framed
    assert sum(form is LineKind.FOLLOW_UP for form, _ in model.asked) == 1


async def test_nothing_is_written_or_shown_for_a_quiet_entry(user, model):
    for model.question in (None, "When was the funeral?"):
        entry = await speak(user, f"(quiet) the funeral. {PROMISE}")
        assert entry.follow_up is None
        assert set(said(await user.ask(AwaitReading(entry.id)))) <= {"Saved."}
    assert model.asked == []


async def test_a_title_is_made_once_and_goes_with_its_words(user, model, clock):
    async def as_notes(material):
        return f"{material} notes"

    model.drafts[LineKind.TITLE] = as_notes
    added = [await user.add(f"so *zonked {day}", clock.ago(day)) for day in range(5)]
    assert not any(
        form is LineKind.TITLE for form, _ in model.asked
    )  # it waits for the third count
    added.append(await user.add("*zonked too"))
    assert "Zonked notes" in await user.patterns()
    model.drafts[LineKind.TITLE] = "Zonked files"
    added.append(await user.add("*zonked"))
    assert "Zonked notes" in await user.patterns()
    for entry in added:
        await user.ask(Delete(entry.id))
    for file in user.host.home.rglob("vestige.db*"):
        assert b"onked" not in file.read_bytes()


async def test_a_roast_keeps_its_counts_and_tells_a_joke_once(user, model, clock):
    lines = (
        {"text": f"Day {n}, just slumped.", "at": clock.ago(n), "label": "crashed"}
        for n in range(12)
    )
    await user.bring_in(*lines)
    await user.ask(CatchUp())
    framed = (await user.ask(GetRoast())).lines
    model.drafts[LineKind.PUNCHLINE] = "What a slob."
    assert (await user.ask(GetRoast())).lines == framed
    model.drafts[LineKind.PUNCHLINE] = joke = "The committee has been informed."
    written = (await user.ask(GetRoast())).lines
    assert [line.text.endswith(joke) for line in written].count(True) == 1
    for old, new in zip(framed, written, strict=True):
        assert new.entries == old.entries
        assert re.findall(r"\d+|“.*?”", new.text) == re.findall(r"\d+|“.*?”", old.text)


async def test_a_crash_in_writing_is_logged_without_its_words(caplog):
    class Crashing:
        async def write(self, instructions, material, **options):
            raise ValueError(material)

    assert await model_lines.write_all(Crashing(), {"line": title_brief("Qzxvkw")}) == {}
    assert "ValueError" in caplog.text
    assert "zxvkw" not in caplog.text
