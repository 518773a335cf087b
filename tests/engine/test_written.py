import re

import pytest
import trio
from msgspec.structs import replace

from tests.scripted import ScriptedProfile
from vestige.api.captures import RecordTake
from vestige.api.patterns import GetRoast
from vestige.api.waiting import AwaitReading, AwaitTranscript, CatchUp
from vestige.core.entries import Persona
from vestige.core.errors import ModelTrouble
from vestige.core.voice.briefs import LineKind, follow_up_brief
from vestige.core.voice.follow_ups import Gap
from vestige.core.voice.frames import is_from_pool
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

    async def write(self, instructions, material, *, most_characters):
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


async def fail(material):
    raise ModelTrouble("errors.relayed", line="It crashed.")


async def hang(material):
    await trio.sleep_forever()


@pytest.mark.parametrize("draft", [None, "", "When did that start? Do it now.", fail, hang])
async def test_a_bad_missing_or_late_draft_leaves_the_frame(user, model, draft, monkeypatch):
    monkeypatch.setattr(model_lines, "PATIENCE", 0.05)
    model.drafts[LineKind.FOLLOW_UP] = draft
    entry = await speak(user, "crashed after standup")
    assert model.asked
    assert is_from_pool(entry.follow_up, "follow_ups.frames", Gap.CRASH_TIME)


async def test_nothing_is_written_that_nobody_waits_for_or_that_would_go_unused(user, model, clock):
    await user.bring_in(
        *({"text": f"*zonked {n}. {PROMISE}", "at": clock.ago(n)} for n in range(9))
    )
    await user.ask(CatchUp())
    await user.add(f"*zonked. {PROMISE}")
    assert await user.patterns()
    assert (await speak(user, "tea in the garden")).follow_up is None
    assert model.asked == []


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
        read = await user.ask(AwaitReading(entry.id))
        assert {seen.text for seen in read.observations} <= {"Saved."}
    assert model.asked == []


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

    brief = follow_up_brief("Qzxvkw", Persona.WITNESS)
    assert await model_lines.write_all(Crashing(), {"line": brief}) == {}
    assert "ValueError" in caplog.text
    assert "zxvkw" not in caplog.text
