"""What a stream remembers: recent posts, a row each, in the order of their arrival.

The row at which an author was last located holds the answer. A deletion notice is a row with an
`id` and no `who`, until the memory is next tidied.
"""

import polars as pl

from isogloss.cluster.stream.messages import ARRIVED

AUTHOR_POSTS = 100
CONTEXT_POSTS = 2000
SERIALS = 1 << 24  # for the posts of one batch

_GROWTH = 2
_LONGEST_WAIT = 80  # posts
_CHARACTERS, _MENTIONS = 1000, 30
_NEWEST_SHARE = 0.2

PLACE = pl.Schema(
    dict.fromkeys(("country", "region", "city"), pl.String())
    | dict.fromkeys(("home_lat", "home_lon", "confidence"), pl.Float64())
)
WHEREABOUTS = pl.Schema(
    {
        "regions": pl.List(pl.Int32()),
        "chances": pl.List(pl.Float32()),
        "label": pl.String(),  # the source of the author's label
        "covered": pl.Int8(),  # a bit for each kind of evidence that the author has
    }
)
SCORES = pl.Schema(
    {
        "p_negative": pl.Float64(),
        "p_positive": pl.Float64(),
        "topic": pl.Int32(),
        "dialects": pl.List(pl.Float32()),
        "period": pl.String(),  # its first day; null for a post that counts in none
    }
)
ANSWER = pl.Schema({**PLACE, **WHEREABOUTS})
MEMORY = pl.Schema({**ARRIVED, **SCORES, **ANSWER, "serial": pl.Int64()})
_TALLIED = ("id", "who", "serial", "created_at", "p_negative", "p_positive", "topic", "dialects")
TALLIED = pl.Schema({name: MEMORY[name] for name in (*_TALLIED, *WHEREABOUTS)})

GROWTH_SIGNS = ("who", "serial", "lat", "place", "place_lat", "profile_location", "regions")
HAS_ANSWER = pl.col("regions").is_not_null()
_SERIAL = pl.col("serial")
_NEWER = pl.int_range(pl.len()).reverse().over("who")  # how many of the author's posts follow


def as_memory(rows: pl.DataFrame) -> pl.DataFrame:
    """Fill in the columns that the rows lack."""
    return pl.concat([MEMORY.to_frame(), rows], how="diagonal").select(*MEMORY)


def shortened(posts: pl.DataFrame) -> pl.DataFrame:
    written = pl.col("text", "place", "profile_location", "time_zone", "reply_to")
    return posts.with_columns(
        written.str.head(_CHARACTERS), pl.col("mentions").list.head(_MENTIONS)
    )


def newest(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.filter(_NEWER < AUTHOR_POSTS)


def outgrown(rows: pl.DataFrame) -> pl.Series:
    """Return the authors who have no answer, or much more evidence than their answer had."""
    located_at = pl.when(HAS_ANSWER).then(_SERIAL).max().over("who").fill_null(-1)
    is_tagged = pl.any_horizontal(pl.col("lat", "place", "place_lat").is_not_null())
    profile, old = pl.col("profile_location"), pl.col("old")
    marked = rows.select("who", profile, old=located_at >= _SERIAL, tagged=is_tagged)
    authors = marked.group_by("who").agg(
        old.sum(),
        pl.len(),
        pl.sum("tagged"),
        old_tagged=(old & pl.col("tagged")).sum(),
        profile=profile.last(ignore_nulls=True),
        old_profile=pl.when(old).then(profile).last(ignore_nulls=True),
    )
    return authors.filter(
        (pl.col("len") >= pl.min_horizontal(old * _GROWTH, old + _LONGEST_WAIT))
        | (pl.col("tagged") >= (pl.col("old_tagged") * _GROWTH).clip(1))
        | pl.col("profile").ne_missing(pl.col("old_profile"))
    )["who"]


def forget(rows: pl.DataFrame, most: int) -> pl.DataFrame:
    """Keep the very newest posts, so that their copies are known, and then the newest posts of
    the authors who were heard from last."""
    is_recent = pl.int_range(pl.len()).reverse() < most * _NEWEST_SHARE
    heard = pl.when(_NEWER < AUTHOR_POSTS).then(_SERIAL.max().over("who"))
    ranked = rows.select(recent=is_recent, heard=heard, serial=_SERIAL).with_row_index()
    kept = ranked.filter(pl.col("recent") | pl.col("heard").is_not_null())
    rows = rows[kept.top_k(most, by=["recent", "heard", "serial"])["index"].sort()]
    is_latest = pl.when(HAS_ANSWER).then(_SERIAL).max().over("who") == _SERIAL
    return rows.with_columns(pl.when(is_latest).then(pl.col(*ANSWER)))


def tidied(rows: pl.DataFrame, since: int, most: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the memory to keep, and TALLIED and `period` for the posts from batch `since` on.

    `rows` holds whole authors in any order, and says which posts are `gone`.
    """
    rows = rows if rows["serial"].is_sorted() else rows.sort("serial")
    return forget(_erased(rows), most), _tallied(rows, since)


def _erased(rows: pl.DataFrame) -> pl.DataFrame:
    """Of a deleted post, keep only enough to know its copies."""
    is_kept = ~pl.col("gone")
    told = pl.col("lat", "lon", "^place.*$", "profile_location", "time_zone", "reply_to")
    return rows.with_columns(
        pl.when(is_kept).then(told),
        pl.when(is_kept).then("text").otherwise(pl.lit("")),
        pl.col("mentions").list.head(is_kept * _MENTIONS),
    ).drop("gone")


def _tallied(rows: pl.DataFrame, since: int) -> pl.DataFrame:
    """Each post gets the whereabouts that its author had when it was scored."""
    batch = _SERIAL // SERIALS
    posts = rows.select(*_TALLIED, "period", batch=batch).filter(pl.col("batch") >= since)
    answers = rows.filter(HAS_ANSWER).select("who", *WHEREABOUTS, batch=batch)
    joined = posts.drop_nulls("period").join_asof(
        answers, on="batch", by="who", check_sortedness=False
    )
    return joined.select(*TALLIED, "period")
