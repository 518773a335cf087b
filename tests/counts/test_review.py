"""Doubtful readings, and the loop that settles them."""

import pytest
import trio
from msgspec.structs import replace

from tests.engine.test_erasure import traces
from tests.engine.test_takes import speak
from tests.scripted import marked
from vestige.api.captures import RecordTake
from vestige.api.days import ListDays
from vestige.api.entries import Edit, GetEntry, History, Reevaluate, RejectReeval
from vestige.api.erasure import Delete, Undelete
from vestige.api.events import Listening
from vestige.api.exchange import Export, Import
from vestige.api.patterns import SurveyPatterns
from vestige.api.waiting import AwaitReading, AwaitTranscript, CatchUp
from vestige.core.errors import Refused
from vestige.core.reading.readings import ItemKind, ItemSpan, Label, Lens, Verdict
from vestige.engine import Duty
from vestige.features.counts.api import Annotate, Count, GetContext, Review, UndoReview


async def doubts(user, *among, **options):
    census = await user.ask(Count("corrections", *among, **options))
    return [(row.id, row.confidence, *row.reasons) for row in census.rows]


def voting(model, **votes):
    async def vote(lens, texts):
        return [replace(marked(text), label=votes.get(lens)) for text in texts]

    model.fault = vote


async def heard(user, take):
    return await user.ask(AwaitReading((await user.ask(AwaitTranscript(take.recording))).id))


async def test_each_detector_has_its_prior_and_the_filters_choose_among_them(
    user, model, microphone, clock
):
    first = await user.add("Lost the morning to the #budget", clock.ago(5, "10:00"))
    repeat = await user.add("lost the whole morning to the #budget!", clock.ago(5, "10:04"))
    await user.add("Lost the morning to the #budget", clock.ago(5, "10:30"))
    fix = await user.add("No, I meant the #invoice", clock.ago(4))
    again = await user.add("Tea.", clock.ago(3))
    microphone.will_hear("and then the thing is", seconds=31)
    cut = await heard(user, await user.ask(RecordTake()))
    voting(model, literal=Label.DEEP_SPACE, inferential=Label.CRASHED, skeptical=Label.CRASHED)
    split = await user.add("Hard to say.", clock.ago(2))
    await user.ask(RejectReeval(await user.ask(Reevaluate(again.id))))
    every = [
        (fix.id, 0.8, "corrects"),
        (repeat.id, 0.6, "repeat"),
        (cut.id, 0.5, "cut_off"),
        (split.id, 0.4, "split_vote"),
        (again.id, 0.4, "rejected_reeval"),
    ]
    assert await doubts(user) == every
    assert await doubts(user, min_confidence=0.5) == every[:3]
    assert await doubts(user, origin="Spoken") == [every[2]]
    assert await doubts(user, origin="unknown") == []
    [row] = (await user.ask(Count("corrections", History(tag="budget")))).rows
    [outside] = (await user.ask(Count("corrections", History(tag="invoice")))).rows
    assert row.earlier == first.id and outside.earlier


async def test_entries_with_no_time_of_day_are_not_minutes_apart(user, clock):
    for _ in range(2):
        await user.add("The very same words", clock.ago(1)[:10])
    assert await doubts(user) == []


async def test_a_take_is_cut_off_until_the_user_ends_one_or_mends_the_text(user, microphone):
    microphone.will_hear("it began well", seconds=31)
    microphone.will_hear("and ended too")
    first = await user.ask(RecordTake())
    assert (await heard(user, first)).cut_off
    assert not (await heard(user, await speak(user, RecordTake(after=first.recording)))).cut_off
    microphone.vanishes = True
    microphone.will_hear("the cable came")
    entry = await heard(user, await user.ask(RecordTake()))
    assert entry.cut_off
    assert not (await user.ask(Edit(entry.id, "the cable came out"))).cut_off


async def test_a_take_that_its_engine_did_not_outlive_was_cut_off(start, microphone):
    microphone.will_hear("halfway through a")
    async with start(Duty.NONE) as user, trio.open_nursery() as nursery:
        with user.engine.events() as events:
            nursery.start_soon(user.ask, RecordTake())
            await user.until(Listening, events)
        nursery.cancel_scope.cancel()
    async with start() as user:
        await user.ask(CatchUp())
        assert [reasons for _, _, *reasons in await doubts(user)] == [["cut_off"]]


async def test_an_annotation_replaces_its_kind_and_takes_an_entry_off_the_pending_list(user):
    entry = await user.add("No, I meant Tuesday")
    await user.ask(Annotate(entry.id[:6], "Review", "unsure"))
    await user.ask(Annotate(entry.id, "who", " Priya: manager\n"))
    noted = await user.ask(Annotate(entry.id, "review", "Fine"))
    assert noted == replace(entry, annotations={"review": "Fine", "who": "Priya: manager"})
    assert await doubts(user) and not await doubts(user, pending=True)
    for kind in noted.annotations:
        await user.ask(Annotate(entry.id, kind, ""))
    assert await doubts(user, pending=True)


