import polars as pl
import pytest

pytest.importorskip("sklearn")

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from weather_posts import training

from isogloss.classify.tfidf import Tfidf
from isogloss.stats.softmax import softmax
from isogloss.text.tokens import tokenize


@pytest.mark.parametrize(("classes", "ngrams"), [(2, 1), (3, 2)])
def test_it_agrees_with_scikit_learns_pipeline_once_restored(classes, ngrams):
    data, texts = training(classes), ["awful rain rain today", "the lovely bus", "unheard", ""]
    ours = Tfidf(ngrams=ngrams).restore(*Tfidf(ngrams=ngrams).fit(data).state())
    theirs = make_pipeline(
        TfidfVectorizer(min_df=10, ngram_range=(1, ngrams)), LogisticRegression(tol=1e-8)
    ).fit(data.train.texts.to_list(), data.train.labels)
    chances = softmax(ours.scores(tokenize(pl.Series(texts))))
    assert chances == pytest.approx(theirs.predict_proba(texts), abs=0.005)
