"""The words that set each region apart from the others."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from isogloss.estimate.withholding import too_few
from isogloss.places.atlas import Atlas
from isogloss.privacy import MIN_AUTHORS
from isogloss.stats.sparse import from_entries
from isogloss.tasks.topics.lettering import plain_words
from isogloss.tasks.topics.sample import Sample
from isogloss.tasks.topics.templates import post_weights
from isogloss.tasks.topics.word_choice import WordChoice
from isogloss.text.tokens import tokenize

SCHEMA = pl.Schema({"region": pl.String(), "word": pl.String(), "weight": pl.Float64()})
WORDS_KEPT = 20

_PRIOR_USES = 1000
_LEAST_Z = 3.5  # thousands of words are tried in each region
_LEAST_RATIO = 1.5


def region_words(
    sample: pl.DataFrame, regions: pl.Series, atlas: Atlas, choice: WordChoice | None = None
) -> pl.DataFrame:
    """Return `region`, `word` and `weight`, with each region's most telling word first.

    An author counts once for a word, by their chance of being in their likeliest region.
    `sample` is as `sample_by_region` draws it, and `choice` says which words may be shown.
    """
    if sample["region"].n_unique() < 2:
        return SCHEMA.to_frame()
    tokens = tokenize(plain_words(sample["text"]))
    # Squared, all the copies of one template add up to fewer than three authors.
    own_wording = post_weights(tokens, pl.int_range(sample.height, eager=True)) ** 2
    texts = Sample(sample, tokens, own_wording)
    vocabulary = (choice or WordChoice()).vocabulary(texts, atlas, MIN_AUTHORS)
    vocabulary = vocabulary.keeping(~vocabulary.is_place)
    rows, words = vocabulary.presence(tokens).nonzero()
    uses = (
        sample.select("author", "region", use=pl.col("chance") * own_wording)[rows]
        .with_columns(word=words)
        .group_by("author", "region", "word")
        .agg(pl.max("use"))
        .sort("author", "word")
    )
    shown, region = np.unique(uses["region"].to_numpy(), return_inverse=True)
    shape = (len(shown), len(vocabulary))
    users = from_entries(region, uses["word"].to_numpy(), uses["use"].to_numpy(), shape)
    return (
        telling_words(users)
        .sort("row", "weight", "column", descending=[False, True, False])
        .group_by("row", maintain_order=True)
        .head(WORDS_KEPT)
        .select(
            region=pl.lit(regions.gather(shown)).gather("row"),
            word=pl.lit(pl.Series(vocabulary.words, dtype=pl.String)).gather("column"),
            weight=pl.col("weight").round(1),
        )
    )


def telling_words(users: csr_array) -> pl.DataFrame:
    """Return `row`, `column` and `weight` where a region clearly favours a word.

    `users` counts authors, shape (regions, words). The weight is the z-score of the log odds ratio
    against all other regions, under a Dirichlet prior in proportion to the word's overall use
    (Monroe, Colaresi and Quinn 2008).
    """
    counts = users.astype(np.float64).tocoo()
    enough = ~too_few(counts.data)
    row, column, here = counts.row[enough], counts.col[enough], counts.data[enough]
    overall, size, total = counts.sum(axis=0)[column], counts.sum(axis=1)[row], counts.sum()
    prior = _PRIOR_USES * overall / total
    inside, outside = here + prior, overall - here + prior
    odds = inside / (size + _PRIOR_USES - inside)
    ratio = odds * (total - size + _PRIOR_USES - outside) / outside
    z = np.log(ratio) / np.sqrt(1 / inside + 1 / outside)
    found = pl.DataFrame({"row": row, "column": column, "weight": z})
    return found.filter((z >= _LEAST_Z) & (ratio >= _LEAST_RATIO))
