import zipfile

import pytest

from vestige.api.entries import Edit, GetEntry, History
from vestige.api.erasure import Delete, Erase, Undelete
from vestige.api.exchange import Export, Import, UndoImport
from vestige.api.patterns import MovePattern
from vestige.api.tags import CountMentions, DefineTag, ListTags, MergeTags, UndoTagChange
from vestige.core.errors import Refused
from vestige.core.patterns.lifecycle import Move
from vestige.core.reading.corrections import Correction


async def counts(user):
    return {tag.shown: tag.count for tag in (await user.ask(ListTags())).tags}


async def tags_of(user, entry):
    return [tag.name for tag in (await user.ask(GetEntry(entry.id))).reading.counted_tags]


def on_disk(user):
    return b"".join(p.read_bytes() for p in user.host.home.rglob("*") if p.is_file()).lower()


def tagged(text, *tags):
    return {"text": text, "at": "2027-03-01", "label": "crashed", "tags": tags}


async def test_tags_are_listed_as_the_person_mostly_spells_them(user):
    await user.bring_in(
        tagged("went to mums", "mums"),
        tagged("rang mum about the tax return", "mum", "tax-return"),
        tagged("Mum's stand-up with Priya", "mum", "standup", "priya"),
        tagged("Priya again", "priya", "dry-cleaning", "1:1"),
    )
    assert await counts(user) == {
        "mum": 3,
        "Priya": 2,
        "1:1": 1,
        "dry cleaning": 1,
        "stand-up": 1,
        "tax return": 1,
    }


async def test_a_tag_that_only_quiet_entries_have_is_not_listed(user):
    await user.add("(quiet) #funeral #train")
    await user.add("late #train")
    assert await counts(user) == {"train": 2}


async def test_a_merge_reaches_old_new_and_corrected_entries_and_undo_restores_each(user):
    both = await user.add("#boss and #manager")
    corrected = await user.add("tea")
    await user.ask(Edit(corrected.id, correction=Correction(tags=("Managers", "tea"))))
    change = await user.ask(MergeTags("Line Manager", ("boss", "manager")))
    later = await user.add("the #boss")
    assert change.entries == 2
    assert await counts(user) == {"Line Manager": 3, "tea": 1}
    assert len(await user.ask(History(tag="line manager"))) == 3

    await user.ask(UndoTagChange())
    assert [await tags_of(user, entry) for entry in (both, corrected, later)] == [
        ["boss", "manager"],
        ["manager", "tea"],
        ["boss"],
    ]


async def test_rules_apply_in_order_and_any_one_can_be_taken_back(user):
    entry = await user.add("#gym")
    first = await user.ask(MergeTags("workout", ("gym",)))
    await user.ask(MergeTags("gym", ("workout",)))
    await user.ask(MergeTags("sport", ("gym",)))
    await user.ask(UndoTagChange())
    assert await tags_of(user, entry) == ["gym"]
    await user.ask(UndoTagChange())
    assert await tags_of(user, entry) == ["workout"]
    await user.ask(MergeTags("sport", ("workout",)))
    await user.ask(UndoTagChange(first.rule.id[:6]))
    assert await tags_of(user, entry) == ["gym"]


async def test_a_defined_tag_follows_the_words_and_makes_patterns(user, clock):
    texts = ["my 1:1", "two 1:1s", "One on one", "a catchup with my Manager", "at 11:15", "1:10"]
    for days, text in enumerate(texts * 2, 1):
        await user.add(f"{text}, {'tea' if text[-1] in '05' else 'crashed'}", clock.ago(days))
    words = ("1:1", "one-on-one", "catch-up with my manager")
    assert await user.ask(CountMentions(words)) == 8
    assert (await user.ask(DefineTag("1:1", words))).entries == 8
    keys = [pattern.signature.key for pattern in (await user.patterns(True)).values()]
    assert ("1:1",) in [key.tags for key in keys]

    entry = await user.add("another one-on-one")
    assert await tags_of(user, entry) == ["1:1"]
    await user.ask(Edit(entry.id, "another tea"))
    assert await tags_of(user, entry) == []


async def test_a_defined_tag_that_the_user_takes_off_an_entry_stays_off(user):
    entry = await user.add("a run on the #bank")
    await user.ask(DefineTag("exercise", ("run",)))
    await user.ask(Edit(entry.id, correction=Correction(tags=("bank",))))
    await user.ask(DefineTag("exercise", ("run", "swim")))
    assert await tags_of(user, entry) == ["bank"]


async def test_likely_merges_are_never_of_a_thing_with_its_absence(user):
    names = "mum mum mom standup standup team-standup meds no-meds sleep sleepless train training"
    await user.bring_in(*(tagged(f"{n}", name) for n, name in enumerate(names.split())))
    likely = (await user.ask(ListTags())).likely
    assert {(p.tag.name, p.into.name) for p in likely} == {
        ("mom", "mum"),
        ("team-standup", "standup"),
    }


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (MergeTags("tea", ("nothing",)), "No entry has the tag"),
        (MergeTags("?!", ("tea",)), "letter or a digit"),
        (DefineTag("tea", (" ",)), "at least one"),
        (DefineTag("tea", ("a\x1b[2J",)), "letter or a digit"),
        (DefineTag("t" * 81, ("tea",)), "80"),
        (UndoTagChange(), "no such change"),
    ],
)
async def test_a_bad_change_is_refused_and_changes_nothing(user, call, cause):
    await user.add("#tea")
    with pytest.raises(Refused, match=cause):
        await user.ask(call)
    assert (await user.ask(ListTags())).rules == []


