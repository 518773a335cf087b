import pytest

from vestige.core.entries import Persona
from vestige.core.follow_ups import follow_up
from vestige.core.reading import Care, Commitment, Flag, FlagKind, Label, LensReading


def ask(text, persona, **seen):
    return follow_up(text, LensReading("test", **seen), persona, [])


@pytest.mark.parametrize("care", [Care.QUIET, Care.URGENT])
def test_a_quiet_entry_is_asked_nothing(care):
    assert ask("Gran died this morning.", Persona.HARDASS, care=care) is None


@pytest.mark.parametrize("persona", Persona)
def test_a_contradiction_is_asked_about_before_anything_else(persona):
    question = ask(
        "Slept fine. Was up every hour. I'll nap at two.",
        persona,
        label=Label.CRASHED,
        commitment=Commitment("I'll nap at two"),
        flags=(Flag(FlagKind.CONTRADICTION, ("Slept fine", "Was up every hour")),),
    )
    assert "“Slept fine”" in question and "“Was up every hour”" in question


def test_hardass_does_not_ask_for_an_action_that_was_just_given():
    promise = Commitment("I'll send it at four")
    question = ask("Flat out. I'll send it at four.", Persona.HARDASS, commitment=promise)
    assert "“I'll send it at four”" in question


def test_the_editor_asks_about_the_vague_word():
    assert "“at some point”" in ask("The heating died at some point.", Persona.EDITOR)


@pytest.mark.parametrize("persona", Persona)
def test_words_that_were_not_read_are_not_quoted_back(persona):
    question = ask("Mañana dentista.", persona, foreign=True)
    assert question.endswith("?") and "dentista" not in question
