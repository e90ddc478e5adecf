"""Rebuild the lexicon of the `linear` method: python scripts/build_valences.py"""

import arabic_valences
import numpy as np
import polars as pl
from vaderSentiment.vaderSentiment import NEGATE, SentimentIntensityAnalyzer

from isogloss.classify.lexicon import TABLE_PATH
from isogloss.text.arabic import plain_hashes
from isogloss.text.tokens import EMOJI, tokenize

# A lexicon cannot tell a test result from a feeling, so the n-grams decide for these.
LEFT_TO_CONTEXT = ["positive", "negative"]
# VADER reads an emoji by its name, and these names mislead or say nothing. Each counts double,
# because the training tweets have no emoji, so no n-gram weight adds to its valence.
EMOJI_VALENCES = {"😍🥰❤♥💕💖💙💚💜🎉🥳👏🙌👍": 0.7, "😊😁😀😃😄🤗": 0.6, "😂🤣🔥💪🙏": 0.2} | {
    "😡🤬😠🖕🤮🤢💔👎": -0.7,
    "😢😞😔😩😫😒🙄😤😱😰🤒🤕": -0.5,
}


def entries() -> pl.DataFrame:
    vader = SentimentIntensityAnalyzer()
    valences = {word: value / 4 for word, value in vader.lexicon.items()}
    valences |= {e: vader.polarity_scores(name)["compound"] for e, name in vader.emojis.items()}
    valences |= {emoji: 2 * value for group, value in EMOJI_VALENCES.items() for emoji in group}
    valences |= arabic_valences.valences()
    negators = [*NEGATE, "no", *arabic_valences.negators()]
    words = [word for word, value in valences.items() if value and word not in LEFT_TO_CONTEXT]
    tokens = tokenize(pl.Series(negators + words))
    first = tokens.offsets[:-1].clip(max=len(tokens.hashes) - 1)
    table = pl.DataFrame(
        {
            "word": tokens.texts,
            "hash": plain_hashes(tokens)[first],
            "valence": [0.0] * len(negators) + [valences[word] for word in words],
            "negates": np.arange(len(tokens)) < len(negators),
        }
    )
    is_variant = (tokens.kinds[first] == EMOJI) & (table["word"].str.len_chars() > 1).to_numpy()
    table = table.filter((np.diff(tokens.offsets) == 1) & ~is_variant)
    table = table.unique("hash", keep="first", maintain_order=True)
    return table.select("hash", pl.col("valence").cast(pl.Float32), "negates")


if __name__ == "__main__":
    entries().write_parquet(TABLE_PATH, compression_level=19)
