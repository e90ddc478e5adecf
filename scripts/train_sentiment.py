"""Rebuild a bundled sentiment model.

python scripts/train_sentiment.py ar DATA
python scripts/train_sentiment.py en DATA FOLDER/soft.parquet

scripts/label_with_teacher.py writes soft.parquet. The English model needs torch to train.
"""

import sys
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import polars as pl
from build_valences import EMOJI_VALENCES
from crisis_wording import sentences
from labelled_sets import held_out, labelled, read_set
from sentiment_cards import ARABIC_CARD, ENGLISH_CARD

from isogloss.classify.choosing import Predictor
from isogloss.classify.classifier import Labelled, Training
from isogloss.classify.model import TextModel
from isogloss.classify.phrases import WithPhrases
from isogloss.stats.metrics import calibration_error, macro_recall
from isogloss.stats.temperature import temperature_and_offsets
from isogloss.tasks.sentiment import BUNDLED_MODELS, CLASSES, TASK
from isogloss.text.tokens import tokenize
from isogloss.text.word_index import WordIndex

CHANCES = [f"p_{name}" for name in CLASSES]
TEACHER_WEIGHT = 2.0  # a teacher's chances are less noisy than one label, and on newer posts
EMOJI_TILT = 2.5  # log-odds for a unit of valence
PHRASES_SHARE = 0.5


def new_model() -> TextModel:
    return TextModel(setting=TASK.settings["linear"], priors=TASK.priors)


def figures(model: Predictor, dev: Labelled) -> dict[str, float]:
    chances = model.probabilities(dev.tokens)
    answers = chances.argmax(axis=1)
    error = calibration_error(chances.max(axis=1), answers == dev.labels)
    return {"held": len(dev), "recall": macro_recall(dev.labels, answers), "error": error}


def arabic(data: Path) -> None:
    table = read_set(data, "arabic/arsarcasm_v2").with_columns(label="sentiment")
    rows = table.filter(split="train").join(
        table.filter(split="test"), on="text", how="anti", maintain_order="left"
    )
    back = held_out(rows["text"], 0.12)
    train, dev = (labelled(rows.filter(part), [*CLASSES]) for part in (~back, back))
    model = new_model().fit(Training([*CLASSES], train, dev, pl.Series(dtype=pl.String)))
    saved = model.to_folder("sentiment")
    saved.settings["languages"] = ["ar"]
    saved.save(BUNDLED_MODELS["ar"], ARABIC_CARD.format(rows=len(train), **figures(model, dev)))


def heeding_emoji(soft: pl.DataFrame) -> pl.DataFrame:
    """The teacher's training tweets had no emoji, so tilt its chances by the plainest ones."""
    valence = pl.sum_horizontal(
        value * pl.col("text").str.contains(f"[{group}]") for group, value in EMOJI_VALENCES.items()
    )
    tilt = (EMOJI_TILT * valence.clip(-1, 1)).exp()
    tilted = soft.with_columns(pl.col("p_negative") / tilt, pl.col("p_positive") * tilt)
    return tilted.with_columns(pl.col(CHANCES) / pl.sum_horizontal(CHANCES))


def english_rows(gold: pl.DataFrame, soft: pl.DataFrame) -> pl.DataFrame:
    """Return `text`, `author` and each class's chance times the row's weight."""
    weight = pl.len() / len(CLASSES) / pl.len().over("label")
    chances = {f"p_{name}": (pl.col("label") == name) * weight for name in CLASSES}
    parts = [
        gold.select("text", author="text", **chances),
        heeding_emoji(soft).select("text", "author", pl.col(CHANCES) * TEACHER_WEIGHT),
        sentences().with_columns(author="text"),
    ]
    return pl.concat(parts, how="diagonal_relaxed").with_columns(pl.col("author").rank("dense"))


def distilled(rows: pl.DataFrame, dev: Labelled) -> WithPhrases:
    from phrase_network import train_network
    from static_vectors import vocabulary, word_vectors

    tokens, authors = tokenize(rows["text"]), rows["author"].cast(pl.Int64).to_numpy()
    targets = rows.select(CHANCES).to_numpy(order="c").astype(np.float32)
    model = new_model()
    model.classes, model.offsets = [*CLASSES], np.zeros(len(CLASSES), np.float32)
    # With no dev rows it weighs its experts on a fold of these, which holds the newer posts too.
    model.classifier.fit_chances(tokens, authors, targets, dev.take(np.arange(0)))
    words = vocabulary(tokens, authors)
    network = train_network(
        tokens, targets, WordIndex(words["hash"].to_numpy()), word_vectors(words)
    )

    own = (1 - PHRASES_SHARE) * np.log(model.probabilities(dev.tokens))
    both = own + PHRASES_SHARE * network.scores(dev.tokens)
    temperature, offsets = temperature_and_offsets(both, dev.labels, equal_priors=True)
    scale = np.float32(PHRASES_SHARE / temperature)
    network = replace(
        network, output=network.output * scale, offsets=network.offsets * scale + offsets
    )
    return WithPhrases(model, network, (1 - PHRASES_SHARE) / temperature)


def english(data: Path, teacher_labels: Path) -> None:
    table, soft = read_set(data, "sentiment/tweeteval"), pl.read_parquet(teacher_labels)
    gold, dev = table.filter(split="train"), labelled(table.filter(split="dev"), [*CLASSES])
    both = distilled(english_rows(gold, soft), dev)
    saved = both.model.to_folder("sentiment")
    saved.settings.update(languages=["en"], share_beside_phrases=both.share)
    saved.arrays.update({f"phrases.{name}": each for name, each in asdict(both.network).items()})
    counts = {"rows": len(gold), "soft": len(soft), "made_up": len(sentences())}
    saved.save(BUNDLED_MODELS["en"], ENGLISH_CARD.format(**counts, **figures(both, dev)))


if __name__ == "__main__":
    {"ar": arabic, "en": english}[sys.argv[1]](*map(Path, sys.argv[2:]))
    print((BUNDLED_MODELS[sys.argv[1]] / "README.md").read_text(encoding="utf-8"))
