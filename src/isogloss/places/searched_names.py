"""Which of the gazetteer's names are worth searching posts for, and in what case.

Choosing takes longer than a small run, so scripts/train_places.py stores the result.
"""

import polars as pl

from isogloss.places.atlas import DATA, load_atlas
from isogloss.places.gazetteer import Source, bundled_gazetteer, wider_names
from isogloss.places.lexicon import with_frequencies
from isogloss.places.writing import LATIN, script_of
from isogloss.text.tokens import CAPITALS, LOWER, TITLE

SEARCHED_NAMES = DATA / "searched_names.parquet"


def choose_names() -> pl.DataFrame:
    names = bundled_gazetteer().names
    source, size, key = pl.col("source"), pl.col("population"), pl.col("key")
    names = names.hstack(load_atlas().places.select("population", "kind")[names["place"]]).filter(
        (source == Source.MAIN) | (size >= 50_000), source != Source.FLAG
    )
    # Place lists spell many towns in every script, where the spelling is more often an ordinary
    # word: in Arabic, Corona is not the town in California.
    script, local = pl.lit(script_of(names["key"])), bundled_gazetteer().facts["script"]
    is_foreign = (script != LATIN) & (script != pl.lit(local[names["place"]]))
    names = names.remove(is_foreign, pl.col("kind") == "town", size < 300_000)
    english, world = (
        pl.col(f"{each}_lower") - pl.col(f"{each}_title") for each in ("english", "world")
    )
    ordinary = (english > 0) | ((world > 0.15) & (english > -0.15))
    short = source.is_in([Source.CODE, Source.CAPITALS, Source.INITIALS])
    in_use = (pl.col("english_capitals") >= 0.4) & (key.str.len_chars() > 2)
    case = (
        pl.when(~key.str.contains(r"\p{Ll}")).then(pl.when(size >= 50_000).then(LOWER))
        .when(short, in_use, pl.col("english_capitals") > pl.col("english_lower")).then(LOWER)
        .when(short).then(pl.when((size >= 500_000) | (pl.col("kind") == "region")).then(CAPITALS))
        .when(ordinary, pl.col("english_lower") >= 0.8, size < 50_000).then(None)
        .when(ordinary | (size < 50_000) | (key.str.len_chars() <= 3)).then(TITLE)
        .otherwise(LOWER)
    )  # fmt: skip
    names = with_frequencies(names, "key").with_columns(case=case).drop_nulls("case")
    # The gazetteer files "Saint" under "St".
    saints = names.filter(key.str.starts_with("st"), pl.col("words") > 1)
    names = pl.concat([names, saints.with_columns(key.str.replace("^st", "saint"))])
    searched = names.group_by("key", maintain_order=True).agg(
        pl.col("words").max(),
        pl.col("case").min(),
        famous=((size >= 100_000) & (pl.col("case") == LOWER) & (source != Source.OTHER)).any(),
        wider=False,
    )
    wider = wider_names().to_frame().with_columns(words=4, case=LOWER, famous=False, wider=True)
    return pl.concat(
        [wider, searched.join(wider, on="key", how="anti", maintain_order="left")],
        how="vertical_relaxed",
    )
