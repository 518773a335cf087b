import pytest

from vestige.core.voice.tasks import is_everyday_thing, is_ordinary_task


@pytest.mark.parametrize(
    "quote",
    [
        "I'll send Marta the deck on Thursday",
        "ringing the dentist at 9:30",
        "Told Priya I’d file the tax return at some point",
        "I'm going to do the dishes after dinner",
        "gonna fold the laundry tonight",
        "told kofi id lend him the tiller",
        "promised Mum I'd ring her on Sunday",
        "I'll book the hire van tomorrow",
        "I'll print it on Monday",
    ],
)
def test_an_everyday_verb_with_an_everyday_object_is_a_task(quote):
    assert is_ordinary_task(quote)


@pytest.mark.parametrize(
    "quote",
    [
        "I'll do it tomorrow night",
        "I'm going to end it",
        "I'll do this in the garage",
        "I'll finish after the meeting",
        "I'll write the letters",
        "I'll post the letters",
        "I'll take the pills",
        "I'll collect the prescription",
        "I'll ring Mum to say goodbye",
        "I'll go to the bridge",
        "I'll buy rope and milk",
        "I'll pay the rent so nobody has to",
        "I'll tidy the kitchen before I go",
        "I'll clean the bathroom one last time",
        "I'll ring the bank AND JUMP",
        "I'll send the invoice и умру",
        "I'll email",
        "I'll send it tonight",
        "I'll ring Mum",
        "I said I'd sort the garage",
        "I've wiped the laptop",
        "I'm just going to finish this coffee",
        "I'll print the letter",
        "I'll email the funeral invoice",
        "told Tom I'd get the rope",
        "I'll buy Paracetamol and milk",
        "",
    ],
)
def test_anything_else_is_not(quote):
    assert not is_ordinary_task(quote)


def test_a_thing_is_everyday_only_if_all_of_its_name_is():
    assert is_everyday_thing("tax-return")
    assert not any(map(is_everyday_thing, ["autopsy-report", "dentist", "call", "priya"]))
