"""Retrain the bundled place readers: python scripts/train_places.py DATA [profiles|names|mentions]

They learn from the train authors of geocov19 and stream2017, and from made-up profiles.
"""

import argparse
import json
import sys
from pathlib import Path

import polars as pl

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))

from place_training import mentions, profiles
from place_training.fit import Examples, fit
from place_training.geotags import log_usage_rates, with_homes
from place_training.nicknames import learn_names
from place_training.short_forms import short_forms
from place_training.synthetic import ProfileMaker
from places_data import covid_authors, covid_posts, stream_authors, stream_posts

from isogloss.places.gazetteer import LEARNED_NAMES
from isogloss.places.mentions import MENTION_NETWORK
from isogloss.places.ranker import PROFILE_NETWORK
from isogloss.places.searched_names import SEARCHED_NAMES, choose_names
from isogloss.places.usage import USAGE_PATH


def train_profiles(data: Path) -> None:
    covid = with_homes(covid_authors(data).filter(split="train"))
    USAGE_PATH.write_text(json.dumps(log_usage_rates(covid), indent=0) + "\n")
    stream = with_homes(stream_authors(data).filter(split="train"))
    columns = pl.col("author", "profile_location", "^home_.*$")
    everyone = [covid.select(columns, collection=0), stream.select(columns, collection=1)]
    posts = pl.concat(each(data).select("author", "text") for each in (covid_posts, stream_posts))
    pl.concat([learn_names(pl.concat(everyone), posts), short_forms()]).write_parquet(LEARNED_NAMES)
    made_up = ProfileMaker(data).profiles(places=130_000, junk=80_000)
    parts = [
        profiles.from_authors(covid, worldwide=True),
        profiles.from_authors(stream, worldwide=False),
        *map(profiles.from_labelled, (profiles.bare_names(covid), made_up)),
    ]
    fit(Examples.join(parts), hidden=48, epochs=14, cue_penalty=0.6).write(PROFILE_NETWORK)


def store_names(_: Path) -> None:
    choose_names().write_parquet(SEARCHED_NAMES, compression_level=19, row_group_size=1 << 20)


def train_mentions(data: Path) -> None:
    held_out = stream_authors(data).filter(pl.col("split") != "train")
    collections = [
        covid_posts(data).filter(split="train"),
        stream_posts(data).join(held_out, on="author", how="anti", maintain_order="left"),
    ]
    parts = [mentions.from_posts(with_homes(posts)) for posts in collections]
    parts.append(mentions.from_synthetic(ProfileMaker(data), 90_000))
    fit(Examples.join(parts), hidden=24, epochs=12, cue_penalty=0.6).write(MENTION_NETWORK)


def main() -> None:
    steps = {"profiles": train_profiles, "names": store_names, "mentions": train_mentions}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("only", nargs="?", choices=steps)
    arguments = parser.parse_args()
    for name in [arguments.only] if arguments.only else steps:
        steps[name](arguments.data)


if __name__ == "__main__":
    main()
