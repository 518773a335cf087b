import pytest

from vestige.api.entries import AcceptReeval, Confirm, Edit, History, Reevaluate, RejectReeval
from vestige.api.upkeep import SetSetting
from vestige.core.errors import Refused
from vestige.core.ledger import RecordKind
from vestige.core.lessons import PhraseRule, SameTags, UserFact
from vestige.core.reading.corrections import Correction
from vestige.core.reading.readings import Label, LensReading
from vestige.features.activity.store import queries
from vestige.features.counts.api import Annotate
from vestige.features.learning.api import (
    AfterCorrection,
    Decision,
    GetLearned,
    LearningPrompt,
    ReadLedger,
)
from vestige.features.learning.rules.evidence import FeedbackIndex
from vestige.features.learning.rules.lifecycle import RuleState
from vestige.features.learning.rules.review import question

BARE = ("{}.", "Total {} today", "So much {}")


async def test_corrections_to_entries_of_three_days_make_one_proposal(pupil):
    entries = await pupil.teaches()
    [proposal] = await pupil.having(RuleState.PROPOSED)
    assert proposal.rule.lesson == PhraseRule("soup brain", Label.CRASHED)
    assert [witness.entry for witness in proposal.witnesses] == [entry.id for entry in entries]
    assert all(w.quote in e.text for w, e in zip(proposal.witnesses, entries, strict=True))
    assert question(proposal).startswith("You relabelled entries with “soup brain” from 3 days")
    assert (proposal.score.recurrence, proposal.score.agreement) == (0.75, 1)

    await pupil.corrects("Brain is soup, and the budget meeting is to come.", 9, "crashed")
    [grown] = await pupil.having(RuleState.PROPOSED)
    assert (grown.rule.id, grown.days) == (proposal.rule.id, 4)


async def test_thirty_corrected_entries_of_one_day_make_none(pupil, clock):
    await pupil.user.bring_in(
        *(
            {
                "id": f"e{n:02}",
                "text": f"soup brain {n}",
                "at": clock.ago(1, f"12:{n:02}"),
                "label": "brain-dump",
            }
            for n in range(30)
        )
    )
    for entry in await pupil.ask(History()):
        clock.advance(days=1)  # it is the entries' days that count
        await pupil.ask(Edit(entry.id, correction=Correction("crashed")))
    assert await pupil.proposed() == []
    await pupil.corrects("soup brain", 1, "crashed")
    assert await pupil.proposed() == []
    await pupil.corrects("soup brain", 2, "crashed")
    assert await pupil.proposed() == ["soup brain"]


async def test_proposals_are_off_until_turned_on_and_the_first_correction_offers_that_once(pupil):
    await pupil.ask(SetSetting("learning", "false"))
    assert await pupil.ask(AfterCorrection()) is None
    await pupil.teaches()
    assert [await pupil.ask(AfterCorrection()) for _ in range(2)] == [LearningPrompt.OFFER, None]
    assert await pupil.proposed() == []
    await pupil.with_learning()
    assert [await pupil.ask(AfterCorrection()) for _ in range(2)] == [LearningPrompt.PROPOSAL, None]
    assert await pupil.proposed() == ["soup brain"]


@pytest.mark.parametrize(
    "shared",
    ["I was just really so", "at 3pm, 4, 10:15 or 2027", "in the meeting", "with Ingrid Holm"],
)
async def test_filler_everyday_words_and_names_are_never_the_phrase(pupil, shared):
    await pupil.teaches(shared, frames=("Ferns, {}.", "Oboe, {}.", "Kayak, {}."))
    assert await pupil.proposed() == []


@pytest.mark.parametrize(
    ("sentence", "phrase"),
    [
        ("Got soup brain at the office", "soup brain"),
        ("Bees in my head again", "bees in my head"),
        ("Washing machine head, I think", "washing machine head"),
        ("A real soup brain situation", "soup brain"),
        ("I watered the plants and got soup brain", "soup brain"),
        ("Got Soup Brain again", "Soup Brain"),
        ("I'm on Pluto again", "Pluto"),
        ("Stuck in Gary Mode", "Gary Mode"),
        ("It's a code 9 today", "code 9"),
        ("Brain 404 at 3:30", "brain 404"),
        ("I have no spoons", "no spoons"),
    ],
)
async def test_of_a_repeated_sentence_only_its_phrase_is_proposed(pupil, sentence, phrase):
    await pupil.teaches(sentence, frames=["{}"] * 3)
    assert await pupil.proposed() == [phrase]


async def test_a_rule_that_took_in_a_word_too_many_does_not_bar_the_phrase_itself(pupil, clock):
    await pupil.keeps("soup brain commute")
    clock.advance(days=3)
    await pupil.teaches()
    assert await pupil.proposed() == ["soup brain"]
    assert await pupil.kept() == ["soup brain commute"]


