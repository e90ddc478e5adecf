"""Made-up messages, and the light engine with a list in place of a topic."""

import json
from datetime import datetime, timedelta
from types import SimpleNamespace

import polars as pl

from isogloss.cluster.stream.journal import Journal
from isogloss.cluster.stream.light import Light
from isogloss.cluster.stream.messages import Messages
from isogloss.cluster.stream.rules import Choices, Rules
from isogloss.cluster.stream.run import Pace, Run
from isogloss.cluster.stream.shelf import LocalShelf

MONDAY = datetime(2020, 3, 2)  # of 2020-W10
PROFILES = {"US-TX": "Austin, TX", "US-OR": "Portland, Oregon", "GB-ENG": "Leeds, England"}


def post(number, author="ann", text="what a lovely day it is", day=0.0, **fields):
    time = (MONDAY + timedelta(day)).isoformat() + "Z"
    row = {"id": str(10**17 + number), "author": author, "text": text, "created_at": time}
    return json.dumps(row | {"lang": "en"} | fields).encode()


def deletion(number):
    return json.dumps({"delete": {"status": {"id_str": str(10**17 + number)}}}).encode()


def week_of_posts(week, authors=60, posts=None, text="what a lovely day it is"):
    """Authors in three regions, who post from Monday to Sunday."""
    posts, profiles = posts or authors, list(PROFILES.values())
    return [
        post(
            week * 10**6 + n,
            f"a{n % authors}",
            text,
            week * 7 + 7 * n / posts,
            profile_location=profiles[n % authors % 3],
        )
        for n in range(posts)
    ]


def rows(folder, name="posts"):
    return pl.read_parquet(folder / name)


def estimates(folder):
    return pl.read_csv(folder / "report/estimates.csv", schema_overrides={"topic": pl.String})


class ListedStream:
    """One partition. `ahead` is how many messages the topic holds beyond those that were fed."""

    def __init__(self, folder, shelf=None, remember=1000, files=(), reading=(), **choices):
        self.folder, self.ahead, self.topic = folder, 0, SimpleNamespace(name="posts")
        rules = Rules(Choices(dict(files), dict(reading), **choices))
        self.journal = Journal(shelf or LocalShelf(folder), rules.identity())
        self.journal.recover()
        self.offset = self.journal.position.offsets.get(0, 0)
        pace = Pace(1, remember, timedelta(hours=6), False, False, False, False)
        self.run = Run(self.journal, self, rules, pace)
        self.engine = Light(self.run, folder)
        self.run.upkeep(self.engine)

    def ends(self):
        return {0: self.offset + self.ahead}

    def feed(self, values):
        """Commit one batch, and return its rows."""
        first, self.offset = self.offset, self.offset + len(values)
        messages = Messages([0] * len(values), range(first, self.offset), values)
        self.engine.take(self.engine.read([messages]), {0: self.offset})
        files = sorted(self.folder.glob("posts/*"))
        return pl.read_parquet(files).filter(pl.col("offset") >= first) if files else None

    def finish(self):
        self.run.finish(self.engine)
