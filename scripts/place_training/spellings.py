"""The spellings of each place that people use, by style."""

import polars as pl

from isogloss.places.atlas import load_atlas
from isogloss.places.gazetteer import Source, all_names
from isogloss.places.lexicon import with_frequencies
from place_training.junk import USUAL_SHORT_FORM


def spellings_in_use() -> dict[tuple[int, str], list[str]]:
    key, source = pl.col("key"), pl.col("source")
    asian = key.str.contains(r"^[\p{Han}\p{Katakana}\p{Hangul}]")
    in_use = pl.max_horizontal("world_title", "english_title") >= 0.3
    mostly_name = pl.col("english_title") > pl.col("english_lower")
    style = (
        pl.when(source == Source.FLAG).then(pl.lit("flag"))
        .when(source == Source.CODE).then(pl.lit("code"))
        .when(USUAL_SHORT_FORM).then(pl.lit("short"))
        .when(source > Source.CODE).then(None)
        .when(asian).then(pl.lit("asian"))
        .when(pl.col("words") > 1).then(None)
        .when(key.str.contains(r"^\p{Arabic}")).then(pl.lit("arabic"))
        .when(key.str.contains(r"^\p{Cyrillic}")).then(pl.lit("cyrillic"))
        .when(~key.str.contains(r"^\p{Latin}")).then(pl.lit("other"))
        .when(source == Source.SHORTENED, mostly_name).then(pl.lit("short"))
        .when(in_use, pl.col("world_title") >= pl.col("world_lower")).then(pl.lit("latin"))
    )  # fmt: skip
    written = (
        pl.when(source >= Source.CODE)
        .then(key.str.to_uppercase())
        .otherwise(key.str.to_titlecase())
    )
    names = with_frequencies(all_names(), "key")
    size = load_atlas().places["population"].gather(names["place"]).log10()
    names = names.with_columns(size=size).with_columns(style=style).drop_nulls("style")
    # Of a place's spellings in one script, people use those that the lexicon has met.
    seen = pl.max_horizontal("world_title", "world_lower") > 0
    names = names.filter(seen | ~seen.any().over("place", "style") | (source >= Source.SHORTENED))
    grouped = names.group_by("place", "style", maintain_order=True).agg(written)
    return {(place, style): keys for place, style, keys in grouped.rows()}
