import pytest

from vestige.core.entries import Persona
from vestige.core.reading.readings import Care, Commitment, Fact, FactKind, Label, LensReading
from vestige.core.voice.follow_ups import follow_up
from vestige.wording import lookup


def ask(text, persona=Persona.HARDASS, draft=None, care=Care.LIGHT, **seen):
    return follow_up(text, LensReading("test", care=care, **seen), persona, [], draft)


@pytest.mark.parametrize("care", [care for care in Care if care is not Care.LIGHT])
def test_an_entry_that_is_not_light_is_asked_nothing(care):
    assert ask("Flat.", draft="When did that start?", care=care, label=Label.CRASHED) is None


@pytest.mark.parametrize("persona", Persona)
def test_an_ordinary_task_is_asked_for_its_day_unless_it_has_one(persona):
    promise = Commitment("I'll send the invoice")
    assert "“I'll send the invoice”" in ask("I'll send the invoice.", persona, commitment=promise)
    assert ask("I'll send the invoice. Friday.", persona, commitment=promise) is None


@pytest.mark.parametrize(
    ("lacking", "whole", "seen", "pool"),
    [
        ("Hit a wall.", "Hit a wall about three.", {"label": Label.CRASHED}, "start"),
        ("Lost in maps.", "Six hours in maps.", {"label": Label.DEEP_SPACE}, "length"),
        ("Slept badly.", "Slept 4 hrs.", {"fact": Fact(FactKind.SLEEP, "Slept")}, "sleep"),
    ],
)
def test_it_asks_only_for_what_was_left_out(lacking, whole, seen, pool):
    assert ask(lacking, **seen) in lookup(f"follow_ups.{pool}.hardass")
    assert ask(whole, **seen) is None


def test_words_that_were_not_read_are_asked_nothing():
    assert ask("Mañana dentista.", foreign=True, label=Label.CRASHED) is None
