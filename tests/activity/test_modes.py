import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score

from vestige.features.activity.rules.clusters import distances, k_means, silhouette
from vestige.features.activity.rules.mode_learning import learn_modes, update_modes
from vestige.features.activity.rules.modes import PRESETS, Modes, ModeState
from vestige.features.activity.rules.stretches import DAY, Segment, WorkType

FOCUS, CALLS, CHAT, *_ = (preset.centroid for preset in PRESETS)


def spell(traits, count, day=0.0):
    """So many segments of ten minutes, in a row."""
    noisy = np.clip(np.random.default_rng(count).normal(traits, 0.03, (count, 5)), 0, 1)
    starts = (int((100 + day) * DAY) + 600 * n for n in range(count))
    return [
        Segment(s, s + 600, WorkType.CODING, tuple(t)) for s, t in zip(starts, noisy, strict=True)
    ]


def first(segments):
    return learn_modes(Modes(), segments, segments[-1].end, anew=True)


def ids(modes, state=ModeState.ACTIVE, day=3):
    return {mode.id for mode in modes.learned if mode.state((100 + day) * DAY) is state}


@pytest.mark.parametrize("k", [2, 4, 7])
def test_k_means_and_the_silhouette_agree_with_scikit_learn(k):
    random = np.random.default_rng(k)
    points = random.random((k, 5)).repeat(40, axis=0) + random.normal(0, 0.08, (40 * k, 5))
    apart = distances(points, k_means(points, k))
    theirs, labels = KMeans(k, n_init=10, random_state=0).fit(points), apart.argmin(axis=1)
    assert (apart.min(axis=1) ** 2).sum() == pytest.approx(theirs.inertia_, rel=0.01)
    assert adjusted_rand_score(theirs.labels_, labels) > 0.95
    labels[0] = k  # a cluster of one
    assert silhouette(distances(points, points), labels) == pytest.approx(
        silhouette_score(points, labels)
    )


def test_a_mode_needs_fifty_samples_and_presets_serve_until_then():
    assert ids(first(spell(FOCUS, 60) + spell(CALLS, 49, 1))) == {"deep-focus"}
    assert ids(first(spell(FOCUS, 60) + spell(CALLS, 50, 1))) == {"deep-focus", "meetings"}
    assert first(spell(FOCUS, 49)).listed() == list(PRESETS[:5])
    assert first(spell(FOCUS, 60)).of(CALLS, 0).state(0) is ModeState.PRESET


def test_near_twins_and_identical_samples_are_one_mode():
    twin = (FOCUS[0] + 0.25, *FOCUS[1:])
    assert len(first(spell(FOCUS, 80) + spell(twin, 81, 1)).learned) == 1
    assert len(first([Segment(n, n + 1, WorkType.CODING, FOCUS) for n in range(99)]).learned) == 1


def test_a_mode_goes_inactive_after_14_days_unseen_is_archived_30_later_and_can_return():
    modes = first(segments := spell(CALLS, 60))
    [mode] = modes.learned
    states = [mode.state(mode.last_seen + days * DAY) for days in (13.9, 14, 43.9, 44)]
    assert states == [ModeState.ACTIVE, ModeState.INACTIVE, ModeState.INACTIVE, ModeState.ARCHIVED]
    again = update_modes(modes, segments + spell(CALLS, 2, 20), 121 * DAY, False, False)
    assert ids(again, day=21) == {"meetings"}


def test_at_most_seven_are_active():
    corners = [tuple(map(int, f"{n:05b}")) for n in range(10)]
    modes = first([s for n in range(5) for s in spell(corners[n], 60, n / 2)])
    later = [s for n in range(5, 10) for s in spell(corners[n], 60, n / 2)]
    modes = learn_modes(modes, later, later[-1].end)
    assert (len(modes.learned), len(ids(modes, day=5))) == (10, 7)


def test_a_mode_that_is_learned_again_keeps_its_id_and_its_name():
    modes = first(segments := spell(FOCUS, 60) + spell(CALLS, 61, 1))
    modes = modes.renamed(modes.find("Meetings"), "Calls")
    modes = learn_modes(modes, segments + spell(CHAT, 62, 2), 103 * DAY)
    assert {modes.name(mode.id) for mode in modes.learned} == {"Deep focus", "Calls", "Messages"}


def test_brief_misfits_are_left_out_until_they_pass_a_day_in_all():
    modes = first(segments := spell(FOCUS, 60))
    brief = [segment for n in range(30) for segment in spell(CALLS, 5, 1 + n / 10)]
    assert ids(update_modes(modes, segments + brief[:140], 105 * DAY, True, False)) == {
        "deep-focus"
    }
    lasting = update_modes(modes, segments + brief, modes.learned_at, False, False)
    assert ids(lasting) == {"deep-focus", "meetings"}


def test_learning_waits_for_the_next_day_unless_it_is_asked_for():
    modes = first(segments := spell(FOCUS, 60))
    more, soon = segments + spell(CALLS, 55, 0.5), modes.learned_at + DAY / 2
    assert ids(update_modes(modes, more, soon, False, False)) == {"deep-focus"}
    for now, asked in ((soon, True), (soon + DAY, False)):
        assert ids(update_modes(modes, more, now, asked, False)) == {"deep-focus", "meetings"}


def test_the_current_mode_is_that_of_the_last_five_minutes():
    segments = [
        Segment(0, 3000, WorkType.MEETING, CALLS),
        Segment(3000, 3240, WorkType.CODING, FOCUS),
    ]
    current = [Modes().current(segments, now) for now in (3060, 3240, 3600)]
    assert [mode and mode.id for mode in current] == ["meetings", "deep-focus", None]
