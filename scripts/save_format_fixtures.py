"""Save a tiny model of each kind, with its answers, in tests/fixtures/format_N.

    python scripts/save_format_fixtures.py

Run it once for each new saved format, and never again for an old one: its files stand for the
models that users hold. `ctm` and `sntm` are left out, since they need an embedding model too.
"""

import sys
import tempfile
from pathlib import Path

import polars as pl

import isogloss
from isogloss.model_folder import FORMAT_VERSION
from isogloss.synthetic import TOWNS

TESTS = Path(__file__).parents[1] / "tests"
sys.path.append(str(TESTS))

from labelled_posts import COUNTRIES, labelled  # noqa: E402
from saved_models import answers  # noqa: E402
from small_world import world  # noqa: E402
from tiny_bert import save_tiny_bert  # noqa: E402
from topic_posts import make_posts  # noqa: E402

FOLDER = TESTS / "fixtures" / f"format_{FORMAT_VERSION}"
WORD_NETWORKS = ("lstm", "inn", "bilstm", "attention", "self-attention", "transformer")
WORDS = {"dimensions": 4, "hidden": 8, "epochs": 10, "batch_size": 32, "learning_rate": 0.03}
GRAPH = {"width": 8, "epochs": 60, "learning_rate": 0.03, "bucket": 60, "mixed_precision": False}
DEEP = {"senses": "off", "width": 4, "dimensions": 8, "epochs": 3, "batch_size": 32}
DEEP |= {"learning_rate": 0.02, "mixed_precision": False, "mimick": False, "buckets": 200}


def save(task: str, method: str, posts: pl.DataFrame, **options: object) -> None:
    folder = FOLDER / f"{task}-{method}"
    if task == "topics":
        isogloss.topics(posts, method=method, topics=4, save_model=folder, **options)
    else:
        isogloss.train(task, posts, output=folder, method=method, **options)
    answers(folder).write_csv(folder.with_suffix(".csv"))


def main() -> None:
    FOLDER.mkdir(parents=True)
    moods, voices, themes, authors = labelled(size=900), labelled(COUNTRIES), make_posts(), world()
    local = pl.DataFrame({"text": [f"{town.slang} w1x" for town in TOWNS[:4]]})
    known = pl.DataFrame({"text": ["a flood and a storm"]})
    parts = moods.head(6), voices.head(6), themes.head(8), local, known
    pl.concat(part.select("text") for part in parts).write_csv(FOLDER / "posts.csv")

    save("sentiment", "linear", moods, setting={"lexicon": False})
    for method in ("tfidf", "vader"):
        save("sentiment", method, moods)
    for method in WORD_NETWORKS:
        save("sentiment", method, moods, setting=WORDS)
    save("sentiment", "ulmfit", moods, setting=WORDS | {"dimensions": 16, "hidden": 16})
    with tempfile.TemporaryDirectory() as scratch:
        words = sorted(set(" ".join(moods["text"].head(60)).split()))
        start = save_tiny_bert(Path(scratch, "bert"), words, width=8)
        tuning = {"name": start, "learning_rate": 0.02, "epochs": 10, "mixed_precision": False}
        save("sentiment", "encoder", moods, setting=tuning)
    save("dialect", "linear", voices)
    save("topics", "cooccurrence", themes, keywords={"floods": ["flood*", "storm"]})
    for method in ("dynamic", "lda", "nmf"):
        save("topics", method, themes)
    save("locate", "fused", authors)
    for method in ("mlp", "gcn"):
        save("locate", method, authors, setting=GRAPH)
    for method in ("deepgeoloc", "fused-deepgeoloc"):
        save("locate", method, authors, setting=DEEP)


if __name__ == "__main__":
    main()
