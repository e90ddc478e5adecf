"""Rebuild the bundled sentiment model: python scripts/train_sentiment.py DATA_FOLDER"""

import sys
from pathlib import Path

import numpy as np
import polars as pl
from crisis_wording import sentences
from vaderSentiment.vaderSentiment import NEGATE, SentimentIntensityAnalyzer

from isogloss.classify.lexicon import Lexicon
from isogloss.classify.linear import LinearClassifier
from isogloss.stats.metrics import calibration_error, macro_recall
from isogloss.tasks.sentiment import BUNDLED_MODEL
from isogloss.text.tokens import EMOJI, tokenize

# A lexicon cannot tell a test result from a feeling, so the n-grams decide for these.
LEFT_TO_CONTEXT = ["positive", "negative"]
# VADER reads an emoji by its name, and these names mislead or say nothing. Each counts double,
# because the training tweets have no emoji, so no n-gram weight adds to its valence.
EMOJI_VALENCES = {"😍🥰❤♥💕💖💙💚💜🎉🥳👏🙌👍": 0.7, "😊😁😀😃😄🤗": 0.6, "😂🤣🔥💪🙏": 0.2} | {
    "😡🤬😠🖕🤮🤢💔👎": -0.7,
    "😢😞😔😩😫😒🙄😤😱😰🤒🤕": -0.5,
}
CARD = """# Bundled English sentiment model

Logistic regression over hashed words, word pairs and character 4-grams, with negation and
lexicon features. It holds hashes and weights, and no text. Rebuild it with
`python scripts/train_sentiment.py DATA_FOLDER`.

| Source | Use | Terms |
|---|---|---|
| TweetEval train: {rows:,} tweets, labelled by the SemEval annotators | fitting | CC BY 3.0 |
| The VADER lexicon (Hutto and Gilbert 2014) | word and emoji valences, negating words | MIT |
| {made_up} made-up sentences on test results, and emoji valences; model-labelled | fitting | MIT |

Settings were chosen on the dev split, where macro-recall is {recall:.3f} and expected calibration
error is {error:.3f}. Dev is easier than test; docs/figures.md has the test figures.

The three classes weigh equally in training. The model misses sarcasm, does not know what a feeling
is about, and learned from tweets of 2013-16. Compare places and periods with it, and do not take
its level as the true share of any mood.
"""


def vader_lexicon() -> Lexicon:
    vader = SentimentIntensityAnalyzer()
    valences = {word: value / 4 for word, value in vader.lexicon.items()}
    valences |= {e: vader.polarity_scores(name)["compound"] for e, name in vader.emojis.items()}
    valences |= {emoji: 2 * value for group, value in EMOJI_VALENCES.items() for emoji in group}
    negators = [*NEGATE, "no"]
    words = [word for word, value in valences.items() if value and word not in LEFT_TO_CONTEXT]
    tokens = tokenize(pl.Series(negators + words))
    first = tokens.offsets[:-1].clip(max=len(tokens.hashes) - 1)
    entries = pl.DataFrame(
        {
            "word": tokens.texts,
            "hash": tokens.hashes[first],
            "valence": [0.0] * len(negators) + [valences[word] for word in words],
            "negates": np.arange(len(tokens)) < len(negators),
        }
    )
    is_variant = (tokens.kinds[first] == EMOJI) & (entries["word"].str.len_chars() > 1).to_numpy()
    entries = entries.filter((np.diff(tokens.offsets) == 1) & ~is_variant)
    entries = entries.unique("hash", keep="first", maintain_order=True)
    return Lexicon(
        entries["hash"].to_numpy(),
        entries["valence"].cast(pl.Float32).to_numpy(),
        entries["negates"].to_numpy(),
    )


def tweeteval(data: Path, split: str) -> pl.DataFrame:
    table = pl.read_parquet(data / "sentiment" / "tweeteval.parquet").filter(split=split)
    text = pl.col("text").str.replace_many([r"\u2019", r"\u002c"], ["'", ","])
    return table.select(text, "label")


def main(data: Path) -> None:
    train, dev, made_up = tweeteval(data, "train"), tweeteval(data, "dev"), sentences()
    both = pl.concat([train, made_up])
    model = LinearClassifier(lexicon=vader_lexicon()).fit(tokenize(both["text"]), both["label"])
    chances = model.probabilities(tokenize(dev["text"]))
    truth, answers = dev["label"].to_numpy(), np.array(model.classes)[chances.argmax(axis=1)]
    card = CARD.format(
        rows=len(train),
        made_up=len(made_up),
        recall=macro_recall(truth, answers),
        error=calibration_error(chances.max(axis=1), truth == answers),
    )
    saved = model.to_folder("sentiment")
    saved.settings["languages"] = ["en"]
    saved.save(BUNDLED_MODEL, card)
    print(card)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
