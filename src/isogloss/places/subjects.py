"""The places that posts talk about, a row per mention."""

import polars as pl

from isogloss.places.answers import choose_answers
from isogloss.places.atlas import Atlas
from isogloss.places.mentions import find_mentions
from isogloss.places.settle import settle
from isogloss.posts import Posts
from isogloss.text.batches import map_tokens
from isogloss.text.tokens import Tokens


def mentioned_places(posts: Posts, level: str, atlas: Atlas) -> pl.DataFrame:
    """Return the post's `id`, the `mention` as written, the place columns and `candidates`."""

    def read(batch: pl.DataFrame, tokens: Tokens, first: int) -> pl.DataFrame:
        found = find_mentions(tokens, atlas)
        written = tokens.spellings(found["mention"].to_numpy(), found["length"].to_numpy())
        return found.with_columns(batch["id"].gather(found["row"]), written=written, batch=first)

    readings = pl.concat(map_tokens(read, posts, ["id"], "Reading text"))
    readings = readings.with_columns(row=pl.struct("batch", "mention").rle_id())
    mentions = readings.unique("row", maintain_order=True).select("id", mention="written")
    places = choose_answers(settle(readings, atlas), mentions.height, level, atlas)
    return mentions.hstack(places).drop_nulls("country")
