from functools import partial

import pytest

from benchmarks.bench import open_bench
from benchmarks.throughput import baseline, deskhand

pytestmark = pytest.mark.slow


@pytest.mark.usefixtures("postgres", "redis")  # They skip the test where a server is missing.
@pytest.mark.parametrize(
    "contender", [deskhand, partial(baseline, processes=1)], ids=["deskhand", "plain"]
)
def test_each_side_of_the_speed_comparison_pays_its_refunds(contender):
    with open_bench() as bench:
        bench.model_seconds = 0
        work, _ = contender(bench)
        work(2)
        assert len(bench.shop.payments) == 2
