"""The examples that the mention finder learns from."""

import polars as pl

from isogloss.places.atlas import load_atlas
from isogloss.places.lexicon import lexicon
from isogloss.places.mention_features import describe_mentions
from isogloss.places.mentions import possible_mentions
from isogloss.text.tokens import tokenize
from place_training.fit import Examples
from place_training.forms import KIND_SHARES
from place_training.geotags import Habits, judge
from place_training.junk import pick
from place_training.synthetic import ProfileMaker

# People talk about distant places far more often than they claim to live in them.
HABITS = Habits(near=0.4, region=0.12, country=0.25)
POSTS_PER_AUTHOR = 10
SYNTHETIC_WEIGHT = 0.5


def from_posts(posts: pl.DataFrame) -> Examples:
    posts = posts.group_by("author", maintain_order=True).head(POSTS_PER_AUTHOR)
    tokens = tokenize(posts["text"])
    spans, places = possible_mentions(tokens)
    spans = spans.with_columns(author=posts["author"].gather(spans["row"]))
    spans = spans.unique(["author", "key"], keep="first", maintain_order=True)
    readings = spans.select("row", "spelling").with_row_index("group").join(places, on="spelling")
    ratio, lift = judge(posts, readings["row"].to_numpy(), readings["place"].to_numpy(), HABITS)
    share = pl.col("share") * pl.col("lift").exp()
    items = (
        readings.with_columns(ratio=ratio, lift=lift)
        .sort("group", "place")
        .group_by("group", maintain_order=True)
        .agg(likelihood=(share * pl.col("ratio")).sum() / share.sum())
        .with_columns(spans["author"], lift=0.0, likelihood_of_none=1.0, weight=1.0)
    )
    return Examples(*describe_mentions(tokens, spans), items)


def from_synthetic(maker: ProfileMaker, count: int) -> Examples:
    """Places, people and nothing at all, each set among ordinary words."""
    random, junk = maker.random, maker.junk
    name_like = pl.col("english_title") >= (pl.col("english_lower") + 0.1).clip(0.3)
    people = (
        lexicon()
        .filter(name_like)
        .join(
            load_atlas()
            .places.filter(pl.col("population") >= 300_000)
            .select(word=pl.col("name").str.to_lowercase()),
            on="word",
            how="anti",
            maintain_order="left",
        )["word"]
        .str.to_titlecase()
        .to_list()
    )
    nothing = junk.profiles(count).shuffle(0)
    rows = []
    for scrap in nothing:
        drawn = maker.draw(pick(random, KIND_SHARES))
        place = maker.spelled(drawn, maker.style(drawn))
        person = random.choice(people)
        famous = random.choice(maker.famous)
        forms = {
            (place, True): 4,
            (scrap, False): 10,
            (f"{famous} {person}", False): 0.5,
            (f"{person} {famous}", False): 0.5,
        }
        middle, is_place = pick(random, forms)
        if middle:
            before = f"{junk.words()} " * (random.random() < 0.8)
            after = random.choice([f" {junk.words()}", f" {junk.words()}", ".", ""])
            rows.append((before + middle + after, len(before), len(before + middle), is_place))
    posts = pl.DataFrame(rows, schema=["text", "opens", "closes", "is_place"], orient="row")
    tokens = tokenize(posts["text"])
    spans, _ = possible_mentions(tokens)
    spans = spans.hstack(posts[spans["row"]]).filter(
        pl.col("start") >= pl.col("opens"), pl.col("end") <= pl.col("closes")
    )
    is_place = pl.col("is_place").cast(pl.Float64)
    items = spans.select(
        group=pl.int_range(pl.len()),
        likelihood=is_place + 0.01,
        lift=0.0,
        likelihood_of_none=1.01 - is_place,
        weight=SYNTHETIC_WEIGHT,
    )
    return Examples(*describe_mentions(tokens, spans), items)
