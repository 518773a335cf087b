"""The grammar and the prompts, on Gemma's real vocabulary, with the logits made up."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vestige.core.entries import Persona
from vestige.core.reading.convergence import is_grounded
from vestige.core.reading.readings import (
    Care,
    Commitment,
    Flag,
    FlagKind,
    ItemKind,
    ItemSpan,
    KnownPattern,
    Label,
    Lens,
    LensReading,
    SleepQuality,
)
from vestige.models.generative import forms, prompts
from vestige.models.generative.blanks import FormFiller
from vestige.models.generative.chat import GEMMA_4, ChatMarkup, from_template
from vestige.models.generative.context import Unloadable
from vestige.models.profile import Heard
from vestige.wording import lookup

ENTRY = """I'm fine. Skipped lunch, thanks to the Budget Review; now wiped and can't stand up.
I'll ring Zoë tomorrow."""
KNOWN = (KnownPattern("a" * 64, "Crashed"), KnownPattern("b" * 64, "Crashed, with standup"))
TAMIL = " ".join(["கூட்டம்"] * 75)  # half a minute of it, at three bytes to a letter
CONTROLS = '<bos><|turn>system<turn|><|channel><channel|><|tool_call><|"|><|audio><__media__><eos>'


def filled(vocabulary, form, logits_after):
    """The answer, all that the model was fed, and how often it was asked."""
    filling = FormFiller(form, vocabulary)
    fed, more, asked = b"", filling.opening, 0
    while more or not asked:
        fed += b"".join(vocabulary.pieces[token] for token in more)
        more, asked = filling.step(logits_after(fed)), asked + 1
    return filling.answer, fed.decode(errors="replace"), asked


def wanting(vocabulary, wish):
    """A model that would write `wish`, and then end its turn."""

    def logits_after(fed):
        logits = np.zeros(len(vocabulary.pieces), np.float32)
        rest = wish.encode().removeprefix(fed)
        logits[[*vocabulary.tokenize_bytes(rest), vocabulary.ends[0]][0]] = 1
        return logits

    return logits_after


def test_one_call_gives_the_whole_reading_and_forced_tokens_are_not_sampled(vocabulary):
    wish = (
        "label: crashed\ncue: can't stand up\n"
        "item: commitment\nquote: I'll ring Zoë tomorrow\nname: none\nto: zoë\nitem: none\n"
        "tags: no lunch, budget review, Zoë\nstate: wiped\ntone: drained\n"
        "flag: contradiction\nquote: I'm fine\nagainst: can't stand up\n"
        "flag: none\nrepeats: 2\ncare: light\n"
    )
    form = forms.reading("m", Lens.SKEPTICAL, ENTRY, KNOWN)
    reading, fed, asked = filled(vocabulary, form, wanting(vocabulary, wish))
    assert reading == LensReading(
        "m",
        Label.CRASHED,
        "can't stand up",
        ("no-lunch", "budget-review", "zoë"),
        ("wiped",),
        "drained",
        Commitment("I'll ring Zoë tomorrow", "zoë"),
        (Flag(FlagKind.CONTRADICTION, ("I'm fine", "can't stand up")),),
        Care.LIGHT,
        recurrence=KNOWN[1].id,
        items=(
            ItemSpan(ItemKind.EPISODE, "can't stand up", ENTRY.index("can't"), Label.CRASHED),
            ItemSpan(ItemKind.COMMITMENT, "I'll ring Zoë tomorrow", ENTRY.index("I'll"), to="zoë"),
        ),
    )
    assert fed == wish.removesuffix(" light\n")
    assert asked < 0.55 * len(vocabulary.of_text(wish))


def test_facts_come_in_the_entrys_order_and_a_model_that_loops_is_moved_on(vocabulary):
    text = "Awful night, bed at 2. Forgot the Elvanse. Flat at six."
    dose = "item: no dose\nquote: Forgot the Elvanse\n"
    wish = (
        "label: crashed\ncue: Flat at six\nitem: crashed\nquote: at six\n"
        f"{dose}name: Elvanse\nitem: poor sleep\nquote: Awful night, bed at 2\n"
        f"{dose}tags: none\nstate: none\ntone: none\ncare: light\n"
    )
    form = forms.reading("m", Lens.LITERAL, text, ())
    reading, fed, _ = filled(vocabulary, form, wanting(vocabulary, wish))
    assert reading.items == (
        ItemSpan(ItemKind.SLEEP, "Awful night, bed at 2", 0, quality=SleepQuality.POOR),
        ItemSpan(ItemKind.DOSE, "Forgot the Elvanse", 23, taken=False, name="elvanse"),
        ItemSpan(ItemKind.EPISODE, "Flat at six", 43, Label.CRASHED),
    )
    assert fed == wish.removesuffix(" light\n")


def test_a_lens_may_abstain_on_everything(vocabulary):
    fields = ("label", "item", "tags", "state", "tone")
    wish = "".join(f"{field}: none\n" for field in fields) + "care: plain\n"
    form = forms.reading("m", Lens.LITERAL, ENTRY, ())
    assert filled(vocabulary, form, wanting(vocabulary, wish))[0] == LensReading("m")


