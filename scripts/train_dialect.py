"""Rebuild the bundled dialect model: python scripts/train_dialect.py DATA_FOLDER"""

import sys
from pathlib import Path

import numpy as np
import polars as pl
from labelled_sets import held_out, labelled, read_set

from isogloss.classify.classifier import Training
from isogloss.classify.model import TextModel
from isogloss.stats.metrics import calibration_error
from isogloss.tasks.dialect import BUNDLED_MODEL, TASK

CORPORA = ("aoc", "dart", "arsarcasm_v2", "shami")
# The share of each corpus's training rows that is kept back to weigh and calibrate the model.
# Ordinary tweets count most. AOC's own dev split has MSA from one newspaper alone.
KEPT_BACK = {"aoc": 0.03, "dart": 0.1, "arsarcasm_v2": 0.25, "shami": 0.01}
CARD = """# Bundled Arabic dialect model

Tells Modern Standard Arabic (MSA) and the Egyptian (EGY), Gulf (GLF), Levantine (LEV), Iraqi (IRQ)
and Maghrebi (MGH) dialects apart. It is the `linear` method over Arabic words alone. It holds
hashes and weights, no text, and no feature of fewer than 10 distinct posts; the sources name no
authors. Rebuild it with `python scripts/train_dialect.py DATA_FOLDER`.

| Source, training split only | Rows | Classes | Terms |
|---|---|---|---|
| Arabic Online Commentary (Zaidan and Callison-Burch 2011; split by Elaraby and Abdul-Mageed \
2018): newspaper comments, crowd-labelled | {aoc:,} | MSA, EGY, GLF, LEV | citation asked |
| DART (Qatar University): tweets found by dialect phrases, crowd-labelled | {dart:,} | all but \
MSA | citation asked |
| ArSarcasm-v2 (Abu Farha et al. 2021): tweets | {arsarcasm_v2:,} | MSA, EGY, GLF, LEV; a few \
dozen MGH | MIT |
| Shami (Abu Kwaik et al. 2018): Jordan, Lebanon and Palestine | {shami:,} | LEV | Apache-2.0 |

It was calibrated on {held:,} of these rows, kept back from fitting, where accuracy is
{accuracy:.3f} and expected calibration error {error:.3f}. docs/figures.md has the test figures,
and those with each corpus left out.

## Limits

- IRQ and MGH rest on DART alone, so nothing here measures them on another corpus. DART's tweets
  were picked for a telling phrase, so ordinary Iraqi and Maghrebi posts may well be missed.
- Sudanese, Yemeni and other dialects have no class, and are given the nearest. Arabic in Latin
  letters is not read.
- Probabilities suit a collection that is about half MSA. A few words often fit several dialects.
- A dialect says where someone learned to speak, which need not be where they live.
"""


def corpus(data: Path, name: str) -> pl.DataFrame:
    table = read_set(data, f"arabic/{name}").select("text", "label", "split", corpus=pl.lit(name))
    return table.with_columns(label=pl.lit("LEV")) if name == "shami" else table


def training_rows(corpora: pl.DataFrame) -> pl.DataFrame:
    """Return distinct training texts, without any that is also in a test split."""
    tests = corpora.filter(split="test")
    rows = corpora.filter(split="train").join(tests, on="text", how="anti", maintain_order="left")
    # Links, handles, hashtags, emoji and Latin words tell a tweet from a newspaper comment, and so
    # one corpus from another. This and `words_only` keep them all from the model.
    words = pl.col("text").str.replace_all(r"\S*[A-Za-z]\S*", " ")
    letters = words.str.replace_all(r"[^\p{Arabic}]", "")
    return rows.with_columns(words).filter(letters.is_first_distinct(), letters != "")


def fit(rows: pl.DataFrame, words_only: bool = True) -> tuple[TextModel, Training]:
    classes = sorted(rows["label"].unique())
    back = held_out(rows["text"], rows["corpus"].replace_strict(KEPT_BACK).to_numpy())
    train, dev = (labelled(rows.filter(part), classes) for part in (~back, back))
    training = Training(classes, train, dev, pl.Series(dtype=pl.String))
    setting = {**TASK.settings["linear"], "words_only": words_only}
    return TextModel(setting=setting).fit(training), training


def main(data: Path) -> None:
    rows = training_rows(pl.concat(corpus(data, name) for name in CORPORA))
    model, training = fit(rows)
    chances = model.probabilities(training.dev.tokens)
    right = chances.argmax(axis=1) == training.dev.labels
    card = CARD.format(
        **dict(rows["corpus"].value_counts().rows()),
        held=len(right),
        accuracy=np.mean(right),
        error=calibration_error(chances.max(axis=1), right),
    )
    saved = model.to_folder("dialect")
    saved.settings["languages"] = ["ar"]
    saved.save(BUNDLED_MODEL, card)
    print(card)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
