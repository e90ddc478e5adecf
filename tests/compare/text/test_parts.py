import polars as pl
import pytest
from labelled_posts import labelled

from isogloss import IsoglossWarning
from isogloss.api.by_task import text_task
from isogloss.compare.splits import Split
from isogloss.compare.text.labels import LabelReader
from isogloss.compare.text.reading import read_examples


def examples(posts, split=None, preset=None):
    reader = LabelReader(text_task("sentiment"))
    return read_examples(posts, None, reader, split or Split(), preset, {})


def divided(posts, seed=0):
    return examples(posts).with_test(seed).with_dev(seed).rows


def test_no_author_and_no_text_is_in_two_parts():
    posts = labelled()
    reposts = posts.with_columns(pl.col("author").shuffle(1), text="RT @a: " + pl.col("text"))
    rows = divided(pl.concat([posts, reposts.head(60)]))
    assert set(rows["part"]) == {"train", "dev", "test"}
    for column in ("author", "wording"):
        assert rows.group_by(column).agg(pl.n_unique("part"))["part"].max() == 1


def test_without_authors_copies_stay_together_and_each_class_is_shared_out():
    posts = labelled(size=150).drop("author")
    rows = divided(pl.concat([posts, posts]))
    sizes = rows.group_by("part", "label").len().group_by("part").agg(pl.col("len").unique())
    assert dict(sizes.rows()) == {"train": [72], "dev": [8], "test": [20]}
    assert divided(posts, 1)["part"].to_list() != divided(posts)["part"].to_list()


def test_one_prolific_author_does_not_take_over_the_test():
    posts = labelled().with_columns(
        author=pl.when(pl.int_range(240) < 100).then(pl.lit("feed")).otherwise("author")
    )
    for seed in range(8):
        assert set(divided(posts, seed).filter(author="feed")["part"]) == {"train"}


def test_a_users_own_parts_are_kept_and_unlabelled_test_text_is_not_learned():
    posts = labelled(size=6).with_columns(
        part=pl.Series(["Train", "", "valid", "TEST", "train", "test"]),
        label=pl.Series(["neg", "pos", "pos", "neg", None, None]),
    )
    with pytest.warns(IsoglossWarning, match="1 test posts share their author"):
        training = examples(posts, Split(column="part")).with_dev(0).training()
    assert training.classes == ["negative", "positive"]
    assert (training.train.labels.tolist(), training.dev.labels.tolist()) == ([0, 1], [1])
    assert training.unlabelled.to_list() == [posts["text"][4]]
    assert training.unlabelled_authors.tolist() == [2]


def test_the_papers_preset_keeps_two_classes():
    with pytest.warns(IsoglossWarning, match="leaves out 80"):
        assert examples(labelled(), preset="paper").classes == ["negative", "positive"]
