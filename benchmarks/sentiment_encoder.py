"""roberta-base fine-tuned on TweetEval, and scored on its test split.

python benchmarks/sentiment_encoder.py DATA FOLDER

The run resumes from FOLDER. FOLDER/model is the teacher for scripts/label_with_teacher.py.
To suit a CPU it makes one pass over at most 8,500 posts of each class, with six layers frozen.
"""

import sys
from pathlib import Path

import polars as pl
from common import print_header
from network_runs import SENTIMENTS, labelled, training_of, tweeteval

from isogloss.classify.model import TextModel
from isogloss.model_folder import ModelFolder
from isogloss.stats.metrics import macro_recall

PER_CLASS = 8500
SETTING = {
    "name": "FacebookAI/roberta-base",
    "frozen_layers": 6,
    "epochs": 1,
    "learning_rate": 6e-5,
}
CARD = "roberta-base (MIT), fine-tuned on TweetEval's sentiment posts (SemEval; CC BY 3.0).\n"


def fine_tuned(posts: pl.DataFrame, folder: Path) -> TextModel:
    if not (folder / "model").exists():
        train = posts.filter(split="train").sample(fraction=1, shuffle=True, seed=0)
        train = train.filter(pl.int_range(pl.len()).over("label") < PER_CLASS)
        training = training_of(train, posts.filter(split="dev"), SENTIMENTS, checkpoint=folder)
        model = TextModel("encoder", SETTING, priors="equal").fit(training)
        model.to_folder("sentiment").save(folder / "model", CARD)
    return TextModel.from_folder(ModelFolder.load(folder / "model", "sentiment"))


def main() -> None:
    posts = tweeteval(Path(sys.argv[1]))
    model = fine_tuned(posts, Path(sys.argv[2]))
    test = labelled(posts.filter(split="test"), SENTIMENTS)
    guesses = model.probabilities(test.tokens).argmax(axis=1)
    print_header("method", "macro-recall", "accuracy")
    recall, accuracy = macro_recall(test.labels, guesses), (test.labels == guesses).mean()
    print(f"| encoder, roberta-base | {100 * recall:.1f} | {100 * accuracy:.1f} |")


if __name__ == "__main__":
    main()
