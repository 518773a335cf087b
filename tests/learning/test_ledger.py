import hashlib
import json
import zipfile
from contextlib import asynccontextmanager

import pytest
import rfc8785
from msgspec.structs import replace

from tests.engine.conftest import User
from tests.learning.pupil import Pupil
from vestige.api.entries import Edit, History
from vestige.api.erasure import Delete, Erase, Undelete
from vestige.api.exchange import Export, Import, UndoImport
from vestige.core.errors import Refused
from vestige.core.reading.readings import Label
from vestige.core.redaction import redact
from vestige.engine import open_engine
from vestige.features.counts.api import Annotate
from vestige.features.learning.api import Decision, GetLearned, ReadLedger, VerifyLedger
from vestige.features.learning.rules.lifecycle import RuleState, replay


@pytest.fixture
def elsewhere(host, model, clock, tmp_path):
    @asynccontextmanager
    async def elsewhere():
        other = replace(host, home=tmp_path / "elsewhere")
        async with open_engine(other, profile=model) as engine:
            yield Pupil(User(engine, other), clock)

    return elsewhere


async def exported(pupil):
    path = str(pupil.user.host.home.with_suffix(".zip"))
    return (await pupil.ask(Export(path, overwrite=True))).path


async def a_history(pupil):
    await pupil.decides(await pupil.keeps("wet cement"), Decision.FORGET)
    await pupil.decides(await pupil.keeps(), Decision.EDIT, label="deep-space")
    pupil.clock.advance(days=1)
    await pupil.teaches("lead boots")
    await pupil.answers(Decision.IGNORE)
    await pupil.add("soup brain")


async def test_each_record_is_the_hash_of_its_canonical_json_and_holds_no_words(pupil):
    await a_history(pupil)
    previous = None
    for (body,) in pupil.sql("SELECT body FROM ledger ORDER BY seq"):
        record = json.loads(body)
        assert set(record) <= {"id", "at", "kind", "about", "seal", "previous", "hash"}
        assert record.get("previous") == previous
        previous = record.pop("hash")
        assert previous == hashlib.sha256(rfc8785.dumps(record)).hexdigest()
    seals = pupil.sql("SELECT json_extract(body, '$.salt') FROM ledger_words")
    assert len(set(seals)) == len(seals) > 9


async def test_replaying_the_ledger_gives_the_same_rules(pupil):
    await a_history(pupil)
    shown = [each.rule for each in (await pupil.ask(GetLearned())).proposals]
    shown.sort(key=lambda rule: rule.place)
    assert replay(dict(enumerate(await pupil.ask(ReadLedger()), 1))) == shown
    assert [(rule.lesson.words, rule.lesson.label, rule.state) for rule in shown] == [
        ("wet cement", Label.CRASHED, RuleState.FORGOTTEN),
        ("soup brain", Label.DEEP_SPACE, RuleState.KEPT),
        ("lead boots", Label.CRASHED, RuleState.IGNORED),
    ]


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ("UPDATE ledger SET body = replace(body, '2027', '2026') WHERE seq = 2", "Record 2 "),
        ("UPDATE ledger SET body = json_set(body, '$.x', 1) WHERE seq = 2", "Record 2 "),
        ("UPDATE ledger SET kind = 'ignore' WHERE kind = 'keep'", "Record 5 "),
        ("UPDATE ledger SET body = 7 WHERE seq = 5", "Record 5 "),
        ("DELETE FROM ledger WHERE seq = 2", "before number 2"),
        ("DELETE FROM ledger WHERE seq = 5", "at its end"),
        ("DELETE FROM ledger", "at its end"),
        ("UPDATE ledger_words SET body = replace(body, 'soup', 'stew')", "words of record 4"),
        ("DELETE FROM ledger_words WHERE entry IS NULL", "no deletion accounts"),
    ],
)
async def test_verify_finds_any_change_and_it_fails_no_capture(pupil, change, told):
    await pupil.keeps()
    assert await pupil.ask(VerifyLedger()) == 5
    pupil.sql(change)
    with pytest.raises(Refused, match=told):
        await pupil.ask(VerifyLedger())
    assert (await pupil.corrects("soup brain", 0, "crashed")).status == "done"
    with pytest.raises(Refused):
        await pupil.ask(VerifyLedger())


@pytest.mark.parametrize("decisions", [[], [Decision.KEEP], [Decision.KEEP, Decision.FORGET]])
async def test_a_phrase_goes_with_its_last_entry_and_the_ledger_still_verifies(pupil, decisions):
    entries = await pupil.teaches("quokka brain")
    await pupil.add("A brain. Later on, at the zoo, I saw a wombat.")
    [proposal] = await pupil.having(RuleState.PROPOSED)
    for decision in decisions:
        await pupil.decides(proposal.rule, decision)
    for entry in entries:
        assert pupil.on_disk("quokka")
        await pupil.ask(Delete(entry.id))
        assert await pupil.ask(VerifyLedger())
        assert await pupil.proposed() == []
        assert not pupil.on_disk(entry.id)
    assert not pupil.on_disk("quokka")
    assert (await pupil.ask(GetLearned())).proposals == []


async def test_a_rule_outlives_its_evidence_in_a_later_entry_and_an_undo_brings_it_back(pupil):
    await pupil.keeps("quokka brain")
    await pupil.add("quokka brain")
    later, *evidence = await pupil.ask(History())
    for entry in evidence:
        await pupil.ask(Delete(entry.id))
    assert await pupil.kept() == ["quokka brain"]
    deleted = await pupil.ask(Delete(later.id))
    assert not pupil.on_disk("quokka")
    assert (await pupil.ask(Undelete(deleted))).advice == later.advice != ()
    assert await pupil.kept() == ["quokka brain"]
    await pupil.ask(Erase())
    assert (await pupil.ask(VerifyLedger()), pupil.on_disk("quokka")) == (0, False)


