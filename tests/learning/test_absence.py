import pytest

from vestige.core.errors import Refused
from vestige.core.lessons import SameTags
from vestige.core.tags.absence import are_opposites
from vestige.features.learning.rules.advice import _matching_advice
from vestige.features.learning.rules.review import Rewording, reworded


@pytest.mark.parametrize(
    "pair",
    [
        "meds no-meds", "pills no-meds", "lunch skipped-lunch", "meds off-meds", "meds nomeds",
        "medication unmedicated", "sleep sleepless", "caffeine caffeine-free", "eat didnt-eat",
    ],
)  # fmt: skip
def test_a_thing_is_told_from_its_absence(pair):
    assert are_opposites(*pair.split()) and are_opposites(*pair.split()[::-1])


@pytest.mark.parametrize("pair", ["scrum standup", "no-meds skipped-meds", "uni university"])
def test_two_names_for_one_thing_are_not_opposed(pair):
    assert not are_opposites(*pair.split())


async def test_correcting_a_tag_to_its_absence_proposes_no_merge(pupil):
    for n, other in enumerate(("desk", "bus", "rain")):
        await pupil.corrects(f"#meds and #{other}", n, tags=("no-meds", other))
    assert await pupil.proposed() == []


def test_a_rule_cannot_be_reworded_into_such_a_merge():
    with pytest.raises(Refused, match="absence"):
        reworded(SameTags("pills", "meds"), Rewording("meds, no meds", None))


async def test_such_a_rule_kept_in_an_earlier_release_advises_nothing(pupil):
    entry = await pupil.add("took my #meds")
    rules = {"old": SameTags("meds", "no-meds"), "sound": SameTags("meds", "pills")}
    assert [advice.rule for advice in _matching_advice(entry, rules)] == ["sound"]
