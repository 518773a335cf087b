"""A few seeded diaries from the benchmark's simulator, as a guard on its figures."""

import pytest

from bench.days import share_found
from bench.patterns import shares
from bench.simulated_days import DAY_PLANTS, DAY_WRITERS
from bench.simulated_diaries import PLANTS, WRITERS


@pytest.mark.parametrize("writer", ["steady", "bursty, with gaps", "retells events"])
def test_few_random_diaries_show_a_clear_link(writer):
    ours, _ = shares(WRITERS[writer], None, range(30))
    assert ours <= 0.1


@pytest.mark.parametrize("plant", PLANTS)
def test_most_planted_links_are_found(plant):
    ours, _ = shares(WRITERS["steady"], PLANTS[plant], range(20))
    assert ours >= 0.7


@pytest.mark.parametrize("writer", DAY_WRITERS)
def test_few_simulated_lives_show_a_link_across_days(writer):
    assert share_found(DAY_WRITERS[writer], None, range(1000, 1030)) <= 0.1


@pytest.mark.parametrize("plant", [name for name in DAY_PLANTS if name != "smaller change"])
def test_most_links_planted_across_days_are_found(plant):
    assert share_found(DAY_WRITERS["steady"], DAY_PLANTS[plant], range(40)) >= 0.8
