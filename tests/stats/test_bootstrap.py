import numpy as np
import pytest

from isogloss.stats.bootstrap import bootstrap
from isogloss.stats.metrics import Z_90


@pytest.mark.parametrize("posts_each", [1, 10])
def test_the_interval_counts_authors_and_not_their_posts(posts_each):
    authors = np.repeat(np.arange(400), posts_each)
    right = authors % 2
    table = bootstrap(lambda rows: {"rate": right[rows].mean(), "undefined": None}, authors, 0)
    reach = Z_90 * 0.5 / 400**0.5
    assert table["metric"].to_list() == ["rate"]
    assert table.row(0)[1:] == pytest.approx((0.5, 0.5 - reach, 0.5 + reach), abs=0.008)
