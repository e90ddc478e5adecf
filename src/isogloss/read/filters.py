"""The filters that narrow a collection."""

import re
import unicodedata

import polars as pl

from isogloss.read.options import Settings

# Scripts written without spaces have no word edges, and Arabic joins its particles to the word.
_SPACED_WORD = re.compile(r"[0-9A-Za-z\u00c0-\u052f]")


def post_filters(settings: Settings) -> dict[str, pl.Expr]:
    """Each reason to leave a post out, with the posts that it holds for."""
    time, followers = pl.col("created_at"), pl.col("followers")
    filters = {}
    if not settings.reposts:
        filters["a repost"] = pl.col("is_repost")
    if settings.since or settings.until:
        filters["no date to compare with --since or --until"] = time.is_null()
    if settings.since:
        filters["before --since"] = time < pl.lit(settings.since)
    if settings.until:
        filters["after --until"] = time >= pl.lit(settings.until)
    if settings.lang:
        filters["in another language"] = ~pl.col("lang").fill_null("und").is_in(settings.lang)
    if settings.keyword:
        pattern = "(?i)" + "|".join(map(_keyword_pattern, settings.keyword))
        filters["has none of the keywords"] = ~pl.col("text").str.normalize().str.contains(pattern)
    if settings.min_followers is not None:
        filters["fewer followers than --min-followers"] = followers < settings.min_followers
    if settings.max_followers is not None:
        filters["more followers than --max-followers"] = followers > settings.max_followers
    return filters


def _keyword_pattern(keyword: str) -> str:
    """Match whole words, or with a closing * the start of one."""
    keyword = unicodedata.normalize("NFC", keyword)
    start, end = (r"\b" if _SPACED_WORD.match(edge) else "" for edge in (keyword[0], keyword[-1]))
    return start + r"\s+".join(map(pl.escape_regex, keyword.removesuffix("*").split())) + end


def too_few_posts(posts: pl.LazyFrame, min_posts: int) -> pl.Expr:
    author = pl.col("author").hash()
    counts = posts.select(author).group_by("author").len()
    frequent = counts.filter(pl.col("len") >= min_posts).collect()["author"]
    return ~author.is_in(frequent.implode())
