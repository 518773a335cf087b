"""A few seeded diaries from the benchmark's simulator, as a guard on its figures."""

import pytest

from bench.patterns import shares
from bench.simulated_diaries import PLANTS, WRITERS


@pytest.mark.parametrize("writer", ["steady", "bursty, with gaps", "retells events"])
def test_few_random_diaries_show_a_clear_link(writer):
    ours, _ = shares(WRITERS[writer], None, range(30))
    assert ours <= 0.1


@pytest.mark.parametrize("plant", PLANTS)
def test_most_planted_links_are_found(plant):
    ours, _ = shares(WRITERS["steady"], PLANTS[plant], range(20))
    assert ours >= 0.7
