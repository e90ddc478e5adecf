"""DeepGeoloc with unusual collections, files and settings."""

import numpy as np
import polars as pl
import pytest
from small_world import world

import isogloss
from isogloss import IsoglossError
from isogloss.tasks.locate.deepgeoloc.embedding_training import learn_embedding
from isogloss.tasks.locate.deepgeoloc.recipe import Recipe
from isogloss.tasks.locate.wording import Wording
from isogloss.text.tokens import tokenize

POSTS = world().head(80)
HOMES = POSTS.select("author", region="true_region")
TEXT = POSTS.select("author", "text")
QUICK = {"senses": "off", "width": 4, "dimensions": 8, "epochs": 1}


def test_mimick_fills_in_a_common_word_that_the_file_lacks(tmp_path):
    (tmp_path / "vectors.txt").write_text("2 2\ncat 1 -1\ndog -1 1\n")
    wording = Wording.of_tokens(tokenize(pl.Series(["cat dog cats"] * 3)))
    embedding = learn_embedding(wording, Recipe(embedding=str(tmp_path / "vectors.txt")), 3, 0)
    spellings = wording.lexicon["spelling"]
    vectors = dict(zip(spellings, embedding.vectors(wording.lexicon), strict=True))
    assert vectors["cat"] == pytest.approx([0.3, -0.3])
    assert np.any(vectors["cats"])
    assert vectors["cats"] == pytest.approx(embedding.speller.vectors(pl.Series(["cats"]))[0])


def test_posts_that_share_one_word_are_answered():
    posts = TEXT.with_columns(text=pl.format("hello u{}x", pl.int_range(pl.len())))
    setting = QUICK | {"embedding": "word2vec"}
    answers = isogloss.locate(
        posts, method="deepgeoloc", setting=setting, labels=HOMES[::2], min_confidence=0
    )
    assert answers["region"].count() == 80


def test_an_analysis_records_no_folder_of_a_setting(tmp_path):
    setting = QUICK | {"checkpoint": tmp_path / "private" / "stages", "dropout": 0.1}
    output = tmp_path / "out"
    isogloss.analyze(TEXT, output=output, method="deepgeoloc", setting=setting, labels=HOMES[::2])
    assert "checkpoint = stages; dropout = 0.1" in (output / "report.html").read_text("utf-8")
    assert str(tmp_path) not in (output / "run.json").read_text("utf-8")


@pytest.mark.parametrize(
    "options",
    [{"method": "deepgeoloc,fused-deepgeoloc"}, {"method": "deepgeoloc", "sweep": "labels"}],
)
def test_an_export_from_several_fits_is_refused_before_any(options, tmp_path):
    setting = QUICK | {"export": tmp_path / "vectors.txt"}
    with pytest.raises(IsoglossError, match="several fits would write the same file"):
        isogloss.evaluate("locate", TEXT, labels=HOMES, setting=setting, **options)
    assert not any(tmp_path.iterdir())


def test_a_checkpoint_that_is_a_file_is_refused():
    with pytest.raises(IsoglossError, match=r"checkpoint=.*: is a file"):
        isogloss.locate(TEXT, method="deepgeoloc", setting={"checkpoint": __file__})
