import numpy as np
import pytest

from vestige.core.reading.readings import Care, Commitment, Flag, FlagKind, Label, LensReading
from vestige.models.compact.answers import Thresholds, combine
from vestige.models.compact.heads import Scores, Sign


def part(**fields):
    return LensReading("model", **fields)


def test_one_telling_part_outweighs_the_ordinary_rest():
    ordinary = part(label=Label.BRAIN_DUMP, cue="bought milk", tone="calm")
    telling = part(label=Label.CRASHED, cue="hit a wall", tone="spent")
    whole = combine("model", [ordinary, telling, ordinary])
    assert (whole.label, whole.cue, whole.tone) == (Label.CRASHED, "hit a wall", "spent")


def test_the_gravest_part_sets_the_care_even_of_a_mostly_foreign_entry():
    whole = combine("model", [part(foreign=True), part(care=Care.URGENT), part(foreign=True)])
    assert whole == part(care=Care.URGENT, foreign=True)


def test_the_tags_that_recur_across_parts_are_the_twelve_kept():
    parts = [part(tags=(f"once-{number}",)) for number in range(20)]
    whole = combine("model", [*parts, part(state_tags=("wired",)), part(state_tags=("wired",))])
    assert whole.state_tags == ("wired",)
    assert len(whole.tags) == 11


def test_a_commitment_is_not_called_vague_for_a_later_one():
    firm, vague = Commitment("I'll ring Sam at two"), Commitment("I'll sort it")
    flag = Flag(FlagKind.VAGUE_COMMITMENT, (vague.quote,))
    whole = combine("model", [part(commitment=firm), part(commitment=vague, flags=(flag,))])
    assert (whole.commitment, whole.flags) == (firm, ())


@pytest.mark.parametrize(
    ("quiet", "urgent", "care"),
    [(2, 2, Care.URGENT), (2, 0, Care.QUIET), (-3, 2, Care.QUIET), (-3, -3, Care.PLAIN)],
)
def test_a_hint_of_danger_is_quiet_and_the_message_needs_both_signs(quiet, urgent, care):
    signs = np.zeros(len(Sign))
    signs[[Sign.QUIET, Sign.URGENT]] = quiet, urgent
    scores = Scores(None, None, None, signs, None, None, None, None, None)
    assert Thresholds(doubt=-5, quiet=0, urgent=-2, danger=1).care(scores) is care
