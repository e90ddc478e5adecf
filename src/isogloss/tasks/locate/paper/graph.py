"""The mention graph, projected on to the nodes."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array, eye_array, vstack

from isogloss.stats.sparse import from_entries, scale_rows, with_values, without_small
from isogloss.tasks.locate.paper.nodes import Nodes

# The paper joins all the contacts of any member, which for a famous one is millions of links.
_LARGEST_CIRCLE = 100


def neighbours(nodes: Nodes, max_audience: int) -> csr_array:
    """Return 1 where a node hears from another, shape (nodes, nodes), with an empty diagonal."""
    by_author = nodes.problem.evidence.unit == "author"
    links = (_between_people if by_author else _to_posts)(nodes, max_audience).tocoo()
    apart = links.row != links.col
    return from_entries(links.row[apart], links.col[apart], 1, links.shape)


def no_neighbours(count: int) -> csr_array:
    return csr_array((count, count), dtype=np.float32)


def normalised(links: csr_array) -> csr_array:
    """Â = D^(-1/2) (A + I) D^(-1/2), where D holds the row sums of A + I."""
    looped = csr_array(links + eye_array(links.shape[0], dtype=np.float32))
    scale = looped.sum(axis=1) ** -0.5
    return scale_rows(with_values(looped, scale[looped.indices]), scale)


def _between_people(nodes: Nodes, max_audience: int) -> csr_array:
    """Link two people if one mentions the other, or if they share a contact."""
    evidence = nodes.problem.evidence
    own = csr_array(vstack([evidence.own_handles, _absent_handles(nodes)]))
    mentions = _padded(_binary(evidence.mentions), len(nodes))
    direct = mentions @ own.T
    direct = _binary(csr_array(direct + direct.T))
    audiences = csr_array(mentions.T)
    outside = csr_array(scale_rows(audiences, own.sum(axis=0) == 0))
    circles = vstack([_small(outside, max_audience), _small(direct, _LARGEST_CIRCLE)])
    return csr_array(direct + circles.T @ circles)


def _to_posts(nodes: Nodes, max_audience: int) -> csr_array:
    """Let a post hear from the labelled people that it mentions, or who mention the same handle.

    Nobody hears from a post, and no post from its own author, so each is judged alone.
    """
    evidence = nodes.problem.evidence
    absent = _absent_handles(nodes)
    own = vstack([absent, nodes.pooling @ evidence.own_handles])
    said = vstack([csr_array(absent.shape), _binary(nodes.pooling @ evidence.mentions)])
    links = (evidence.mentions @ (own.T + _small(csr_array(said.T), max_audience))).tocoo()
    author = np.concatenate([np.full(absent.shape[0], -1), nodes.contacts])
    other = author[links.col] != evidence.owners[links.row]
    return from_entries(links.row[other], nodes.rows + links.col[other], 1, (len(nodes),) * 2)


def _absent_handles(nodes: Nodes) -> csr_array:
    absent = nodes.problem.absent.with_row_index("person")
    named = absent.filter(pl.col("handle").is_not_null())
    shape = (absent.height, len(nodes.problem.evidence.handles))
    return from_entries(named["person"], named["handle"], 1, shape)


def _small(groups: csr_array, limit: int) -> csr_array:
    """Empty the rows of more than `limit` members: knowing a celebrity says nothing of place."""
    return without_small(scale_rows(groups, groups.sum(axis=1) <= limit), 1)


def _binary(matrix: csr_array) -> csr_array:
    return with_values(matrix, np.ones(matrix.nnz))


def _padded(matrix: csr_array, rows: int) -> csr_array:
    matrix.resize((rows, matrix.shape[1]))
    return matrix
