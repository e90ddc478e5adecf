"""Made-up labelled posts, whose class shows in one word."""

import numpy as np
import polars as pl

SENTIMENTS = {
    "negative": "awful terrible miserable",
    "neutral": "scheduled listed ordinary",
    "positive": "wonderful lovely delightful",
}
COUNTRIES = {"JO": "هسع زلمة", "LB": "هلق كتير", "PS": "هسا إشي"}
_ENGLISH = "the meeting on the second floor of our building was {} today, says report number {}"
_ARABIC = "في الطريق إلى المدينة هذا الصباح قال الرجل {} وكان رقم الحافلة {}"


def labelled(words=SENTIMENTS, size=240):
    """Return `author`, `text` and `label`. Each author has two posts."""
    random, wording = np.random.default_rng(0), _ARABIC if words is COUNTRIES else _ENGLISH
    labels = [list(words)[row % len(words)] for row in range(size)]
    texts = [wording.format(random.choice(words[x].split()), row) for row, x in enumerate(labels)]
    authors = [f"person{row // 2}" for row in range(size)]
    return pl.DataFrame({"author": authors, "text": texts, "label": labels})