async def test_the_phrase_is_the_one_that_the_rest_of_the_diary_lacks(pupil, clock):
    await pupil.user.bring_in(
        *(
            {"text": f"Zumba class, {n}", "at": clock.ago(n), "label": "brain-dump"}
            for n in range(30)
        )
    )
    await pupil.teaches("Zumba class, soup brain")
    assert await pupil.proposed() == ["soup brain"]


async def test_a_phrase_is_found_though_other_entries_with_it_went_uncorrected(pupil, clock):
    phrases = "soup brain", "wet cement", "lead boots", "low tide"
    await pupil.user.bring_in(
        *(
            {"text": f"{phrase}, {n}", "at": clock.ago(n), "label": "brain-dump"}
            for phrase in phrases
            for n in range(9)
        )
    )
    for entry in await pupil.ask(History(limit=3 * len(phrases))):
        await pupil.ask(Edit(entry.id, correction=Correction("crashed")))
    await pupil.proposed()
    clock.advance(days=1)
    assert await pupil.proposed() == sorted(phrases)


async def test_corrections_that_disagree_or_were_taken_back_teach_nothing(pupil):
    [first, *_] = await pupil.teaches()
    others = [await pupil.corrects("soup brain", n, "deep-space") for n in (7, 8)]
    assert await pupil.proposed() == []
    await pupil.ask(Edit(others[0].id, correction=Correction("")))
    assert await pupil.proposed() == ["soup brain"]
    await pupil.ask(Edit(first.id, correction=Correction("")))
    assert await pupil.proposed() == []


async def test_a_quiet_entry_counts_unquoted_and_nothing_is_proposed_mostly_from_such(pupil):
    await pupil.teaches("lead boots", frames=("(quiet) {}", "(quiet) {}", "{}"))
    await pupil.teaches("soup brain", frames=("(quiet) {}", "{}", "{}"))
    [proposal] = await pupil.having(RuleState.PROPOSED)
    assert [witness.quote for witness in proposal.witnesses] == [None, "soup brain", "soup brain"]


async def test_an_everyday_word_alone_takes_five_days(pupil):
    await pupil.teaches("toast", frames=["I'm {}"] * 4)
    assert await pupil.proposed() == []
    await pupil.corrects("Totally toast", 9, "crashed")
    assert await pupil.proposed() == ["toast"]


async def test_labels_that_were_imported_or_confirmed_are_not_corrections(pupil, clock):
    await pupil.user.bring_in(
        *({"text": "soup brain", "at": clock.ago(n), "label": "crashed"} for n in range(4))
    )
    for n in range(4):
        await pupil.ask(Confirm((await pupil.add("crashed, soup brain", clock.ago(n))).id))
    assert await pupil.proposed() == []


async def test_at_most_two_are_made_a_day_and_they_wait_for_a_deep_focus(pupil, clock, monkeypatch):
    async def focused(db, now):
        return True

    for phrase in ("soup brain", "wet cement", "lead boots"):
        await pupil.teaches(phrase, frames=BARE)
    with monkeypatch.context() as patch:
        patch.setattr(queries, "in_deep_focus", focused)
        assert await pupil.proposed() == []
    assert len(await pupil.proposed()) == len(await pupil.proposed()) == 2
    assert (await pupil.ask(GetLearned())).paused
    clock.advance(days=1)
    assert await pupil.proposed() == ["lead boots", "soup brain", "wet cement"]
    assert not (await pupil.ask(GetLearned())).paused


async def test_corrections_from_before_the_ledger_are_extracted_once(pupil):
    await pupil.teaches()
    for table in ("ledger", "ledger_words", "ledger_head"):
        pupil.sql(f"DELETE FROM {table}")
    assert await pupil.proposed() == ["soup brain"]
    lines = await pupil.ask(ReadLedger())
    pupil.sql("DELETE FROM extracted")
    await pupil.proposed()
    assert await pupil.ask(ReadLedger()) == lines


async def test_a_tag_changed_to_another_on_three_days_is_proposed_and_then_counts(pupil):
    for n, other in enumerate(("desk", "bus", "rain")):
        await pupil.corrects(f"#scrum and #{other}", n, tags=("standup", other))
    assert (await pupil.answers(Decision.KEEP)).lesson == SameTags("scrum", "standup")
    reading = (await pupil.add("Long #scrum")).reading
    assert [tag.name for tag in reading.counted_tags] == ["scrum", "standup"]


async def test_like_annotations_make_a_note_and_verdicts_do_not(pupil, clock):
    for n, label in enumerate(("Priya: manager", "priya is my new manager", "Priya: manager")):
        entry = await pupil.add(f"Call number {n} with Priya", clock.ago(n))
        await pupil.ask(Annotate(entry.id, "person", label))
        await pupil.ask(Annotate(entry.id, "review", "wrong label"))
    assert (await pupil.answers(Decision.KEEP)).lesson == UserFact("Priya: manager")
    entry = await pupil.add("Priya's back")
    assert [advice.lesson for advice in entry.advice] == [UserFact("Priya: manager")]


