"""Made-up, model-labelled training sentences in which "positive" and "negative" are test results.

TweetEval predates the pandemic, so a model that knows only it reads "tested positive" as joy.
"""

from itertools import product

import polars as pl

ILLNESSES = [
    "",
    "for covid",
    "for coronavirus",
    "for COVID-19",
    "for flu",
    "for the virus",
    "for HIV",
]
NEUTRAL = [
    "{who} tested positive {illness}",
    "{who} tested negative {illness}",
    "{who} tests positive {illness}",
    "{who} came back positive {illness}",
    "{who} was confirmed positive {illness}",
    "{who} is isolating after testing positive {illness}",
    "{who} had a positive test {illness}",
    "{who} got a negative result {illness}",
    "{who} got a positive result {illness}",
]
PEOPLE = ["I", "my sister", "a staff member", "the minister", "one player", "our neighbour"]
COUNTS = [
    "{count} new positive cases reported today",
    "{count} people test positive in the county",
    "{count} covid positive patients, officials say",
    "{count} more positive tests this week",
]


def sentences() -> pl.DataFrame:
    texts = [
        frame.format(who=who, illness=illness).strip()
        for frame, who, illness in product(NEUTRAL, PEOPLE, ILLNESSES)
    ]
    texts += [frame.format(count=count) for frame, count in product(COUNTS, range(3, 300, 30))]
    return pl.DataFrame({"text": texts, "label": "neutral"})
