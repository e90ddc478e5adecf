"""The numbers of every cell, as the user asked for them."""

from dataclasses import dataclass

import numpy as np

from isogloss.estimate import intervals
from isogloss.estimate.crowd import Crowd
from isogloss.estimate.intervals import Interval
from isogloss.estimate.lines import Lines
from isogloss.estimate.sums import Cube, Sums, add_up, ratio
from isogloss.estimate.tally import MOODS
from isogloss.estimate.user_sample import MoodErrors, TopicErrors, post_counts
from isogloss.stats.metrics import Z_90

MEASURES = ("authors", "share", *MOODS)
ENDS = ("", "_low", "_high")
NUMBERS = ["posts", *(name + end for name in MEASURES for end in ENDS)]


@dataclass(frozen=True)
class Measuring:
    shrink: bool = False  # whether shares and moods are drawn towards the whole collection's
    mood_errors: MoodErrors | None = None  # the tally must hold scores made unbiased by these
    topic_errors: TopicErrors | None = None

    def measure(
        self, crowd: Crowd, periods: int, topics: int, doubt: Cube
    ) -> tuple[Sums, dict[str, Cube]]:
        """Return the sums, and a cube for each of NUMBERS. The crowd's tallies have a numbered
        `period`, and `doubt` has a value for each column of its chances."""
        sums = crowd.total(lambda part: add_up(part.tally, part.chances, periods, topics))
        lines = Lines(sums)
        posts, authors = sums.posts, intervals.authors(lines, doubt)
        share = intervals.share(lines, self.shrink)
        if self.topic_errors and topics:
            lengths = crowd.total(lambda part: post_counts(part.tally, periods))
            # Counts are never shrunk, or they would not add up over regions.
            plain = self.topic_errors.share(intervals.share(lines, False), sums, lengths)
            share = self.topic_errors.share(share, sums, lengths) if self.shrink else plain
            authors = _from_share(plain, authors, self.topic_errors.corrected)
            posts = np.maximum(self.topic_errors.posts(sums), authors.value)
        moods = {name: intervals.mood(lines, name, self.shrink) for name in MOODS}
        if self.mood_errors:
            moods = self.mood_errors.widen(moods)
        ends = [*authors, *share, *(end for mood in moods.values() for end in mood.within(1))]
        return sums, dict(zip(NUMBERS, [posts, *ends], strict=True))


def _from_share(share: Interval, seen: Interval, corrected: np.ndarray) -> Interval:
    """Count a corrected topic's authors. Which of them the model mistook is left to chance, so
    their interval is the share's, with the location error of the period's total."""
    active = Interval(*(end[:, :, :1] for end in seen))
    part = ratio(active.high - active.value, active.value) / Z_90
    scaled = Interval(*(end * active.value for end in share))
    scaled = scaled.widened((part * scaled.value) ** 2).within(np.inf)
    return Interval(*np.where(corrected, scaled, seen))
