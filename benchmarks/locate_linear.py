"""The text baselines: TF-IDF with a linear SVM, or with logistic regression."""

import numpy as np
import polars as pl
from locate_protocols import Protocol, with_areas
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from isogloss.tasks.locate.paper.partitions import kd_tree

BUCKET = 50

CLASSIFIERS = {
    "svm": lambda seed: LinearSVC(random_state=seed),
    "logistic": lambda seed: LogisticRegression(C=10, max_iter=200),
}


def locate_linear(protocol: Protocol, classifier: str, seed: int) -> pl.DataFrame:
    """Classify among k-d cells where the truth is a point, and otherwise among regions."""
    key = protocol.key
    if protocol.unit == "author":
        documents = protocol.posts.group_by(key, maintain_order=True).agg(
            pl.col("text").str.join(" ")
        )
        training = documents.join(protocol.labels, on=key, maintain_order="left")
    else:
        documents = protocol.posts
        training = with_areas(documents.drop_nulls("lat")).drop_nulls("region")
    if "lat" in protocol.truth.columns:
        classes = kd_tree(training.select("lat", "lon").to_numpy(), BUCKET, seed)
        answer = pl.median("lat", "lon")
    else:
        classes = np.unique(training["region"], return_inverse=True)[1]
        answer = pl.first("region")
    answers = training.group_by(number=pl.Series(classes)).agg(answer).sort("number").drop("number")

    tfidf = TfidfVectorizer(min_df=2, sublinear_tf=True, token_pattern=r"[#@]?\w\w+")
    model = CLASSIFIERS[classifier](seed).fit(tfidf.fit_transform(training["text"]), classes)
    scored = documents.join(protocol.truth, on=key, how="semi")
    return scored.select(key).hstack(answers[model.predict(tfidf.transform(scored["text"]))])
