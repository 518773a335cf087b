import pytest

from vestige.api.captures import AddText
from vestige.api.entries import Edit
from vestige.api.search import Search
from vestige.api.waiting import CatchUp, GetQueue
from vestige.core.errors import ModelTrouble, Refused
from vestige.engine import Duty

TEXTS = ["今天的会议太长了", "Two cafés, one Zoë 🎉 and\0 a dog", "running late, AND wet", "OR NOT"]


async def texts(user, query, **filters):
    return [found.entry.text for found in (await user.ask(Search(query, **filters))).found]


@pytest.mark.parametrize(
    ("query", "marked"),
    [
        ("会议", ["会议"]),
        ("cafe", ["cafés"]),
        ("cafe\u0301 ZOE", ["cafés", "Zoë"]),
        ("🎉 dog", ["🎉", "dog"]),
        ("runs", ["running"]),
        ("wet la", ["late", "wet"]),
        ('"running late" AND', ["running late", "AND"]),
        ("NOT", ["NOT"]),
        ("wet*) -", ["wet"]),
        ("议会", None),
        ('"late running"', None),
        ('"', None),
        ("text:", None),
        ("", None),
    ],
)
async def test_words_are_found_and_marked_and_are_never_syntax(user, query, marked):
    await user.bring_in(*({"text": text, "at": "2027-03-01"} for text in TEXTS))
    found = (await user.ask(Search(query))).found
    assert [[f.entry.text[a:b] for a, b in f.spans] for f in found] == ([marked] if marked else [])


async def test_words_come_before_tags_and_tags_before_meaning(user):
    for text in ("crashed, no energy", "tea", "tea, then crashed"):
        await user.add(text)
    await user.bring_in(
        {"text": "x", "at": "2027-03-01", "label": "crashed", "tags": ["tea-crashed"]}
    )
    assert await texts(user, "tea crashed") == ["tea, then crashed", "x", "crashed, no energy"]
    assert await texts(user, "tea crashed", limit=1) == ["tea, then crashed"]


async def test_the_filters_of_history_narrow_words_and_meaning_alike(user, clock):
    await user.add("crashed #gym", clock.ago(9))
    await user.add("crashed #work", clock.ago(1))
    for query in ("crashed", "crashed unheardof"):
        assert await texts(user, query, tag="gym") == ["crashed #gym"]
        assert await texts(user, query, since=clock.ago(2)) == ["crashed #work"]
        assert await texts(user, query, label="deep-space") == []


async def test_an_edit_is_found_by_its_new_words_and_meaning_only(user):
    entry = await user.add("crashed")
    assert await texts(user, "crashed") == ["crashed"]
    await user.ask(Edit(entry.id, text="deep-space"))
    assert (await texts(user, "crashed"), await texts(user, "deep-space too")) == (
        [],
        ["deep-space"],
    )


async def test_words_serve_until_the_vectors_are_built(start, model):
    lines = [{"text": f"crashed {n}", "at": "2027-03-01", "label": "crashed"} for n in range(300)]
    model.load_error = ModelTrouble("models.missing", name="encoder", profile="compact")
    async with start(Duty.NONE) as user:
        await user.bring_in(*lines)
        results = await user.ask(Search("7"))
    assert ([found.entry.text for found in results.found], results.words_only) == (
        ["crashed 7"],
        300,
    )
    model.load_error = None
    async with start() as user:
        await user.ask(CatchUp())
        assert (await user.ask(GetQueue())).unindexed == 0


async def test_a_search_makes_a_new_entrys_vectors_but_not_a_long_imports(start):
    async with start(Duty.NONE) as user:
        await user.ask(AddText("crashed"))
        await user.bring_in(*({"text": f"crashed {n}", "at": "2027-03-01"} for n in range(300)))
        results = await user.ask(Search("crashed unheardof"))
    assert [found.entry.text for found in results.found] == ["crashed"]
    assert results.words_only == 300


async def test_an_endless_query_is_refused(user):
    with pytest.raises(Refused, match="1,000"):
        await user.ask(Search("a " * 1000))


FACTS = [
    "{exercise swim: swam before work}",
    "{no exercise run: skipped the run}",
    "{sleep: four hours last night}",
    "{poor sleep: tossed and turned}",
    "{good sleep: slept great}, then crashed",
    "{no dose: left them at home}",
    "{dose: took the 30}",
]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("working out", [0]),
        ("Bad sleep", [3, 2]),
        ("slept well", [4]),
        ("forgot my meds", [5]),
        ("meds", [6, 5]),
        ('"bad sleep"', []),
    ],
)
async def test_a_query_that_names_a_fact_finds_it_in_any_words(user, clock, query, found):
    for number, text in enumerate(FACTS):
        await user.add(text, clock.ago(9 - number))
    assert await texts(user, query) == [FACTS[number] for number in found]


async def test_search_by_meaning_never_offers_the_opposite_of_a_fact(user, model, monkeypatch):
    embed = model.embed
    monkeypatch.setattr(model, "embed", lambda given: embed(["crashed"] * len(given)))
    for text in (FACTS[4], "tea"):
        await user.add(text)
    assert await texts(user, "short night") == ["tea"]
    await user.add(FACTS[2])
    assert await texts(user, "short night") == [FACTS[2]]
