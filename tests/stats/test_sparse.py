import numpy as np

from isogloss.stats.products import add_by_group, dense_times, times_sparse
from isogloss.stats.row_sets import RowSets
from isogloss.stats.sparse import from_entries, times_dense, without_small
from isogloss.stats.thinning import thinned


def test_rows_unite_by_group():
    rows = RowSets(np.array([0, 2, 4, 5, 6]), np.int32([1, 9, 9, 3, 7, 2]), 10)
    united = rows.unite(np.array([1, 1, -1, 0]), 3)
    matrix = united.take(np.arange(3), np.int32([-1, 0, 1, 2, -1, -1, -1, 3, -1, -1]), 4)
    assert united.columns.tolist() == [2, 1, 9, 3]
    assert matrix.toarray().tolist() == [[0, 1, 0, 0], [1, 0, 1, 0], [0, 0, 0, 0]]


def test_thinning_keeps_row_sums_and_expected_values():
    random = np.random.default_rng(0)
    chances = np.tile(np.float32([0.6, *random.dirichlet(np.ones(400)) * 0.4]), (2000, 1))
    thin = thinned(chances, random.random(2000))
    assert thin.nnz < chances.size / 8
    np.testing.assert_allclose(thin.sum(axis=1), 1, atol=1e-5)
    np.testing.assert_allclose(thin.mean(axis=0), chances[0], atol=5e-4)


def test_times_dense():
    matrix = from_entries([0, 0, 0, 2], [0, 1, 1, 1], [1, 2, 3, 4], (3, 2))
    assert times_dense(matrix, np.float32([[1, 2], [10, 20]])).tolist() == [
        [51, 102],
        [0, 0],
        [40, 80],
    ]


def test_times_dense_with_more_entries_than_are_added_at_once():
    matrix = from_entries([0] * 6, range(6), [1, 2, 3, 4, 5, 6], (1, 6))
    assert times_dense(matrix, np.float32(10 ** np.arange(6))[:, None]).item() == 654321


def test_times_sparse_of_some_rows_leaves_out_zeros():
    left = from_entries([0, 0, 2, 2], [0, 1, 0, 1], [1, 2, 0, 3], (3, 2))
    right = from_entries([0, 0, 1], [0, 2, 2], [1, 10, 100], (2, 3))
    product = times_sparse(left, right, np.array([2, 1, 0]))
    assert product.toarray().tolist() == [[0, 0, 300], [0, 0, 0], [1, 0, 210]]
    assert product.nnz == 3


def test_without_small():
    kept = without_small(from_entries([0, 0, 1, 2], [0, 1, 1, 0], [1, 3, 1, 2], (3, 2)), 2)
    assert (kept.toarray().tolist(), kept.nnz) == ([[0, 3], [0, 0], [2, 0]], 2)


def test_parts_merge_by_their_rows_numbers():
    one = RowSets(np.array([0, 2, 3]), np.int32([1, 9, 4]), 10)
    other = RowSets(np.array([0, 1, 3]), np.int32([7, 9, 3]), 10)
    merged = RowSets.merge([(np.int32([0, 3]), one), (np.int32([2, 0]), other)], 4)
    assert (merged.offsets.tolist(), merged.columns.tolist()) == ([0, 3, 3, 4, 5], [1, 9, 3, 7, 4])


def test_products_of_a_dense_table():
    table = np.float32([[1, 2, 3], [4, 5, 6]])
    groups = from_entries([0, 2, 2], [1, 0, 1], [1, 10, 100], (3, 2))
    assert dense_times(table, groups).tolist() == [[30, 301], [60, 604]]
    add_by_group(table, np.array([[10, 20], [30, 40]]), np.array([1, 0, 1]))
    assert table.tolist() == [[21, 12, 23], [44, 35, 46]]


def test_a_small_probability_may_be_rounded_up_by_two_steps():
    # The small ones add up to 0.0104, which makes two steps of 0.0052.
    chances = np.tile(np.float32([0.0099, 0, 0.0005, 0.9896]), (1000, 1))
    thin = thinned(chances, np.arange(1000) / 1000)
    np.testing.assert_allclose(thin.mean(axis=0), chances[0], atol=2e-5)
