"""Fitting and scoring one row of the DeepGeoloc tables."""

import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import fasttext
import numpy as np
import polars as pl
from deepgeoloc_protocols import labelled_texts
from locate_protocols import Protocol
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from isogloss.places.atlas import load_atlas
from isogloss.read import read_posts
from isogloss.tasks.locate import Locating
from isogloss.tasks.locate.evidence import collect_evidence
from isogloss.tasks.locate.labels import read_labels
from isogloss.tasks.locate.located import Located
from isogloss.tasks.locate.locator import SIGNALS, Locator
from isogloss.tasks.locate.paper.base import WORDS
from isogloss.tasks.locate.problem import Problem
from isogloss.text.ngrams import Ngrams

_TOKEN = r"[#@]?\w\w+"
_OPEN = ExitStack()  # the methods read the posts themselves


class Bench:
    """A protocol, read once for all the methods that take the same n-grams."""

    def __init__(self, protocol: Protocol) -> None:
        self.protocol, self._problems = protocol, dict[Ngrams, Problem]()
        self._posts = _OPEN.enter_context(read_posts(protocol.posts, dates=False)).posts

    def problem(self, ngrams: Ngrams = WORDS) -> Problem:
        if ngrams not in self._problems:
            protocol, atlas = self.protocol, load_atlas()
            labels = None if protocol.labels is None else read_labels(protocol.labels, atlas)
            evidence = collect_evidence(self._posts, atlas, ngrams, protocol.unit)
            self._problems[ngrams] = Problem(evidence, atlas, labels)
        return self._problems[ngrams]

    def fit(self, method: str, setting: dict[str, Any]) -> Locator:
        locator = Locating(load_atlas(), method=method, setting=setting).locator
        return locator.fit(self.problem(locator.ngrams(self.protocol.unit)))

    def score(self, locator: Locator) -> dict[str, float]:
        protocol, problem = self.protocol, self.problem(locator.ngrams(self.protocol.unit))
        keys = problem.evidence.authors
        if protocol.unit == "post":
            keys = self._posts.table.select("id").collect().to_series()
        rows = np.flatnonzero(keys.is_in(protocol.truth[protocol.key].implode()))
        answers = Located(problem, locator, SIGNALS).infer(rows)
        named = keys.gather(answers["row"]).alias(protocol.key)
        return protocol.score(answers.select(named, "region", "lat", "lon", confidence="p_region"))


def svm(protocol: Protocol) -> dict[str, float]:
    taught, scored = labelled_texts(protocol)
    tfidf = TfidfVectorizer(min_df=2, sublinear_tf=True, token_pattern=_TOKEN)
    model = LinearSVC(random_state=0).fit(tfidf.fit_transform(taught["text"]), taught["region"])
    return _scored(
        protocol, taught, scored, model.predict(tfidf.transform(scored["text"])).tolist()
    )


def supervised_fasttext(protocol: Protocol, epochs: int, rate: float) -> dict[str, float]:
    taught, scored = labelled_texts(protocol)
    words = pl.col("text").str.to_lowercase().str.extract_all(_TOKEN).list.join(" ")
    lines = taught.sample(fraction=1, shuffle=True, seed=0).select(
        pl.format("__label__{} {}", "region", words)
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "train.txt")
        path.write_text("\n".join(lines.to_series()), encoding="utf-8")
        model = fasttext.train_supervised(
            str(path), epoch=epochs, lr=rate, dim=50, minCount=2, thread=1, verbose=0
        )
    labels, _ = model.predict(scored.select(words).to_series().to_list())
    return _scored(protocol, taught, scored, [each[0].removeprefix("__label__") for each in labels])


def _scored(
    protocol: Protocol, taught: pl.DataFrame, scored: pl.DataFrame, regions: list[str]
) -> dict[str, float]:
    """A region's point is the middle of its busiest square degree."""
    answers = scored.select(protocol.key, region=pl.Series(regions))
    if "lat" in taught.columns:
        squares = taught.group_by("region", a=pl.col("lat").floor(), b=pl.col("lon").floor())
        points = squares.agg(pl.len(), pl.median("lat", "lon")).sort("len", "a", "b")
        answers = answers.join(points.unique("region", keep="last"), on="region")
    return protocol.score(answers)
