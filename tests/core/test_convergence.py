import pytest

from vestige.core.reading.convergence import resolve, vote
from vestige.core.reading.readings import (
    Commitment,
    Field,
    Flag,
    FlagKind,
    Label,
    Lens,
    LensReading,
    Verdict,
)

TEXT = "I'm fine. Wiped, though. I'll send Priya the outline, then the slides."


def lenses(literal=None, inferential=None, skeptical=None):
    given = (literal, inferential, skeptical)
    return {lens: LensReading("x", **(f or {})) for lens, f in zip(Lens, given, strict=True)}


@pytest.mark.parametrize(
    ("literal", "inferential", "skeptical", "value", "verdict"),
    [
        ("a", "a", "a", "a", "consensus"),
        ("a", "b", "a", "a", "consensus"),
        (None, "a", "a", "a", "consensus"),
        (None, None, None, None, "consensus"),
        (None, "a", None, "a", "candidate"),
        ("a", None, None, None, "ambiguous"),
        (None, None, "a", None, "ambiguous"),
        (None, "a", "b", None, "ambiguous"),
        ("a", "b", "c", None, "ambiguous"),
    ],
)
def test_the_first_rule_that_fits_gives_the_verdict(
    literal, inferential, skeptical, value, verdict
):
    field = vote(dict(zip(Lens, (literal, inferential, skeptical), strict=True)))
    assert (field.value, field.verdict, bool(field.note)) == (
        value,
        verdict,
        verdict == "ambiguous",
    )


def test_a_lone_survivor_decides_nothing():
    reading = resolve(TEXT, {Lens.INFERENTIAL: LensReading("x", Label.CRASHED, tone="flat")})
    assert (reading.label.value, reading.tone.value) == (None, None)
    assert "Fewer than two" in reading.tone.note


def test_a_flag_marks_only_the_field_that_it_is_about():
    said = {"label": Label.CRASHED, "state_tags": ("wiped",), "tags": ("outline",)}
    said["commitment"] = Commitment("I'll send Priya the outline")
    flag = Flag(FlagKind.CONTRADICTION, ("I'm fine", "Wiped, though"))
    reading = resolve(TEXT, lenses(said, said, {"flags": (flag,)}))
    assert (reading.label.verdict, reading.flags) == (Verdict.CONSENSUS_WITH_CONFLICT, (flag,))
    assert [tag.verdict for tag in reading.counted_tags] == ["consensus", "consensus_with_conflict"]
    assert reading.commitment.verdict is Verdict.CONSENSUS


def test_each_tag_has_its_own_vote_and_agrees_by_stem():
    literal, inferential = {"tags": ("stand-ups", "then")}, {"tags": ("standup", "slides")}
    reading = resolve(TEXT, lenses(literal, inferential))
    assert [tag.name for tag in reading.counted_tags] == ["standup"]
    assert [tag.name for tag in reading.candidate_tags] == ["slides"]


@pytest.mark.parametrize(
    ("other", "verdict"), [("send Priya", "consensus"), ("the slides", "ambiguous")]
)
def test_commitments_agree_when_their_quotes_overlap(other, verdict):
    whole = {"commitment": Commitment("I'll send Priya the outline", "priya")}
    reading = resolve(TEXT, lenses({"commitment": Commitment(other)}, whole))
    assert reading.commitment.verdict == verdict


def test_the_tone_is_inferentials_even_when_outvoted():
    flat, wry = {"tone": "flat"}, {"tone": "wry"}
    assert resolve(TEXT, lenses(flat, wry, flat)).tone == Field("wry", Verdict.CANDIDATE)
    assert resolve(TEXT, lenses(flat, wry, wry)).tone == Field("wry", Verdict.CONSENSUS)
