"""Made-up, model-labelled training sentences in which "positive" and "negative" are test results.

TweetEval predates the pandemic, so a model that knows only it reads "tested positive" as joy.
benchmarks/crisis_check.csv holds other sentences, which nothing is trained on.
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
    "today",
]
PEOPLE = ["I", "my sister", "a staff member", "the minister", "one player", "our neighbour"]
RESULTS = [
    "{who} tested {result} {illness}",
    "{who} tests {result} {illness}",
    "{who} came back {result} {illness}",
    "{who} was confirmed {result} {illness}",
    "{who} might be {result} {illness}",
    "{who} stayed in after testing {result} {illness}",
    "{who} had a {result} test {illness}",
    "{who} got a {result} result {illness}",
    "the test was {result} {illness}, says {who}",
]
COUNTS = [
    "{count} new positive cases reported today",
    "{count} people test positive in the county",
    "{count} covid positive patients, officials say",
    "{count} more positive tests this week",
    "{count} of those tested are positive",
]
# The chances of negative, neutral and positive: a plain report, of bad news or of good.
CHANCES = {"positive": (0.3, 0.68, 0.02), "negative": (0.05, 0.8, 0.15)}


def sentences() -> pl.DataFrame:
    rows = [
        (frame.format(who=who, result=result, illness=illness).strip(), *CHANCES[result])
        for frame, who, result, illness in product(RESULTS, PEOPLE, CHANCES, ILLNESSES)
    ]
    rows += [
        (frame.format(count=count), *CHANCES["positive"])
        for frame, count in product(COUNTS, range(3, 360, 30))
    ]
    return pl.DataFrame(rows, ["text", "p_negative", "p_neutral", "p_positive"], orient="row")