@pytest.mark.parametrize(
    ("call", "why"),
    [
        (Annotate("e", "k", "l"), "More than one id"),
        (GetContext("e"), "More than one id"),
        (Annotate("x", "k", "l"), "No entry has"),
        (Annotate("e1", " - ", "l"), "kind is a word"),
        (Annotate("e1", "k", "l" * 501), "longer than the limit"),
        (Review("e1", "tired"), "isn't a label"),
        (Count("moods"), "isn't a count kind"),
    ],
)
async def test_a_bad_request_is_refused_and_changes_nothing(user, clock, call, why):
    await user.bring_in(*({"id": f"e{n}", "text": "Tea", "at": clock.ago(n)} for n in (1, 2)))
    with pytest.raises(Refused, match=why):
        await user.ask(call)
    assert not any(entry.annotations for entry in await user.ask(History()))


async def test_context_is_in_the_order_of_time_even_within_a_minute(user, clock):
    times = {"d": clock.ago(1), "b": clock.ago(2), "c": clock.ago(2), "a": clock.ago(3)}
    await user.bring_in(*({"id": name, "text": name, "at": at} for name, at in times.items()))

    async def around(*asked):
        found = await user.ask(GetContext(*asked))
        return " ".join("".join(e.id for e in side) for side in (found.before, found.after))

    assert [await around("b"), await around("c", 9, 9), await around("a", 1, 0)] == [
        "a c",
        "ab d",
        " ",
    ]


async def test_annotations_are_restored_and_go_and_come_back_with_their_entry(
    user, host, elsewhere, tmp_path
):
    entry = await user.ask(Annotate((await user.add("Tea.")).id, "qzxvkw", "wvwvxq"))
    await user.ask(Export(path := str(tmp_path / "all.zip")))
    async with elsewhere() as other:
        await other.ask(Import(path))
        assert (await other.ask(GetEntry(entry.id))).annotations == entry.annotations
    assert traces(host)
    deleted = await user.ask(Delete(entry.id))
    assert not traces(host)
    assert (await user.ask(Undelete(deleted))).annotations == entry.annotations


async def test_an_annotation_made_during_a_reading_outlives_it(user, model):
    async def annotate(lens, texts):
        if lens is Lens.LITERAL:
            [entry] = await user.ask(History())
            await user.ask(Annotate(entry.id, "note", "early"))

    model.fault = annotate
    assert (await user.add("Tea.")).annotations == {"note": "early"}


@pytest.mark.parametrize(
    ("votes", "tapped", "label", "verdict", "annotation"),
    [
        (list(Lens), None, "crashed", Verdict.CONSENSUS, "right"),
        (list(Lens), "deep-space", "deep-space", Verdict.USER, "wrong"),
        (["inferential"], None, "crashed", Verdict.USER, "right"),
        ([], None, None, Verdict.CONSENSUS, "right"),
    ],
)
async def test_a_review_settles_a_doubt_and_its_undo_is_exact(
    user, model, votes, tapped, label, verdict, annotation
):
    voting(model, **dict.fromkeys(votes, Label.CRASHED))
    entry = await user.add("No, I meant the #map")
    before = await user.ask(Review(entry.id, tapped))
    settled = await user.ask(GetEntry(entry.id))
    assert (settled.reading.label.value, settled.reading.label.verdict) == (label, verdict)
    assert settled.annotations == {"review": annotation}
    assert await user.ask(UndoReview(before)) == entry


async def test_an_unconfirmed_reading_is_offered_and_right_makes_it_count_until_undone(
    user, model, clock
):
    async def one_lens(lens, texts):
        run = ItemSpan(ItemKind.EXERCISE, "Ran", 0, taken=True)
        guess = {"label": Label.CRASHED, "items": (run,)} if lens is Lens.INFERENTIAL else {}
        return [replace(marked(text), **{"label": None} | guess) for text in texts]

    async def counted():
        [day] = (await user.ask(ListDays())).days
        waiting = (await user.ask(SurveyPatterns())).recorded.unconfirmed
        return len(day.facts), len(day.episodes), waiting

    model.fault = one_lens
    entry = await user.add("Ran, and then who knows.", clock.ago(1))
    assert await doubts(user) == [(entry.id, 0.4, "unconfirmed")]
    assert await counted() == (0, 0, 1)
    before = await user.ask(Review(entry.id, None))
    assert (await counted(), await doubts(user)) == ((1, 1, 0), [])
    await user.ask(UndoReview(before))
    assert await counted() == (0, 0, 1)
