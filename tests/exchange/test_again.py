"""Importing what is here already: in the same words, in more, or in others."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.exchange.files import day_one, diary, folder, saved, take, texts
from vestige.api.entries import Edit, History
from vestige.api.erasure import Delete
from vestige.api.exchange import Export, UndoImport
from vestige.api.waiting import CatchUp
from vestige.core.entries import Entry, Origin, Persona
from vestige.core.imports import ImportedEntry, source_of
from vestige.core.moments import parse_moment
from vestige.core.versions import merged, spans_of
from vestige.operations import importing
from vestige.store.database import open_store
from vestige.store.transfer import batches, imports

FERRY, SHELF = "Missed the ferry again.", "Fixed the shelf."

FILES = {
    "note": lambda text: {"2024-10-07.md": text},
    "timed note": lambda text: {"2024-10-07.md": f"## 08:15\n{text}"},
    "jrnl": lambda text: {"j.txt": f"[2024-10-07 08:15] {text}"},
    "Day One": lambda text: {"j.json": day_one({"text": text})},
    "Keep": lambda text: {"k.json": {"textContent": text, "createdTimestampUsec": 17 * 10**14}},
    "JSON Lines": lambda text: {"e.jsonl": {"text": text, "at": "2024-10-07", "id": 1}},
}


@pytest.fixture(params=FILES)
def bring(request, user, tmp_path):
    return lambda text: take(user, folder(tmp_path / "given", FILES[request.param](text)))


async def test_other_words_under_one_name_are_another_entry_once(user, bring):
    added = [(await bring(text)).added for text in (FERRY, SHELF, FERRY, SHELF)]
    assert (added, await texts(user)) == ([1, 1, 0, 0], [SHELF, FERRY])


async def test_an_entry_that_grew_gets_its_words_until_that_is_undone(user, bring):
    await bring(FERRY)
    await user.ask(CatchUp())
    grown = f"Slept late.\n{FERRY} Swore.\n\n{SHELF}"
    report = await bring(grown)
    assert (report.added, report.grown, report.unread, await texts(user)) == (0, 1, 1, [grown])
    assert (await bring(FERRY)).added == 0
    assert await texts(user) == [grown]
    undone = [(await user.ask(UndoImport())).grown for _ in range(2)]
    assert (undone, await texts(user)) == ([0, 1], [FERRY])


async def test_an_edit_made_here_outlives_the_file_and_its_growth(user, bring):
    await bring(f"{FERRY}\nA secret.")
    [entry] = await user.ask(History())
    await user.ask(Edit(entry.id, text="Nothing to see."))
    await bring(f"{FERRY}\nA secret.")
    await bring(f"{FERRY}\nA secret.\n{SHELF}")
    assert await texts(user) == [f"Nothing to see.\n{SHELF}"]


async def test_a_grown_entry_that_was_deleted_stays_deleted(user, bring):
    await bring(FERRY)
    await bring(f"{FERRY}\n{SHELF}")
    [entry] = await user.ask(History())
    await user.ask(Delete(entry.id))
    assert ((await bring(f"{FERRY}\n{SHELF}")).deleted, await texts(user)) == (1, [])


@pytest.mark.parametrize("chunk", [1, 500])
async def test_records_that_share_an_id_stay_apart_through_a_deletion_and_a_restore(
    user, tmp_path, elsewhere, monkeypatch, chunk
):
    monkeypatch.setattr(importing, "CHUNK", chunk)
    words = FERRY, f"{FERRY} {SHELF}", "Rain.", "Rain."
    path = saved(tmp_path / "j.json", day_one(*({"text": text, "uuid": "A"} for text in words)))
    assert (await take(user, path)).added == 3
    await user.ask(Delete(next(e.id for e in await user.ask(History()) if e.text == "Rain.")))
    await user.ask(Export(str(tmp_path / "a.zip")))
    async with elsewhere() as other:
        await take(other, tmp_path / "a.zip")
        assert (await take(other, path)).added == 0
        assert (await take(other, path, bring_back=True)).added == 1


def note_source(name):
    return source_of("daily-note", name)


@pytest.mark.parametrize(
    ("files", "stored"),
    [
        (
            {"2024-10-07.md": "Grey.\n- 02:10 Still up.\n- 12:30 Soup."},
            (note_source("2024-10-07.md"), "2024-10-07", "Grey.\n- 02:10 Still up.\n- 12:30 Soup."),
        ),
        (
            {"2024/10/10-07.md": "- Rang the vet\n  id:: 67c5"},
            (note_source("2024/10/10-07.md"), "2024-10-10", "- Rang the vet\n  id:: 67c5"),
        ),
        (
            {"j.txt": "[2024-10-07 08:15] Rain.\n\n[2024-10-08] Sun."},
            (
                source_of("jrnl", "2024-10-07T08:15", "Rain.[2024-10-08]Sun.", 1),
                "2024-10-07T08:15",
                "Rain.\n\n[2024-10-08] Sun.",
            ),
        ),
    ],
)
async def test_what_release_0_2_stored_in_another_shape_is_not_doubled(
    user, host, tmp_path, files, stored
):
    source, when, text = stored
    entry = Entry(source, text, parse_moment(when, host.zone), Origin.IMPORTED, Persona.WITNESS)
    async with open_store(host.home) as store:
        begun = await store.write(batches.begin, None, host.now())
        await store.write(
            imports.add, begun.number, [ImportedEntry(source, entry)], (), False, False
        )
    report = await take(user, folder(tmp_path / "given", files))
    assert (report.added, [text for _, text in await diary(user)]) == (0, [text])


async def test_importing_again_brings_the_tags_that_an_entry_came_without(user, tmp_path):
    for tags in ([], ["Boat"]):
        await take(user, saved(tmp_path / "j.json", day_one({"text": FERRY, "tags": tags})))
    assert len(await user.ask(History(tag="boat"))) == 1
    await user.ask(UndoImport())
    assert await user.ask(History(tag="boat")) == []


def test_a_ticked_task_or_a_mended_slip_is_no_new_line():
    old = "- [ ] ring the vet\nThe boiler is brokn again today"
    new = "- [x] ring the vet\nThe boiler is broken again today\nRain."
    assert merged(old, new) == f"{old}\nRain."


TEXT = st.lists(st.sampled_from(["tea", "rain", "vet", ".", " ", " ", "\n", "- [x] "])).map("".join)


@given(TEXT, TEXT)
def test_merging_takes_nothing_out_and_can_be_undone(old, new):
    grown = merged(old, new)
    assert "".join(grown[start:end] for start, end in spans_of(old, grown)) == old
