"""All that DeepGeoloc has learned, how it learns it, and how it is saved."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import torch

from isogloss.classify.networks.fitting import load_weights, weights_of
from isogloss.errors import warn
from isogloss.model_folder import ModelFolder
from isogloss.nn.device import best_device, seeded
from isogloss.stats.softmax import softmax
from isogloss.stats.temperature import brier_temperature
from isogloss.tasks.locate.accuracy import MIN_CHECKED
from isogloss.tasks.locate.deepgeoloc.disambiguation import Disambiguation
from isogloss.tasks.locate.deepgeoloc.fitting import Lessons, fit_network, schedule_for
from isogloss.tasks.locate.deepgeoloc.network import Network
from isogloss.tasks.locate.deepgeoloc.reading import MAX_JOINED_WORDS, Reading
from isogloss.tasks.locate.deepgeoloc.recipe import Recipe
from isogloss.tasks.locate.deepgeoloc.senses import SenseCorpus
from isogloss.tasks.locate.deepgeoloc.stages import Stages
from isogloss.tasks.locate.deepgeoloc.vote import Vote
from isogloss.tasks.locate.evidence import Evidence
from isogloss.tasks.locate.problem import Rows
from isogloss.tasks.locate.wording import Numbers, Wording

NO_SENSES = (
    "deepgeoloc's sense stage is off, since no sense corpus was given. Add --setting senses=FOLDER "
    "with the Google word sense corpora, or --setting senses=off."
)
_APPLYING = ("hashtags", "attention", "authors", "width", "max_words", "tuning", "mixed_precision")
_CALIBRATING_POSTS = 50_000


@dataclass(frozen=True)
class Groundwork:
    """What is learned with no label, and so may serve several networks."""

    wording: Wording
    corpus: SenseCorpus | None
    stages: Stages

    @classmethod
    def of(cls, wording: Wording, recipe: Recipe, least: int, seed: int) -> "Groundwork":
        if not recipe.senses:
            warn(NO_SENSES)
        corpus = SenseCorpus.read(Path(recipe.senses).expanduser()) if recipe.has_senses else None
        return cls(wording, corpus, Stages.learn(wording, corpus, recipe, least, seed))


@dataclass
class Model:
    recipe: Recipe
    stages: Stages
    network: Network
    regions: list[str]  # the classes
    vote: Vote
    figures: dict[str, float]  # of the sense stage

    @classmethod
    def untrained(
        cls, recipe: Recipe, stages: Stages, regions: list[str], vote: Vote, seed: int
    ) -> "Model":
        with seeded(seed):
            network = Network(stages, len(regions), recipe).to(best_device()).eval()
        return cls(recipe, stages, network, regions, vote, {})

    def joins(self, evidence: Evidence) -> bool:
        return evidence.unit == "author" and self.recipe.authors == "joined"

    def read(self, wording: Wording, evidence: Evidence) -> Reading:
        joins, mixed = self.joins(evidence), self.recipe.mixed_precision
        wording = wording.joined() if joins else wording
        limit = MAX_JOINED_WORDS if joins else self.recipe.max_words
        return Reading(self.network, wording, self.stages.inputs(wording), limit, mixed)

    def learn(
        self,
        groundwork: Groundwork,
        reading: Reading,
        classes: Numbers,
        taught: Rows,
        held: Rows,
        seed: int,
    ) -> None:
        recipe, corpus, senses = self.recipe, groundwork.corpus, None
        if corpus:
            inputs = self.stages.inputs(corpus.sentences)
            senses = Disambiguation(self.network, corpus, inputs, recipe.width)
            if recipe.sense_epochs:
                senses.pretrain(recipe, seed)
        lessons = Lessons.of(reading, classes, taught, held)
        posts = len(groundwork.wording.texts_of(taught)[0])
        schedule = schedule_for(recipe, len(lessons.examples), posts)
        fit_network(reading, lessons, senses, recipe, schedule, seed)
        self.figures = senses.figures() if senses else {}
        texts = lessons.held_out[:_CALIBRATING_POSTS]
        if len(texts) >= MIN_CHECKED:
            each = np.eye(len(self.regions), dtype=np.float32)
            cooling = brier_temperature(reading.scores(texts), each, each[lessons.targets[texts]])
            with torch.no_grad():
                for weight in self.network.layers.output.parameters():
                    weight.div_(cooling)
            usual = softmax(reading.scores(texts)).mean(axis=0) + 1e-6
            self.vote = replace(self.vote, usual=usual.tolist())

    def to_folder(self, method: str) -> ModelFolder:
        values, arrays = self.stages.state()
        settings = {
            "network": {name: getattr(self.recipe, name) for name in _APPLYING},
            "stages": values,
            "regions": self.regions,
            "vote": asdict(self.vote),
            "figures": self.figures,
        }
        return ModelFolder("locate", method, settings, arrays | weights_of(self.network))

    @classmethod
    def from_folder(cls, saved: ModelFolder) -> "Model":
        settings, stages = saved.settings, Stages.restored(saved)
        recipe, vote = Recipe(**settings["network"]), Vote(**settings["vote"])
        model = cls.untrained(recipe, stages, settings["regions"], vote, 0)
        load_weights(model.network, saved.arrays)
        return replace(model, figures=settings["figures"])
