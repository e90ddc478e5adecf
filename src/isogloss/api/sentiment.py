"""`isogloss.sentiment`: how each post feels."""

from typing import Unpack

import polars as pl

from isogloss.classify import METHODS
from isogloss.errors import check_choice
from isogloss.output import StrPath, table_output
from isogloss.read import ReadOptions, Source, check_outputs, read_posts
from isogloss.tasks.sentiment import SentimentScorer
from isogloss.text.batches import map_tokens
from isogloss.text.tokens import Tokens


def sentiment(
    input: Source,
    *,
    output: StrPath | None = None,
    method: str = "linear",
    model: StrPath | None = None,
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> pl.DataFrame:
    """Return `id`, `sentiment`, `p_negative`, `p_neutral` and `p_positive` for each post.

    All four values are null for a language that the model does not know. Nothing here is random.
    """
    check_choice("--method", method, METHODS)
    check_outputs(input, output)
    scorer = SentimentScorer(model)

    def score(batch: pl.DataFrame, tokens: Tokens, _: int) -> pl.DataFrame:
        return batch.select("id").hstack(scorer.score(tokens, batch["lang"]))

    with table_output(output) as write, read_posts(input, dates=False, **options) as collection:
        table = pl.concat(map_tokens(score, collection.posts, ["id", "lang"], "Scoring"))
        write(table)
    return table
