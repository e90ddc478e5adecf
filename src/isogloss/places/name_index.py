"""The names that posts are searched for."""

from dataclasses import dataclass
from functools import cache
from threading import Lock
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.places.atlas import load_atlas
from isogloss.places.gazetteer import Source, bundled_gazetteer, wider_names
from isogloss.places.lexicon import lexicon, with_frequencies
from isogloss.places.name_scan import scan_names
from isogloss.places.name_table import hash_table
from isogloss.places.writing import LATIN, script_of
from isogloss.text import characters as chars
from isogloss.text.tokens import CAPITALS, LOWER, TITLE, Tokens

_UNSPACED_SCRIPTS = "\u0e00"  # Thai comes first
_building = Lock()


@dataclass(frozen=True)
class NameIndex:
    names: pl.DataFrame  # key, words, case (the least that the text must show), famous, wider
    table: tuple[NDArray[Any], ...]  # see name_table
    common_words: tuple[NDArray[Any], ...]

    def scan(self, tokens: Tokens) -> pl.DataFrame:
        """Return the longest name at each position, with its tokens and its characters."""
        found = scan_names(
            (tokens.offsets, tokens.hashes, tokens.kinds, tokens.cases, tokens.starts, tokens.ends),
            (tokens.characters, tokens.text_starts, chars.character_table()[1]),
            tuple(
                self.names[column].cast(pl.Int8).to_numpy()
                for column in ("words", "case", "famous")
            ),
            self.table,
            self.common_words,
        )
        spans = pl.DataFrame(
            found, schema=["name", "mention", "length", "start", "end"], orient="row"
        )
        return spans.hstack(self.names.select("key", "famous", "wider")[spans["name"]]).filter(
            ~pl.col("wider")
        )


def name_index() -> NameIndex:
    with _building:
        return _build()


@cache
def _build() -> NameIndex:
    names = _searched_names()
    ordinary = pl.col("english_lower") >= pl.col("english_title").clip(0.6)
    common = lexicon().filter(ordinary, pl.col("word").str.len_chars() >= 3)["word"]
    several_words = (pl.col("words") > 1) | (pl.col("key") >= _UNSPACED_SCRIPTS)
    ease = names.select(several_words * (CAPITALS + 1 - pl.col("case"))).to_series().to_numpy()
    return NameIndex(
        names, hash_table(names["key"], ease), hash_table(common, np.zeros(len(common)))
    )


def _searched_names() -> pl.DataFrame:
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
