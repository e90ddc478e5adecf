"""Rebuild the table of how common each word is: python scripts/build_lexicon.py

"reading" is written in lower case far more often than "leeds" is, which is how the place readers
tell ordinary words from names. English comes from spaCy's word probabilities, and other languages
from its Spanish ones and from the vocabulary of XLM-RoBERTa.
"""

import gzip
import json
from importlib.resources import files
from pathlib import Path

import polars as pl
from huggingface_hub import hf_hub_download

from isogloss.places.gazetteer import all_names
from isogloss.places.lexicon import LEXICON_PATH, STEPS_PER_NAT
from isogloss.places.spelling import plain_name

RAREST = -18.0
# Rarer words are kept only if they are also a place's name.
COMMON = -14.0


def spacy_words(language: str) -> dict[str, float]:
    table = files("spacy_lookups_data") / "data" / f"{language}_lexeme_prob.json.gz"
    return json.loads(gzip.decompress(table.read_bytes()))


def xlmr_words() -> dict[str, float]:
    path = Path(hf_hub_download("FacebookAI/xlm-roberta-base", "tokenizer.json"))
    pieces = dict(json.loads(path.read_bytes())["model"]["vocab"])
    # A piece that starts a word is marked, except in scripts that are written without spaces.
    return {
        piece.lstrip("▁"): score
        for piece, score in sorted(pieces.items(), key=lambda item: item[1])
        if piece.startswith("▁") or piece >= "\u2e80"
    }


def by_case(language: str, *sources: dict[str, float]) -> pl.DataFrame:
    rows = [item for source in sources for item in source.items() if item[1] > RAREST]
    written = pl.col("written")
    table = pl.DataFrame(rows, schema=["written", "score"], orient="row")
    cases = {
        "lower": written == written.str.to_lowercase(),
        "title": written.str.contains(r"^\p{Lu}.*\p{Ll}"),
        "capitals": written.str.contains(r"^\p{Lu}+$"),
    }
    return (
        table.filter(written.str.contains(r"^[\p{L}\p{M}']+$"))
        .group_by(word=plain_name(written).str.replace_all(" ", ""))
        .agg(
            (pl.col("score").filter(case).max() - RAREST).alias(f"{language}_{name}")
            for name, case in cases.items()
        )
    )


def main() -> None:
    english = by_case("english", spacy_words("en"))
    world = by_case("world", spacy_words("es"), xlmr_words()).drop("world_capitals")
    scores = pl.exclude("word")
    lexicon = english.join(world, on="word", how="full", coalesce=True).fill_null(0)
    lexicon.filter(
        (pl.max_horizontal(scores) > COMMON - RAREST)
        | pl.col("word").is_in(all_names()["key"].implode())
    ).with_columns((scores * STEPS_PER_NAT).round().cast(pl.UInt8)).sort("word").write_parquet(
        LEXICON_PATH, compression_level=19
    )


if __name__ == "__main__":
    main()
