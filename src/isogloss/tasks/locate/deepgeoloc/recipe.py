"""DeepGeoloc's settings, and which of them go together."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, ClassVar

from isogloss.errors import IsoglossError, check_choice
from isogloss.nn.executors import EXECUTORS

MLLIB = "mllib"  # Spark's own Word2vec
EMBEDDINGS = ("fasttext", "word2vec", "char2vec", MLLIB)
CONTEXTS = ("skip-gram", "cbow")
OFF = "off"

_CHOICES = {"context": CONTEXTS, "authors": ("vote", "joined"), "optimiser": ("adam", "sgd")}
_MAY_BE_ZERO = (
    "embedding_epochs",
    "sense_epochs",
    "buckets",
    "tuning",
    "spread",
    "dropout",
    "epochs",
    "batch_size",
)
_MOST = {
    **dict.fromkeys(("dimensions", "sense_dimensions", "character_width", "width"), 2000),
    "dropout": 0.95,
    "longest": 10,
    "buckets": 10_000_000,
}


@dataclass(kw_only=True, eq=False)
class Recipe:
    PAPER: ClassVar[dict[str, Any]] = {
        "dimensions": 300,
        "embedding_epochs": 5,
        "longest": 3,
        "buckets": 2_000_000,
        "min_authors": 5,
        "hashtags": False,
        "character_width": 256,
        "sense_dimensions": 100,
        "tuning": 0.0,
        "width": 200,
        "dropout": 0.2,
        "spread": 1.0,
        "optimiser": "sgd",
        "learning_rate": 0.2,
        "batch_size": 100,
        "steps": 100_000,
        "authors": "joined",
    }

    # The embedding
    embedding: str = "fasttext"  # one of EMBEDDINGS, or a file in word2vec's format
    context: str = "skip-gram"
    dimensions: int = 64
    window: int = 7
    embedding_epochs: int = 0  # 0 takes five, or fewer for a large collection
    min_authors: int = 3  # of a word or an n-gram
    hashtags: bool = True
    shortest: int = 3  # FastText's n-grams
    longest: int = 5
    buckets: int = 0  # 0 chooses by the number of words
    character_width: int = 64  # Char2vec's LSTMs
    export: str = ""  # a new file for the word vectors

    # The stages
    mimick: bool = True
    senses: str = ""  # the Google word sense corpora, or OFF
    sense_dimensions: int = 32
    sense_epochs: int = 1
    attention: bool = True
    tfidf: bool = False
    authors: str = "vote"

    # The network and its training
    width: int = 64  # of each direction of each BiLSTM
    max_words: int = 64  # of a post; joined posts are read in pieces of this length
    dropout: float = 0.3
    spread: float = 0.0  # the LSTMs start uniform within this; 0 passes each word on
    tuning: float = 4.0  # the word vectors' share of the learning rate; 0 leaves them fixed
    optimiser: str = "adam"
    learning_rate: float = 0.003
    batch_size: int = 0  # posts; 0 chooses by their number
    epochs: int = 0  # 0 takes one to three, or as many more as make `steps`
    steps: int = 200
    mixed_precision: bool = True
    checkpoint: str = ""  # a folder

    @property
    def has_senses(self) -> bool:
        return self.senses not in ("", OFF)

    def settings(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(Recipe)}

    def check(self) -> None:
        for name, choices in _CHOICES.items():
            check_choice(f"--setting {name}", getattr(self, name), choices)
        for name, value in self.settings().items():
            if isinstance(value, int | float) and not isinstance(value, bool):
                _check_number(name, value)
        if self.shortest > self.longest:
            raise self._refusal("shortest", f"above longest={self.longest}. Lower it.")
        if self.tfidf and self.attention:
            raise self._refusal("tfidf", "takes the place of attention. Add attention=off.")
        if self.embedding not in EMBEDDINGS and not Path(self.embedding).expanduser().is_file():
            advice = f"Give {', '.join(EMBEDDINGS)} or a file in word2vec's format."
            raise self._refusal("embedding", f"no such file. {advice}")
        if self.embedding == MLLIB and not EXECUTORS.get():
            raise self._refusal(
                "embedding", "trains on Spark. Add --spark MASTER, or use word2vec."
            )
        if self.has_senses and not Path(self.senses).expanduser().exists():
            advice = "Give the folder of the Google word sense corpora, or off."
            raise self._refusal("senses", f"not found. {advice}")
        if self.export and Path(self.export).expanduser().exists():
            raise self._refusal("export", "exists already. Name a new file.")
        if Path(self.checkpoint).expanduser().is_file():
            raise self._refusal("checkpoint", "is a file. Name a folder.")
        self._refuse_idle()

    def _refuse_idle(self) -> None:
        learns = self.embedding in EMBEDDINGS or self.has_senses
        needs = {
            ("shortest", "longest", "buckets"): (
                self.embedding == "fasttext",
                "embedding=fasttext",
            ),
            ("character_width",): (self.embedding == "char2vec", "embedding=char2vec"),
            ("context",): (
                learns and self.embedding not in ("char2vec", MLLIB),
                "fasttext or word2vec",
            ),
            ("dimensions",): (self.embedding in EMBEDDINGS, "an embedding that is trained here"),
            ("window", "embedding_epochs"): (learns, "an embedding that is trained here"),
            ("sense_dimensions", "sense_epochs"): (self.has_senses, "senses=FOLDER"),
            ("width", "spread"): (self.attention or self.has_senses, "attention or senses"),
            ("steps",): (not self.epochs, "epochs=0"),
        }
        for names, (applies, needed) in needs.items():
            for name in () if applies else names:
                if getattr(self, name) not in (getattr(Recipe, name), self.PAPER.get(name)):
                    raise self._refusal(name, f"applies only with {needed}. Leave it out.")

    def _refusal(self, name: str, cause: str) -> IsoglossError:
        return IsoglossError(f"--setting {name}={getattr(self, name)}: {cause}")


def _check_number(name: str, value: float) -> None:
    zero, most = name in _MAY_BE_ZERO, _MOST.get(name)
    if value < 0 or (value == 0 and not zero) or (most and value > most):
        wanted = ("0 or more" if zero else "more than 0") + (f", up to {most:,}" if most else "")
        raise IsoglossError(f"--setting {name}={value}: out of range. Give {wanted}.")
