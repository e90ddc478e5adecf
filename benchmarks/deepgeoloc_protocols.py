"""The protocols of the DeepGeoloc tables, beyond those of `locate_protocols`."""

import re
from dataclasses import replace
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import polars as pl
from locate_protocols import Protocol, cikm_authors, covid_posts, with_areas

MISSPELLED_SHARE = 0.2
EARLY_SHARE = 0.7


def _geocov(data: Path) -> pl.DataFrame:
    posts = pl.read_parquet(data / "geocov19" / "posts.parquet")
    return posts.with_columns(id=pl.int_range(pl.len()).cast(pl.String))


def covid(data: Path, split: str) -> Protocol:
    """The COVID US+UK posts, with their points, for Acc@161."""
    protocol = covid_posts(data, split)
    points = _geocov(data).select("id", "lat", "lon")
    return replace(protocol, truth=protocol.truth.join(points, on="id"))


def cikm_posts(data: Path, split: str) -> Protocol:
    authors = cikm_authors(data, split)
    truth = authors.posts.join(authors.truth, on="author").select("id", "region")
    return replace(authors, unit="post", truth=truth)


def smaller(protocol: Protocol, share: float) -> Protocol:
    """Keep a share of the training authors' posts. The others' text goes too, as in the paper."""
    key = protocol.key
    tested = protocol.posts.join(protocol.truth, on=key, how="semi")["author"].implode()
    others = protocol.posts.remove(pl.col("author").is_in(tested))["author"].unique().sort()
    gone = pl.col("author").is_in(others.sample(fraction=1 - share, seed=0).implode())
    labels = None if protocol.labels is None else protocol.labels.remove(gone)
    return replace(protocol, posts=protocol.posts.remove(gone), labels=labels)


def without_tested(protocol: Protocol) -> Protocol:
    """What may be learned from before the scored posts exist."""
    return replace(protocol, posts=protocol.posts.join(protocol.truth, on=protocol.key, how="anti"))


def later(data: Path, split: str) -> Protocol:
    """The COVID posts: training authors' early posts, and the scored authors' later ones."""
    protocol, times = covid(data, split), _geocov(data).select("id", "created_at")
    posts = protocol.posts.join(times, on="id", maintain_order="left")
    is_early = pl.col("created_at").rank("min") <= EARLY_SHARE * pl.len()
    posts = posts.filter(is_early == pl.col("lat").is_not_null()).drop("created_at")
    return replace(protocol, posts=posts, truth=protocol.truth.join(posts, on="id", how="semi"))


def other_subject(data: Path, split: str) -> Protocol:
    """Learn from cikm2010, and score the COVID posts from the states that it has."""
    taught, scored = without_tested(cikm_posts(data, split)), covid(data, split)
    truth = scored.truth.filter(pl.col("region").is_in(taught.labels["region"].implode()))
    mark = "covid" + pl.col("id")
    posts = scored.posts.join(truth, on="id", how="semi").select(id=mark, author=mark, text="text")
    posts = pl.concat([taught.posts, posts])
    return Protocol("post", posts, taught.labels, truth.with_columns(id=mark))


def misspelled(protocol: Protocol) -> Protocol:
    """In one word in five of the scored posts, drop, add, change or swap a letter."""
    random = np.random.default_rng(0)

    def slip(found: re.Match[str]) -> str:
        word = found[0]
        if random.random() >= MISSPELLED_SHARE:
            return word
        at, letter = random.integers(len(word) - 1), ascii_lowercase[random.integers(26)]
        pair = word[at : at + 2]
        options = [pair[0], pair[0] + letter + pair[1], pair[0] + letter, pair[::-1]]
        options = [option for option in options if option.lower() != pair.lower()]
        return word[:at] + options[random.integers(len(options))] + word[at + 2 :]

    posts = protocol.posts
    scored = posts[protocol.key].is_in(protocol.truth[protocol.key].implode())
    texts = [
        re.sub(r"(?<![@/:.\w])(?!https?:)[A-Za-z]{2,}", slip, text) if is_scored else text
        for text, is_scored in zip(posts["text"], scored, strict=True)
    ]
    return replace(protocol, posts=posts.with_columns(text=pl.Series(texts)))


def labelled_texts(protocol: Protocol) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the `text` and `region` to learn from, and the key and `text` to score."""
    texts = protocol.posts
    if protocol.unit == "author":
        texts = texts.group_by("author", maintain_order=True).agg(pl.col("text").str.join(" "))
    scored = texts.join(protocol.truth, on=protocol.key, how="semi")
    if protocol.labels is None:
        return with_areas(texts.drop_nulls("lat")).drop_nulls("region"), scored
    return texts.join(protocol.labels, on="author", maintain_order="left"), scored