async def test_a_deleted_entrys_words_leave_the_rules_and_undo_brings_them_back(user):
    secret = await user.add("met #zorblax at the quuxery")
    await user.add("#boss at the pub")
    await user.ask(MergeTags("zorblax", ("boss",)))
    await user.ask(DefineTag("quuxery", ("quuxery", "pub", "unwritten")))
    before = await user.ask(ListTags())

    deleted = await user.ask(Delete(secret.id))
    assert await counts(user) == {"boss": 1, "pub": 1}
    assert [rule.words for rule in (await user.ask(ListTags())).rules] == [("pub", "unwritten")]
    assert b"zorblax" not in on_disk(user) and b"quuxery" not in on_disk(user)

    await user.ask(Undelete(deleted))
    assert await user.ask(ListTags()) == before


async def test_words_that_are_edited_out_leave_the_rules(user):
    entry = await user.add("at the quuxery")
    await user.ask(DefineTag("out", ("quuxery", "pub")))
    await user.ask(Edit(entry.id, "at home"))
    assert b"quuxery" not in on_disk(user)


async def test_rules_are_exported_erased_restored_and_go_with_an_undone_import(user, tmp_path):
    await user.add("#boss at the pub")
    await user.ask(MergeTags("manager", ("boss",)))
    await user.ask(DefineTag("out", ("pub", "unwritten")))
    before, path = await user.ask(ListTags()), str(tmp_path / "out.zip")
    await user.ask(Export(path))
    assert b"unwritten" in zipfile.ZipFile(path).read("vestige.json")

    await user.ask(Erase())
    assert b"unwritten" not in on_disk(user)
    await user.ask(Import(path))
    assert await user.ask(ListTags()) == before
    await user.ask(UndoTagChange(before.rules[0].id))
    assert await counts(user) == {"boss": 1, "out": 1}
    await user.ask(UndoImport())
    assert (await user.ask(ListTags())).rules == []


async def test_an_old_export_brings_no_deleted_word_back_in_its_rules(user, tmp_path):
    secret = await user.add("at the quuxery")
    await user.add("at the pub")
    await user.ask(DefineTag("out", ("quuxery", "pub")))
    await user.ask(Export(path := str(tmp_path / "out.zip")))
    await user.ask(Delete(secret.id))
    await user.ask(Export(later := str(tmp_path / "later.zip")))
    await user.ask(Erase())
    await user.ask(Import(later))
    await user.ask(UndoTagChange())
    await user.ask(Import(path))
    assert b"quuxery" not in on_disk(user)


async def test_a_pattern_names_a_tag_as_the_person_spells_it(user, clock):
    lines = [tagged("on the Tax Return", "tax-return") | {"at": clock.ago(n)} for n in range(1, 5)]
    await user.bring_in(*lines)
    pattern = (await user.patterns(everything=True))["Crashed, with Tax Return"]
    assert "Tax Return" in pattern.text and pattern.signature.key.tags == ("tax-return",)


async def states(user):
    patterns = (await user.patterns(everything=True)).values()
    return {p.signature.tags: p.life.state for p in patterns if p.signature.tags}


@pytest.mark.parametrize(("move", "state"), [(Move.DROP, "dropped"), (Move.SKIP, "skipped")])
async def test_a_hidden_pattern_stays_hidden_when_its_tag_is_renamed(user, clock, move, state):
    lines = [tagged("boss, desk", "boss", "desk") | {"at": clock.ago(n)} for n in range(1, 5)]
    await user.bring_in(*lines)
    for pattern in (await user.patterns(everything=True)).values():
        if "boss" in pattern.signature.tags:
            await user.ask(MovePattern(pattern.id, move))
    before = await states(user)

    await user.ask(MergeTags("manager", ("boss",)))
    after = {("manager",): state, ("desk", "manager"): state, ("desk",): "active"}
    assert await states(user) == after
    await user.ask(UndoTagChange())
    assert await states(user) == before


async def test_a_merge_does_not_hide_a_pattern_that_the_kept_tag_already_had(user, clock):
    tags = enumerate(["boss", "manager"] * 4, 1)
    await user.bring_in(*(tagged(tag, tag) | {"at": clock.ago(n)} for n, tag in tags))
    boss = (await user.patterns(everything=True))["Crashed, with boss"]
    await user.ask(MovePattern(boss.id, Move.DROP))
    await user.ask(MergeTags("manager", ("boss",)))
    assert (await states(user))["manager",] == "active"


async def test_an_own_tag_or_tone_goes_when_its_word_is_edited_out_and_the_others_stay(user):
    entry = await user.add("Felt plovish about grobnar at the stand-up")
    own = Correction(tags=("grobnar", "standup", "work"), tone="plovish")
    await user.ask(Edit(entry.id, correction=own))
    await user.ask(DefineTag("office", ("grobnar", "standup")))
    await user.ask(Edit(entry.id, "Felt odd at the standup"))
    assert set(await tags_of(user, entry)) == {"standup", "work", "office"}
    assert b"grobnar" not in on_disk(user) and b"plovish" not in on_disk(user)
