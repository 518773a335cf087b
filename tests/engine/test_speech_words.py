import zipfile

import pytest
from msgspec.structs import replace

from tests.engine.conftest import User
from tests.engine.test_takes import wav
from vestige.api.captures import AddAudio
from vestige.api.entries import Edit
from vestige.api.erasure import Delete, Erase, Undelete
from vestige.api.exchange import Export, Import, KeepExport, UndoImport
from vestige.api.speech_words import AddWords, ListWords, RemoveWords
from vestige.api.waiting import AwaitReading, AwaitTranscript
from vestige.core.errors import Refused
from vestige.core.reading.corrections import Correction
from vestige.core.speech_words import MOST_WORDS, SpeechWord
from vestige.engine import open_engine


async def listed(user):
    return [each.word for each in await user.ask(ListWords())]


async def spoken(user, words):
    recording = await user.ask(AddAudio(wav(user.host.home.with_name("memo.wav"), words)))
    return await user.ask(AwaitReading((await user.ask(AwaitTranscript(recording))).id))


async def edited(user, entry, text=None, **correction):
    await user.ask(Edit(entry.id, text, correction=Correction(**correction)))
    return await user.ask(AwaitReading(entry.id))


def on_disk(host):
    return b"".join(path.read_bytes() for path in host.home.rglob("*") if path.is_file())


async def test_a_listed_word_reaches_the_model_as_it_was_last_spelt(user):
    await user.ask(AddWords(("siobhan", " Mary  Jane ", "Siobhan", "Zoë", "O'Neill", "प्रिया")))
    assert await listed(user) == ["Mary Jane", "O'Neill", "Siobhan", "Zoë", "प्रिया"]
    assert (await spoken(user, "rang siobhan")).text == "rang Siobhan"


@pytest.mark.parametrize("word", ["", "42", "x" * 41, "a b c d", "<|en|>", "a\x1b[2J", "[b]Al"])
async def test_what_is_no_name_is_refused_with_those_beside_it(user, word):
    with pytest.raises(Refused, match="can't be listed"):
        await user.ask(AddWords(("Siobhan", word)))
    assert await listed(user) == []


async def test_the_list_has_a_limit(user):
    await user.ask(AddWords(tuple(f"Name{number}" for number in range(MOST_WORDS))))
    with pytest.raises(Refused, match="at most"):
        await user.ask(AddWords(("Siobhan",)))
    assert len(await listed(user)) == MOST_WORDS


async def test_a_corrected_name_is_learned_but_no_ordinary_word_or_mishearing(user):
    entry = await spoken(user, "Tried now. I saw Shavon and #Marter by there car on Sunday")
    assert await listed(user) == []
    await edited(user, entry, "Tired now. I saw Siobhan and #Marter by their car on Monday")
    assert await user.ask(ListWords()) == [SpeechWord("Siobhan", learned=True)]
    assert (await spoken(user, "rang siobhan")).text == "rang Siobhan"


async def test_typed_names_and_medicines_are_learned(user):
    await user.add("Met Niamh about the Lease #niamh #laundry {dose elvanse: took elvanse at 8}")
    await user.add("{dose meds: took my meds}")
    assert await listed(user) == ["elvanse", "Niamh"]


async def test_a_tag_that_respells_a_misheard_name_is_learned(user):
    await edited(user, await spoken(user, "I rang Shavon"), tags=("siobhan", "shopping", "work"))
    assert await listed(user) == ["Siobhan"]


async def test_a_learned_word_goes_with_its_entry_or_when_that_is_quiet(user, host):
    entry = await edited(user, await spoken(user, "I rang Shavon"), "I rang Siobhan")
    deleted = await user.ask(Delete(entry.id))
    assert await listed(user) == [] and b"Siobhan" not in on_disk(host)
    await user.ask(Undelete(deleted))
    assert await listed(user) == ["Siobhan"]
    await edited(user, entry, quiet=True)
    assert await listed(user) == []
    await edited(user, entry, "I rang", quiet=False)
    assert await listed(user) == [] and b"Siobhan" not in on_disk(host)


async def test_a_removed_word_is_not_learned_again_until_it_is_added(user):
    await edited(user, await spoken(user, "I rang Shavon"), "I rang Siobhan")
    await user.ask(RemoveWords(("siobhan",)))
    assert await listed(user) == []
    with pytest.raises(Refused, match="isn't on the list"):
        await user.ask(RemoveWords(("siobhan",)))
    await user.ask(AddWords(("Siobhan",)))
    assert await user.ask(ListWords()) == [SpeechWord("Siobhan")]


@pytest.mark.parametrize("call", [RemoveWords(("Vyvanse",)), Erase(delete_export=True)])
async def test_a_word_that_is_taken_out_is_in_no_file(user, host, tmp_path, call):
    (kept := tmp_path / "kept").mkdir()
    await user.ask(AddWords(("Vyvanse",)))
    await user.ask(KeepExport(str(kept)))
    assert b"Vyvanse" in on_disk(host) and b"Vyvanse" in exported(kept)
    await user.ask(call)
    assert b"Vyvanse" not in on_disk(host) + exported(kept)


def exported(folder):
    return b"".join(zipfile.ZipFile(path).read("vestige.json") for path in folder.glob("*.zip"))


async def test_an_export_restores_the_list_and_an_undo_takes_it_back(user, host, model, tmp_path):
    await edited(user, await spoken(user, "I rang Shavon and Neve"), "I rang Siobhan and Niamh")
    await user.ask(AddWords(("Vyvanse",)))
    await user.ask(RemoveWords(("Niamh",)))
    await user.ask(Export(path := str(tmp_path / "diary.zip")))
    async with open_engine(replace(host, home=tmp_path / "new"), profile=model) as engine:
        other = User(engine, host)
        await other.ask(AddWords(("Marta",)))
        await other.ask(Import(path))
        assert await listed(other) == ["Marta", "Siobhan", "Vyvanse"]
        await other.ask(UndoImport())
        assert await listed(other) == ["Marta"]
