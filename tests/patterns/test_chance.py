"""The exact odds, against going through every shuffle."""

from itertools import accumulate, combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vestige.core.patterns.chance.odds import UNREMARKABLE, Trials, Urn


def share_of_shuffles(urn, sizes, hit):
    occasions = [set(range(*ends)) for ends in pairwise(accumulate(sizes, initial=0))]
    shuffles = list(combinations(range(urn.size), urn.hits))
    as_good = (sum(not each.isdisjoint(hits) for each in occasions) >= hit for hits in shuffles)
    return sum(as_good) / len(shuffles)


@given(st.integers(0, 12), st.integers(0, 12), st.integers(0, 13))
def test_the_tail_is_the_share_of_shuffles_that_do_as_well(hits, drawn, hit):
    urn = Urn(12, hits)
    assert urn.at_least(hit, drawn) == pytest.approx(share_of_shuffles(urn, [1] * drawn, hit))


@given(st.integers(1, 5), st.lists(st.integers(1, 3), min_size=1, max_size=6), st.data())
def test_the_odds_of_occasions_are_exact_where_they_matter_and_never_too_low(hits, sizes, data):
    urn, hit = Urn(19, hits), data.draw(st.integers(0, min(hits, len(sizes))))
    got, true = urn.at_least_occasions(hit, sizes), share_of_shuffles(urn, sizes, hit)
    assert got == pytest.approx(true) if got < UNREMARKABLE else got >= true - 1e-9


@pytest.mark.parametrize("sizes", [[2, 1, 1, 1], [2, 2, 1, 3], [1, 1, 2, 1, 1]])
def test_four_hit_occasions_are_as_rare_as_the_shuffles_say(sizes):
    urn = Urn(30, 4)
    true = share_of_shuffles(urn, sizes, 4)
    assert urn.at_least_occasions(4, sizes) == pytest.approx(true) and true < 0.01


def test_a_test_that_could_never_come_out_so_rare_is_not_charged():
    urn = Urn(200, 40)
    chance = urn.at_least(8, 10)
    assert Trials([(urn, 10), *[(urn, 3)] * 500]).any_as_rare(chance) == pytest.approx(chance)
    assert Trials([(urn, 10)] * 7).any_as_rare(chance) == pytest.approx(7 * chance)