async def test_tags_notes_and_edited_wordings_go_with_their_entries(pupil, clock):
    for n in range(3):
        entry = await pupil.corrects("#quokka", n, tags=("wombat",))
        await pupil.ask(Annotate(entry.id, "note", "Numbat: manager"))
    for proposal in await pupil.having(RuleState.PROPOSED):
        await pupil.decides(proposal.rule, Decision.EDIT, f"{proposal.rule.lesson.words} dingo")
    evidence, later = await pupil.ask(History()), await pupil.add("With Numbat")
    await pupil.ask(Delete((await pupil.add("unrelated")).id))
    assert (len(await pupil.kept()), len((await pupil.again(later)).advice)) == (2, 1)
    for entry in evidence:
        await pupil.ask(Delete(entry.id))
    assert not any(map(pupil.on_disk, ("quokka", "wombat", "numbat: ", "dingo")))
    assert await pupil.ask(VerifyLedger())


async def test_a_tag_that_was_taken_off_leaves_the_ledger_when_it_is_edited_out(pupil):
    entry = await pupil.corrects("Tea with #quokka", 0, tags=("wombat",))
    await pupil.ask(Edit(entry.id, "Tea"))
    assert not pupil.on_disk("quokka") and await pupil.ask(VerifyLedger())


async def test_secrets_are_in_no_record_and_no_proposal(pupil):
    for n in range(3):
        entry = await pupil.corrects("The password is #zebra quartz", n, "crashed", tags=("wifi",))
        await pupil.ask(Annotate(entry.id, "note", "card: 4111 1111 1111 1111"))
        await pupil.ask(Annotate(entry.id, "password", "zebra quartz"))
    recorded = str([await pupil.ask(GetLearned()), pupil.sql("SELECT * FROM ledger_words")])
    assert not any(secret in recorded for secret in ("zebra", "quartz", "4111 1111"))


@pytest.mark.parametrize(
    ("text", "redacted"),
    [
        ("wifi password: p@ss.w0rd! Then lunch, and bed", "wifi password: […], and bed"),
        ("changed my password to Tr0ub4dor.", "changed my password to […]."),
        ("password hunter2 again", "password […] again"),
        ("PIN is 4821", "PIN is […]"),
        ("card 4111-1111-1111-1111 declined", "card […] declined"),
        (f"key sk-{'ab' * 10} leaked", "key […] leaked"),
        (f"token={'a1' * 8}", "token=[…]"),
        (f"pasted {'9f' * 16} twice", "pasted […] twice"),
        ("postgres://me:hunter@localhost", "postgres://[…]@localhost"),
        ("forgot my password again. Pin the note, on 2027-01-05", None),
    ],
)
def test_secrets_are_redacted_and_ordinary_words_are_not(text, redacted):
    assert redact(text) == (redacted or text)


async def test_an_export_restores_the_very_ledger_and_a_second_time_adds_nothing(pupil, elsewhere):
    await a_history(pupil)
    path = await exported(pupil)
    async with elsewhere() as other:
        for _ in range(2):
            assert not (await other.ask(Import(path))).skipped
            for call in (ReadLedger(), GetLearned(), VerifyLedger(), History()):
                assert await other.ask(call) == await pupil.ask(call)
        assert (await other.add("soup brain")).reading.label.counted is Label.DEEP_SPACE


async def test_a_merge_keeps_what_was_decided_here_and_can_be_undone(pupil, elsewhere):
    await pupil.keeps("soupy brain")
    await pupil.keeps("lead boots")
    await pupil.add("soupy brain, wet cement")
    async with elsewhere() as other:
        await other.with_learning()
        await other.decides(await other.keeps(), Decision.FORGET)
        await other.keeps("wet cement")
        await other.add("lead boots")
        await other.ask(Import(await exported(pupil)))
        assert await other.kept() == ["lead boots", "wet cement"]
        assert not any(entry.advice for entry in await other.ask(History()))
        assert await other.ask(VerifyLedger())
        await other.ask(UndoImport())
        assert await other.kept() == ["wet cement"]
        assert await other.ask(VerifyLedger())


async def test_an_older_export_undoes_no_decision_and_no_deletion(pupil):
    rule = await pupil.keeps()
    await pupil.keeps("quokka legs")
    path = await exported(pupil)
    await pupil.decides(rule, Decision.FORGET)
    for entry in await pupil.ask(History()):
        if "quokka" in entry.text:
            await pupil.ask(Delete(entry.id))
    await pupil.ask(Import(path))
    assert (await pupil.kept(), pupil.on_disk("quokka")) == ([], False)
    assert await pupil.ask(VerifyLedger())


async def test_a_record_changed_in_an_export_is_skipped(pupil, elsewhere, tmp_path):
    await pupil.keeps()
    with zipfile.ZipFile(await exported(pupil)) as archive:
        changed = archive.read("vestige.json").replace(b'"words": "soup', b'"words": "stew')
    (path := tmp_path / "vestige.json").write_bytes(changed)
    async with elsewhere() as other:
        report = await other.ask(Import(str(path)))
        assert (report.added, [each.where for each in report.skipped]) == (3, ["ledger record 4"])
        assert await other.kept() == []
        assert await other.ask(VerifyLedger())
