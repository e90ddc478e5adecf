"""Words that say nothing of a post's subject: stop words, swearing, and those the user names."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.tasks.topics.phrases import Phrases
from isogloss.text.stop_words import stop_words
from isogloss.text.tokens import hash_words, tokenize

_LISTS = Path(__file__).parent / "data"


def stop_words_among(forms: pl.DataFrame, uses: pl.DataFrame) -> NDArray[np.bool_]:
    """Judge a word by the languages it is used in, so that German "die" spares the English word.

    `forms` has `hash` and `word`, and `uses` has `hash` and `lang`.
    """
    bare = forms["word"].str.replace("^[وف](..)", "$1")  # Arabic joins "and" to the next word
    spellings = pl.concat(
        forms.select("hash", listed=hashes)
        for hashes in (forms["hash"], pl.Series(hash_words(("#" + bare).to_list())))
    )
    listed = spellings.join(stop_words().rename({"hash": "listed"}), on="listed")
    by_language = (
        uses.group_by("hash", "lang")
        .len()
        .with_columns(
            pl.col("lang").cast(pl.String), share=pl.col("len") / pl.sum("len").over("hash")
        )
    )
    in_own = by_language.join(listed, on=["hash", "lang"], how="semi")
    # A word met mostly in posts too short to tell their language is judged by every list.
    in_unknown = by_language.filter(pl.col("lang").is_null(), pl.col("share") > 0.7)
    counted = pl.concat([in_own, in_unknown.join(listed, on="hash", how="semi")])
    mostly = counted.group_by("hash").agg(pl.sum("share")).filter(pl.col("share") > 0.3)
    # English turns up inside posts of every language, and Arabic has its script nearly to itself.
    anywhere = listed.filter(pl.col("lang").is_in(["en", "ar"]))
    return forms["hash"].is_in(pl.concat([mostly["hash"], anywhere["hash"]]).implode()).to_numpy()


def listed_words(
    words: pl.Series, ignore: Sequence[str], *, profanity: bool, stemmed: bool
) -> NDArray[np.bool_]:
    """Whether each word is a filler, one of `ignore`, or, if asked, a swear word or a slur."""
    unwanted = [*_listed("fillers"), *(_listed("profanity") if profanity else ())]
    unwanted += [*ignore, *(part for phrase in ignore for part in phrase.replace("-", " ").split())]
    if stemmed:
        from Stemmer import Stemmer

        unwanted += Stemmer("porter").stemWords([word.lower() for word in ignore])
    # A stretched word ("daaamn") is judged as it stands, and with each run cut to one letter.
    both = [word + " " + re.sub(r"(.)\1\1+", r"\1", word) for word in words]
    return np.asarray(
        Phrases(unwanted).presence(tokenize(pl.Series(both, dtype=pl.String))).sum(axis=1) > 0
    )


@cache
def _listed(name: str) -> tuple[str, ...]:
    lines = (_LISTS / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return tuple(word for line in lines if not line.startswith("#") for word in line.split())
