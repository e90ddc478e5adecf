"""What the user asks of the main job, checked before any long work."""

from dataclasses import dataclass, field
from typing import Any

import polars as pl

from isogloss.analysis.labelled_sample import LabelledSample
from isogloss.errors import check_choice
from isogloss.estimate.calendar import PERIODS
from isogloss.estimate.measures import Measuring
from isogloss.tasks.locate import Locating
from isogloss.tasks.sentiment import SentimentScorer
from isogloss.tasks.topics.finding import TopicFinding
from isogloss.tasks.topics.topics import Topics

LOCATION_RULES = ("model", "paper")


@dataclass(frozen=True)
class Plan:
    locating: Locating
    finding: TopicFinding
    sentiment: SentimentScorer
    period: str = "week"
    location_rule: str = "model"
    shrink: bool = False
    per_resident: bool = False
    capitals: bool = False
    sample: LabelledSample | None = None
    outside: pl.DataFrame | None = None  # as `read_outside` gives it
    given: dict[str, Any] = field(default_factory=dict)  # further options, for the record
    synthetic: bool = False

    def __post_init__(self) -> None:
        check_choice("--period", self.period, PERIODS)
        check_choice("--location-rule", self.location_rule, LOCATION_RULES)

    @property
    def unit(self) -> str:
        """What a row of the locator's evidence is."""
        return "post" if self.location_rule == "paper" else "author"

    def measuring(self, topics: Topics | None) -> Measuring:
        return self.sample.measuring(topics, self.shrink) if self.sample else Measuring(self.shrink)
