"""`isogloss.analyze`: the main job."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Unpack

from isogloss.analysis import FILES, Analysis, run_analysis
from isogloss.errors import check_choice
from isogloss.estimate.calendar import PERIODS
from isogloss.methods import Settings
from isogloss.output import StrPath, staged_folder
from isogloss.places.atlas import load_atlas
from isogloss.read import ReadOptions, Source, check_outputs, read_posts
from isogloss.tasks.locate import Locating
from isogloss.tasks.topics import check_topic_options


def analyze(
    input: Source,
    *,
    output: StrPath | None = None,
    period: str = "week",
    topics: int | None = None,
    labels: Source | None = None,
    regions: StrPath | None = None,
    signals: str | Sequence[str] | None = None,
    method: str | None = None,
    setting: Settings = None,
    model: StrPath | None = None,
    recogniser: str = "gazetteer",
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> Analysis:
    """Estimate who talks about what, where, when and in what mood.

    With `output`, also write report.html, estimates.csv, topics.csv and run.json in that folder.
    """
    check_choice("--period", period, PERIODS)
    check_topic_options(topics)
    check_outputs(input, *(Path(output, name) for name in FILES if output))
    atlas = load_atlas(regions)
    locating = Locating(
        atlas,
        method=method,
        setting=setting,
        model=model,
        signals=signals,
        labels=labels,
        recogniser=recogniser,
        seed=seed,
    )
    with staged_folder(output) if output else nullcontext() as folder:
        with read_posts(input, **options) as collection:
            analysis = run_analysis(collection, locating, period=period, topics=topics)
        if folder:
            analysis.write(folder)
    return analysis
