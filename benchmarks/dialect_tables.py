"""The dialect paper's Tables 2 and 3 on AOC, with a row for each method that runs on a CPU.

python benchmarks/dialect_tables.py DATA FOLDER [METHOD ...] [--seeds N] [--preset paper]

Resumes from FOLDER. The paper's Twitter-City vectors are not among the data, so "tweets" rows
use a stand-in: skip-gram vectors trained here on the four other Arabic corpora, under 60,000 posts.
"""

from itertools import product
from pathlib import Path
from typing import Any

import polars as pl
from common import data_parser, print_table
from gensim.models import Word2Vec
from network_runs import Results, spread, training_of

from isogloss.classify.model import TextModel
from isogloss.output import staged_file

TABLES = {"4-way": ["MSA", "EGY", "GLF", "LEV"], "3-way": ["EGY", "GLF", "LEV"]}
NETWORKS = ("bilstm", "attention", "self-attention", "transformer")
NOT_IN_PAPER = {("4-way", "self-attention"), ("4-way", "transformer")}
MEASURES = ["precision", "recall", "F1", "accuracy"]
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENCODER_POSTS, ENCODER_DEV_POSTS = 10_000, 1500


def tweet_vectors(data: Path, folder: Path, width: int) -> Path:
    path = folder / f"tweets-{width}.bin"
    if not path.exists():
        names = ("dart", "shami", "arsarcasm_v2", "covid_arsen")
        corpora = (pl.read_parquet(data / "arabic" / f"{name}.parquet") for name in names)
        texts = pl.concat((c.filter(split="train") if "split" in c else c)["text"] for c in corpora)
        words = texts.str.extract_all(r"[\p{Arabic}&&\w]+").shuffle(seed=0).to_list()
        model = Word2Vec(words, vector_size=width, sg=1, min_count=3, epochs=8, workers=1, seed=0)
        model.wv.vectors -= model.wv.vectors.mean(axis=0)
        with staged_file(path) as staged:
            model.wv.save_word2vec_format(str(staged), binary=True)
    return path


def table_rows(vectors: Path, encoder: str) -> list[tuple[str, str, dict[str, Any]]]:
    """Each row's method, what it reads, and its settings; the cheap ones first."""
    sources = {"random": "random", "AOC CBOW": "cbow", "tweets (stand-in)": vectors}
    tuning = {"name": encoder, "epochs": 1, "learning_rate": 2e-4, "max_tokens": 48}
    return [
        ("tfidf", "1- to 3-grams", {"ngrams": 3, "vocabulary": 10**6}),
        ("tfidf", "all words", {"vocabulary": 10**6}),
        *(("tfidf", f"{k}k words", {"vocabulary": 1000 * k}) for k in (1, 5, 10, 20)),
        *(
            (method, name, {"vectors": sources[name]})
            for method, name in product(NETWORKS, sources)
        ),
        ("encoder", f"{Path(encoder).name}, {ENCODER_POSTS:,} posts", tuning),
    ]


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("methods", nargs="*", help="run only these")
    parser.add_argument("--seeds", type=int, default=1, help="for the word networks")
    parser.add_argument("--preset", choices=["paper"])
    parser.add_argument("--encoder", default=ENCODER, help="a folder, or a name on the hub")
    given = parser.parse_args()
    results = Results(given.folder / f"dialect_tables_{given.preset or 'default'}.jsonl")
    vectors = tweet_vectors(given.data, given.folder, 300 if given.preset else 64)
    rows = table_rows(vectors, given.encoder)
    aoc = pl.read_parquet(given.data / "arabic" / "aoc.parquet").sample(
        fraction=1, shuffle=True, seed=0
    )

    for seed, (method, reads, setting), table in product(range(given.seeds), rows, TABLES):
        run = {"table": table, "method": method, "reads": reads, "seed": seed}
        wanted = method in (given.methods or [method]) and (method in NETWORKS or not seed)
        if not wanted or (table, method) in NOT_IN_PAPER or results.has(run):
            continue
        posts = aoc.filter(pl.col("label").is_in(TABLES[table]))
        train, dev, test = (posts.filter(split=split) for split in ("train", "dev", "test"))
        if method == "encoder":
            train, dev = train.head(ENCODER_POSTS), dev.head(ENCODER_DEV_POSTS)
        model = TextModel(method, setting, given.preset, seed=seed)
        results.add(run, model, training_of(train, dev, TABLES[table]), test)

    runs = pl.DataFrame(results.rows())
    print_table(
        ["method", "reads", *(f"{table} {each}" for table, each in product(TABLES, MEASURES))],
        (
            [method, reads]
            + [
                spread(runs.filter(table=table, method=method, reads=reads)[each])
                for table, each in product(TABLES, MEASURES)
            ]
            for method, reads, _ in rows
        ),
    )


if __name__ == "__main__":
    main()
