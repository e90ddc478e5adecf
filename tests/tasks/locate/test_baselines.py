import numpy as np
import polars as pl
import pytest
from scipy.sparse import csr_array
from small_world import accuracy, world

import isogloss
from isogloss import IsoglossError
from isogloss.tasks.locate.baselines import grids
from isogloss.tasks.locate.baselines.divergence import CellWords
from isogloss.tasks.locate.baselines.regional_topics import RegionalTopics
from isogloss.tasks.locate.wording import Wording
from isogloss.text.tokens import tokenize

POSTS = world()
HOMES = POSTS.select("author", region="true_region").unique("author", maintain_order=True)
POINTS = np.array([[0, 0], [0, 1], [0, 2], [0, 10.0]])


@pytest.mark.parametrize("method", ["kl-grid", "kl-tree", "roller", "geotopics"])
def test_it_learns_from_geotags_and_from_regions(method):
    if method == "geotopics":
        pytest.importorskip("sklearn")
    tagged = pl.when(pl.col("author").is_in(HOMES["author"][::2].implode())).then(
        pl.col("lat", "lon")
    )
    answers = isogloss.locate(
        POSTS.select("author", "text", tagged), method=method, min_confidence=0
    )
    assert accuracy(answers, HOMES[1::2]) > 0.75
    posts = POSTS.select("author", "text")
    answers = isogloss.locate(
        posts, method=method, labels=HOMES[::2], unit="post", min_confidence=0
    )
    assert accuracy(answers, HOMES[1::2]) > 0.6


def test_what_cannot_apply_is_refused(tmp_path):
    with pytest.raises(IsoglossError, match="cannot be saved"):
        isogloss.train("locate", POSTS, output=tmp_path, method="roller")
    with pytest.raises(IsoglossError, match="name only regions"):
        isogloss.locate(
            POSTS.select("author", "text"), method="kl-grid", setting="degrees=1", labels=HOMES
        )


def test_areas_are_refused_where_labels_name_only_regions():
    pytest.importorskip("sklearn")
    with pytest.raises(IsoglossError, match="areas=3: the labels name only regions"):
        isogloss.locate(
            POSTS.select("author", "text"), method="geotopics", setting="areas=3", labels=HOMES
        )


@pytest.mark.parametrize(
    ("cut", "size", "numbers", "centres"),
    [
        (grids.uniform, 2, [0, 0, 1, 2], [[1, 1], [1, 3], [1, 11]]),
        (grids.median_tree, 3, [0, 0, 1, 1], [[0, 0.5], [0, 6]]),
        (grids.midpoint_tree, 3, [0, 0, 0, 1], [[0, 1], [0, 10]]),
    ],
)
def test_grids(cut, size, numbers, centres):
    assert [part.tolist() for part in cut(POINTS, size)] == [numbers, centres]


def test_a_cell_keeps_for_unseen_words_the_share_that_it_saw_once():
    counts = np.array([[3, 1, 0, 0], [0, 0, 2, 6]], np.float32)
    ratios = CellWords.of(csr_array(counts)).log_ratios(csr_array(np.eye(4, dtype=np.float32)))
    chances = np.exp(ratios[:, 0]) * counts.sum(axis=0) / 12
    assert chances == pytest.approx([9 / 16, 3 / 16, 1 / 16, 3 / 16], rel=1e-5)


def test_each_topic_gets_its_own_regional_variant():
    # Topic t has two shared words, and one that differs by region.
    counts, regions = np.zeros((200, 8), np.float32), np.arange(200) // 100
    for text, region in enumerate(regions):
        counts[text, 4 * (text % 2) + np.array([0, 1, 2 + region])] = 4
    model = RegionalTopics.fit(csr_array(counts), regions, topics=2, rounds=20, seed=0)
    topic = model.base[0].argmax()
    assert model.base[:4, topic] == pytest.approx([1 / 3, 1 / 3, 1 / 6, 1 / 6], abs=0.02)
    assert model.variants[1, :4, topic] == pytest.approx([1 / 3, 1 / 3, 0, 1 / 3], abs=0.02)
    assert (model.log_likelihoods(csr_array(counts)).argmax(axis=1) == regions).all()


def test_wording_drops_handles_links_and_punctuation():
    texts = pl.Series(["Don't go, @sam! #Leeds https://a.b/c 🙂", "..."])
    for hashtags, kept in ((True, ["dont", "go", "leeds", "🙂"]), (False, ["dont", "go", "🙂"])):
        wording = Wording.of_tokens(tokenize(texts), hashtags=hashtags)
        assert wording.lexicon["spelling"].gather(wording.words).to_list() == kept
        assert wording.sizes.tolist() == [len(kept), 0]