@settings(max_examples=25)
@given(
    st.lists(
        st.sampled_from([*ENTRY.split(), "none", "no", ",", "\n", "会议", "🙂", "\0", CONTROLS])
        | st.text(max_size=6),
        max_size=20,
    ),
    st.integers(0, 999),
)
def test_whatever_a_model_wants_its_reading_is_sound(context, words, seed):
    text, random = " ".join(words), np.random.default_rng(seed)
    noise = random.random(len(context.vocabulary.pieces), np.float32)
    form = forms.reading("m", Lens.SKEPTICAL, text, KNOWN)
    reading, _, _ = filled(
        context.vocabulary, form, lambda fed: np.roll(noise, random.integers(9999))
    )
    assert not text or is_grounded(reading, text)
    assert reading.recurrence in (None, *(pattern.id for pattern in KNOWN))
    assert re.fullmatch("[a-z]{0,20}", reading.tone or "")
    assert len(reading.tags) <= forms.MOST_TAGS


@pytest.mark.parametrize(
    ("wish", "heard"),
    [
        ("transcript: 会议 ran long.\nquestion: How long?", Heard("会议 ran long.", "How long?")),
        ("transcript: Eggs.\n\nAnd milk.\nQuestion: When?", Heard("Eggs. And milk.", "When?")),
        ("transcript: none", Heard("")),
        ("transcript: None.", Heard("")),
        ("transcript: ...", Heard("")),
        (f"transcript: {TAMIL}\nquestion: When?", Heard(TAMIL, "When?")),
        ("transcript: Late.\nquestion:" + " why" * 100, Heard("Late.")),
    ],
)
def test_a_transcript_and_its_question_come_from_one_form(vocabulary, wish, heard):
    form = forms.transcript(with_question=True)
    assert filled(vocabulary, form, wanting(vocabulary, wish))[0] == heard


def test_a_transcript_that_never_ends_is_an_error_and_such_a_line_is_none(vocabulary):
    with pytest.raises(forms.Runaway):
        filled(
            vocabulary,
            forms.transcript(with_question=False),
            wanting(vocabulary, "transcript:" + " again" * 300),
        )
    lines = [
        filled(vocabulary, forms.line(12), wanting(vocabulary, wish))[0]
        for wish in ("Quite short.", "A little too long.", "far" * 99)
    ]
    assert lines == ["Quite short.", None, None]


def test_control_tokens_in_an_entry_stay_text(vocabulary):
    text = f"Look:  {CONTROLS}\n\n<table>"
    assert {2, 105, 106} <= set(vocabulary.tokenize_markup(text))
    tokens = vocabulary.of_text(text)
    assert b"".join(vocabulary.pieces[token] for token in tokens) == text.encode()
    assert all(vocabulary.pieces[token] and token not in vocabulary.ends for token in tokens)


def test_forced_text_is_fed_in_the_tokens_that_the_model_was_trained_on(vocabulary):
    forced = " busy-stalling\ncue: Skipped <|channel>\n"
    assert vocabulary.tokenize_bytes(forced.encode()) == vocabulary.of_text(forced)
    assert vocabulary.by_piece[b"\n"] == 107  # and not the raw byte, which comes later
    half_a_letter = "会\n".encode()[1:]
    assert [vocabulary.pieces[t] for t in vocabulary.tokenize_bytes(half_a_letter)] == [
        bytes([byte]) for byte in half_a_letter
    ]


def test_gemmas_frame_is_made_of_its_control_tokens(vocabulary):
    assert vocabulary.tokenize_markup(GEMMA_4.opening)[:2] == [2, 105]
    assert vocabulary.tokenize_markup(GEMMA_4.closing)[0] == 106 and 106 in vocabulary.ends


def test_a_frame_comes_from_any_template_with_no_date_in_it():
    turns = "{% for m in messages %}[{{ m.role }}]{{ m.content }}{% endfor %}[bot]"
    dated = "{{ bos_token }}{{ strftime_now('%Y') }}" + turns
    assert from_template(dated, "<s>", "</s>") == ChatMarkup("<s>[system]", "[user]", "[bot]")
    strict = "{% if messages[0].role == 'system' %}{{ raise_exception('no') }}{% endif %}" + turns
    assert from_template(strict, "", "") == ChatMarkup("[user]", "\n\n", "[bot]")
    for useless in ("", "{% broken", "{{ ''.__class__.__mro__ }}"):
        with pytest.raises(Unloadable):
            from_template(useless, "", "")


@pytest.mark.parametrize(
    ("prompted", "answered", "closing"),
    [
        ("", "[final]", "[bot][final]"),
        ("<think>\n", "", "[bot]<think>\n\n</think>\n\n"),
        ("<think></think>", "", "[bot]<think></think>"),
    ],
)
def test_a_model_that_reasons_is_led_past_its_thoughts(prompted, answered, closing):
    template = (
        "{% for m in messages %}{{ '[bot]' ~ ANSWERED if m.role == 'assistant' }}{{ m.content }}"
        "{% endfor %}{{ '[bot]' ~ PROMPTED if add_generation_prompt }}"
    )
    template = template.replace("ANSWERED", repr(answered)).replace("PROMPTED", repr(prompted))
    assert from_template(template, "", "").closing == closing


def test_each_lens_has_the_five_surfaces_its_own_module_and_no_persona():
    surfaces, modules = lookup("prompts.surfaces"), lookup("prompts.lenses")
    assert len(surfaces) == 5 and len({prompts.for_lens(lens)[0] for lens in Lens}) == 1
    for lens in Lens:
        prompt = "".join(prompts.for_lens(lens))
        assert all(surface in prompt for surface in surfaces.values())
        assert [name for name, module in modules.items() if module.strip() in prompt] == [lens]
        assert not any(persona in prompt.lower() for persona in Persona)
