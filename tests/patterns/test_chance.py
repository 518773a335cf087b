"""The exact odds, against going through every shuffle and against scipy."""

import datetime as dt
from functools import reduce
from itertools import accumulate, combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from vestige.core.patterns.across_days.changes import RUN_DAYS, design_effect
from vestige.core.patterns.across_days.split import SplitDay, fisher
from vestige.core.patterns.chance.budget import SHARES
from vestige.core.patterns.chance.odds import (
    UNREMARKABLE,
    Trials,
    Urn,
    binomial_at_least,
    stratified_mid_p,
)
from vestige.core.patterns.comparisons import Rate
from vestige.core.patterns.identity import Direction

tables = st.tuples(*[st.integers(0, 40)] * 4).filter(lambda t: t[0] + t[1] and t[2] + t[3])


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


@pytest.mark.parametrize("sizes", [[1, 2, 3] * 4, [8] * 10])
def test_the_odds_of_occasions_in_a_big_diary_are_a_close_upper_bound(sizes):
    urn, hit = Urn(2000, 200), len(sizes) - 4 * (sizes[0] == 1)
    drawn = np.random.default_rng(0).multivariate_hypergeometric(
        [*sizes, urn.size - sum(sizes)], urn.hits, size=400_000
    )
    true = np.mean((drawn[:, :-1] > 0).sum(axis=1) >= hit)
    assert 0.8 * true <= urn.at_least_occasions(hit, sizes) <= 1.5 * true


@given(tables)
def test_a_day_link_is_tested_as_scipy_does_fishers_test(table):
    a, b, c, d = table
    for direction, side in ((Direction.MORE, "greater"), (Direction.FEWER, "less")):
        theirs = stats.fisher_exact([[a, b], [c, d]], side).pvalue
        assert fisher(Rate(a, a + b), Rate(c, c + d), direction) == pytest.approx(theirs)


@given(st.lists(tables, min_size=1, max_size=5))
def test_the_stratified_test_is_the_mid_p_of_scipys_hypergeometrics_summed(strata):
    urns = [(Urn(a + b + c + d, a + c), a + b) for a, b, c, d in strata]
    each = (stats.hypergeom.pmf(range(n + 1), urn.size, urn.hits, n) for urn, n in urns)
    total, hits = reduce(np.convolve, each), sum(table[0] for table in strata)
    theirs = total[hits + 1 :].sum() + total[hits] / 2
    assert stratified_mid_p(urns, hits) == pytest.approx(theirs, abs=1e-9)


@given(st.integers(0, 90), st.integers(0, 90), st.floats(0.05, 0.5))
def test_the_binomial_tail_is_scipys(hits, misses, chance):
    theirs = stats.binom.sf(hits - 1, hits + misses, chance)
    assert binomial_at_least(hits, hits + misses, chance) == pytest.approx(theirs)


@given(st.lists(st.booleans(), min_size=20, max_size=20).filter(lambda hits: 0 < sum(hits) < 20))
def test_the_design_effect_is_the_newey_west_ratio(hits):
    first = dt.date(2027, 1, 1)
    days = [SplitDay(first + dt.timedelta(n), True, ["e"] * hit) for n, hit in enumerate(hits)]
    residuals = np.array(hits) - np.mean(hits)
    apart = abs(np.subtract.outer(range(20), range(20)))
    weights = np.clip(1 - apart / (RUN_DAYS + 1), 0, None)
    ratio = residuals @ weights @ residuals / (residuals @ residuals)
    assert design_effect(days) == pytest.approx(max(1, ratio))


def test_the_shares_of_the_error_make_one_budget():
    assert sum(SHARES.values()) == pytest.approx(1)
