import pytest
from msgspec.structs import replace

from tests.voice.diary import answered, marked_entry
from vestige.core.entries import Persona
from vestige.core.items.answers import with_answer
from vestige.core.reading.corrections import final_reading
from vestige.core.reading.readings import Care
from vestige.core.voice.follow_ups import REST, Gap, follow_up, gap_asked_by


def ask(text, persona=Persona.HARDASS, draft=None):
    read = marked_entry(text)
    return follow_up(read.text, read.reading, persona, [], draft)


@pytest.mark.parametrize("care", [care for care in Care if care is not Care.LIGHT])
def test_an_entry_that_is_not_light_is_asked_nothing(care):
    assert ask(f"{{crashed: Flat}} ({care})", draft="When did that start?") is None


@pytest.mark.parametrize("persona", Persona)
@pytest.mark.parametrize(
    ("text", "gap"),
    [
        ("{commitment: I'll send the invoice}", Gap.DUE_DAY),
        ("{commitment: I'll send the invoice}. Friday.", None),
        ("{commitment: I'll send the invoice by Easter}", None),
        ("{commitment: I'll do it}", None),
        ("{commitment: promised I'd send the invoice on Friday}", Gap.PERSON),
        ("{commitment: I'll do the dishes on Friday}", None),
        ("{poor sleep: slept badly}, then two hours on a bus. {crashed: a wall}", Gap.CRASH_TIME),
        ("{poor sleep: slept badly}. I was then two hours on a bus.", Gap.SLEEP_HOURS),
        ("{sleep: slept 4 hrs}", None),
        ("{good sleep: slept great}", None),
        ("{crashed: hit a wall}", Gap.CRASH_TIME),
        ("{crashed: hit a wall about eleven}", None),
        ("{dose: took my meds}. {crashed: Hit a wall about eleven}", Gap.DOSE_TIME),
        ("{dose: took my meds}", None),
        ("{deep-space: lost in maps}", None),
    ],
)
def test_it_asks_only_for_what_the_items_left_out(persona, text, gap):
    question = ask(text, persona)
    assert (question and gap_asked_by(question)) is gap


def test_a_question_about_a_task_names_it():
    text = "{commitment: I'll do it}. {commitment: I'll send the invoice}"
    assert "I'll send the invoice" in ask(text)


def test_a_models_question_is_used_only_if_it_asks_for_the_same_thing():
    draft = "When did that start?"
    assert ask("{crashed: hit a wall}", draft=draft) == draft
    assert "sleep" in ask("{poor sleep: slept badly}", draft=draft)


@pytest.mark.parametrize(
    ("text", "answer", "field", "place"),
    [
        ("{dose: took it}. {deep-space: maps}. {crashed: A wall}", "about eleven", "time", 2),
        ("{crashed: A wall}. {poor sleep: Slept badly}", "about five", "hours", 1),
        ("{commitment: I'll see}. {commitment: I'll send the invoice}", "Friday", "due", 1),
        ("{commitment: promised I'd send the invoice on Friday}", "Marta", "to", 0),
    ],
)
def test_a_bare_answer_goes_to_the_item_that_was_asked_about(text, answer, field, place):
    [asked] = answered([marked_entry(text)])
    items = final_reading(with_answer(asked, answer), None).items
    assert [n for n, item in enumerate(items) if getattr(item, field)] == [place]


@pytest.mark.parametrize(
    ("answer", "weekday"),
    [
        ("Thursday, after lunch", "Thu"),
        ("Yes, Friday at the latest.", "Fri"),
        ("first thing Monday, hopefully", "Mon"),
        ("sometime after Friday", None),
        ("Not Thursday", None),
        ("Thursday is no good", None),
        ("I'm away on Friday", None),
    ],
)
def test_a_promise_takes_its_day_from_an_answer_as_people_give_one(answer, weekday):
    [asked] = answered([marked_entry("{commitment: I'll send the invoice}")])
    [promise] = final_reading(with_answer(asked, answer), None).items
    assert (promise.due and f"{promise.due:%a}") == weekday


@pytest.mark.parametrize(
    ("kind", "told", "answer", "field"),
    [
        ("crashed", "hit a wall", "About 11 o'clock", "time"),
        ("commitment", "I'll send the invoice", "Thursday, after lunch", "due"),
    ],
)
def test_an_answer_that_the_lenses_take_for_an_item_makes_no_second_one(kind, told, answer, field):
    [asked] = answered([marked_entry(f"{{{kind}: {told}}}")])
    reread = marked_entry(f"{{{kind}: {told}}}.\n{{{kind}: {answer}}}")
    whole = replace(with_answer(asked, answer), lenses=reread.lenses)
    [item] = final_reading(whole, None).items
    assert item.quote == told and getattr(item, field)


def test_a_question_that_went_unanswered_rests():
    diary = answered([marked_entry("{crashed: hit a wall}")] * (REST + 2))
    assert [bool(each.follow_up) for each in diary] == [True, *[False] * REST, True]