async def test_an_annotation_that_names_a_label_teaches_it(pupil, clock):
    for n in range(3):
        entry = await pupil.add("soup brain", clock.ago(n))
        await pupil.ask(Annotate(entry.id, "correction", "Crashed"))
    assert await pupil.proposed() == ["soup brain"]
    await pupil.ask(Annotate(entry.id, "correction", "fine"))
    assert await pupil.proposed() == []


async def test_entries_of_three_days_that_say_who_someone_is_make_a_note(pupil, clock):
    texts = (
        "Told my manager Priya.",
        "Priya, my manager, rang.",
        "Priya is my manager. Tired, my dog",
    )
    for n, text in enumerate(texts):
        assert await pupil.proposed() == []
        await pupil.add(text, clock.ago(n))
    assert await pupil.proposed() == ["Priya: manager"]


async def test_a_reeval_is_recorded_when_it_is_accepted_or_rejected(pupil, model):
    async def otherwise(lens, texts):
        return [LensReading("other", Label.DEEP_SPACE)]

    entry = await pupil.add("crashed")
    model.fault = otherwise
    reeval = await pupil.ask(Reevaluate(entry.id))
    await pupil.ask(RejectReeval(reeval))
    assert await pupil.again(entry) == entry
    await pupil.ask(AcceptReeval(reeval))
    assert [(line.record.kind, line.said.label) for line in await pupil.ask(ReadLedger())] == [
        (RecordKind.REEVAL_REJECTED, Label.CRASHED),
        (RecordKind.REEVAL_ACCEPTED, Label.DEEP_SPACE),
    ]


async def test_an_ignored_proposal_rests_ninety_days_and_returns_under_its_id(pupil, clock):
    await pupil.teaches()
    rule = await pupil.answers(Decision.IGNORE)
    clock.advance(days=89)
    await pupil.teaches("thick soup brain")
    assert await pupil.proposed() == []
    clock.advance(days=1)
    assert [each.rule.id for each in await pupil.having(RuleState.PROPOSED)] == [rule.id]


async def test_a_forgotten_rule_returns_on_no_path_until_it_is_restored(pupil, clock):
    rule, other = await pupil.keeps(), await pupil.keeps("wet cement")
    await pupil.decides(rule, Decision.FORGET)
    clock.advance(days=400)
    for reworded in ("soup brain", "Soupy brains", "brain of thick soup"):
        await pupil.teaches(reworded, "deep-space", BARE)
    await pupil.teaches("soup brain, lead boots", frames=BARE)
    assert await pupil.proposed() == []
    for attempt in (
        (rule, Decision.KEEP),
        (rule, Decision.EDIT, "x"),
        (other, Decision.EDIT, "brain soup"),
    ):
        with pytest.raises(Refused, match="Restore"):
            await pupil.decides(*attempt)
    assert (await pupil.add("soup brain")).advice == ()
    await pupil.decides(rule, Decision.RESTORE)
    assert (await pupil.add("soup brain")).reading.label.counted is Label.CRASHED


async def test_what_the_user_edited_is_never_overwritten(pupil, clock):
    await pupil.teaches()
    rule = await pupil.answers(Decision.EDIT, "porridge head", "Deep Space")
    clock.advance(days=100)
    await pupil.teaches()
    await pupil.teaches("porridge head", frames=BARE)
    assert await pupil.proposed() == []
    assert await pupil.decides(rule, Decision.KEEP) == rule
    assert rule.lesson == PhraseRule("porridge head", Label.DEEP_SPACE)


@pytest.mark.parametrize(
    ("words", "label", "why"),
    [
        (" !? ", None, "at least one word"),
        ("x" * 201, None, "at most 200"),
        ("my password is hunter2", None, "looks like a password"),
        (None, "tired", "tired"),
    ],
)
async def test_a_bad_wording_is_refused(pupil, words, label, why):
    await pupil.teaches()
    with pytest.raises(Refused, match=why):
        await pupil.answers(Decision.EDIT, words, label)
    assert await pupil.proposed() == ["soup brain"]


async def test_a_failure_in_mining_fails_no_correction_and_no_capture(pupil, monkeypatch, caplog):
    def broken(*_):
        raise RuntimeError("soup")

    await pupil.keeps()
    monkeypatch.setattr(FeedbackIndex, "lessons", broken)
    monkeypatch.setattr("vestige.features.learning.store.ledger.replay", broken)
    entry = await pupil.corrects("soup brain", 0, "crashed")
    assert (entry.status, entry.attempts, entry.reading.label.value) == ("done", 1, Label.CRASHED)
    assert await pupil.ask(AfterCorrection()) is None
    assert "mining failed" in caplog.text
    assert "soup" not in caplog.text
