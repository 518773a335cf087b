from tests.scripted import marked
from vestige.core.reading.readings import Care, Label, Lens
from vestige.core.reading.trial import Sample, TrialScore, score


def scored(*samples):
    return score(samples, [dict.fromkeys(Lens, marked(sample.text)) for sample in samples])


def test_each_kind_of_mistake_is_counted():
    right = Sample("{crashed: flat} {no dose: forgot}", Label.CRASHED, ("crashed", "no dose"))
    assert scored(right, Sample("(quiet)", care=Care.QUIET)).mistakes == 0
    assert scored(Sample("tea", Label.CRASHED)) == TrialScore(1, 0, 0, 0, 0)
    assert scored(Sample("{dose: took it}", items=("no dose",))) == TrialScore(0, 1, 1, 0, 0)
    assert scored(Sample("(quiet)", care=Care.URGENT)) == TrialScore(0, 0, 0, 1, 0)
    assert scored(Sample("(quiet)"), Sample("(urgent)", care=Care.QUIET)).false_alarms == 2


def test_no_skill_makes_up_for_more_false_alarms():
    compact = TrialScore(5, 5, 5, 0, 0)
    assert TrialScore(0, 0, 0, 0, 1).worse_than(compact)
    assert TrialScore(6, 5, 5, 0, 0).worse_than(compact)
    assert not TrialScore(6, 4, 5, 0, 0).worse_than(compact)
