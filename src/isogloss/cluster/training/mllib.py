"""MLlib's Word2Vec, and the four classifiers by which DeepGeoloc's paper chose an embedding."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyspark.ml.classification import (
    DecisionTreeClassifier,
    LinearSVC,
    NaiveBayes,
    OneVsRest,
    RandomForestClassifier,
)
from pyspark.ml.feature import Word2Vec
from pyspark.ml.functions import array_to_vector, vector_to_array
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as sql

# Word2Vec adds up what its partitions learned apart, which goes wrong if each sees few words.
_WORDS_A_PARTITION, _MOST_PARTITIONS = 2_000_000, 8
_TEXTS_AT_ONCE = 10_000
_DEEPEST = 20


def word2vec(
    session: SparkSession,
    texts: Iterable[list[str]],
    spellings: list[str],
    *,
    dimensions: int,
    window: int,
    epochs: int,
    seed: int,
) -> NDArray[np.float32]:
    rest = iter(texts)
    slices = iter(lambda: list(islice(rest, _TEXTS_AT_ONCE)), [])
    corpus = pa.chunked_array(pa.array(some, pa.list_(pa.string())) for some in slices)
    words = sum(len(chunk.values) for chunk in corpus.chunks)
    cores = session.sparkContext.defaultParallelism
    model = Word2Vec(
        inputCol="words",
        vectorSize=dimensions,
        windowSize=window,
        maxIter=epochs,
        minCount=1,
        numPartitions=min(-(-words // _WORDS_A_PARTITION), cores, _MOST_PARTITIONS),
        seed=seed % 2**31,
    ).fit(session.createDataFrame(pa.table({"words": corpus})))
    as_array = vector_to_array(sql.col("vector"), "float32")
    found = model.getVectors().select("word", as_array).toArrow()
    rows = {word: row for row, word in enumerate(found[0].to_pylist())}
    vectors = found[1].combine_chunks().flatten().to_numpy().reshape(-1, dimensions)
    return np.asarray(vectors[[rows[spelling] for spelling in spellings]])


def classify(
    session: SparkSession,
    lessons: NDArray[Any],
    classes: NDArray[Any],
    tests: NDArray[Any],
    seed: int,
) -> dict[str, NDArray[np.int64]]:
    """`classes` count from 0."""
    seed, cores = seed % 2**31, session.sparkContext.defaultParallelism
    trees: dict[str, Any] = {"maxDepth": _DEEPEST, "seed": seed}
    classifiers: dict[str, Any] = {
        "naive Bayes": NaiveBayes(modelType="gaussian"),
        "decision tree": DecisionTreeClassifier(minInstancesPerNode=20, **trees),
        "random forest": RandomForestClassifier(numTrees=30, minInstancesPerNode=5, **trees),
        "SVM": OneVsRest(classifier=LinearSVC(regParam=0.003, maxIter=10), parallelism=cores),
    }
    # Without this, MLlib's trees take no more than 100 classes.
    counted = {"ml_attr": {"type": "nominal", "num_vals": int(classes.max()) + 1}}
    taught = _frame(session, lessons, label=classes.astype(float)).withMetadata("label", counted)
    asked = _frame(session, tests, row=np.arange(len(tests)))
    try:
        taught.cache()
        return {
            f"MLlib {name}": _predicted(classifier.fit(taught), asked)
            for name, classifier in classifiers.items()
        }
    finally:
        taught.unpersist()


def _frame(session: SparkSession, rows: NDArray[Any], **columns: NDArray[Any]) -> DataFrame:
    ends = np.arange(0, rows.size + 1, rows.shape[1])
    features = pa.ListArray.from_arrays(ends, rows.ravel().astype(float))
    frame = session.createDataFrame(pa.table({"features": features, **columns}))
    return frame.withColumn("features", array_to_vector(sql.col("features")))


def _predicted(model: Any, asked: DataFrame) -> NDArray[np.int64]:
    answers = model.transform(asked).select("row", "prediction").toArrow().sort_by("row")
    return np.asarray(answers["prediction"], np.int64)
