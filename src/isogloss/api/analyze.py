"""`isogloss.analyze`: the main job."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

from isogloss.analysis import FILES, Analysis, Plan
from isogloss.analysis.labelled_sample import LabelledSample
from isogloss.api import recorded
from isogloss.api.engine import engine_for
from isogloss.cluster.session import Spark
from isogloss.errors import IsoglossError
from isogloss.estimate.outside import read_outside
from isogloss.methods import Settings
from isogloss.output import StrPath
from isogloss.places.atlas import load_atlas
from isogloss.read import ReadOptions, Source
from isogloss.read.files.paths import input_files
from isogloss.tasks.sentiment import SentimentScorer
from isogloss.tasks.topics.finding import TopicFinding
from isogloss.tasks.topics.keyword_file import Keywords


def analyze(
    input: Source,
    *,
    output: StrPath | None = None,
    period: str = "week",
    per_resident: bool = False,
    shrink: bool = False,
    capitals: bool = False,
    compare: Source | None = None,
    correct_with: Source | None = None,
    location_rule: str = "model",
    labels: Source | None = None,
    regions: StrPath | None = None,
    signals: str | Sequence[str] | None = None,
    method: str | None = None,
    setting: Settings = None,
    preset: str | None = None,
    model: StrPath | None = None,
    recogniser: str = "gazetteer",
    topics: int | None = None,
    topic_method: str | None = None,
    topic_setting: Settings = None,
    topic_model: StrPath | None = None,
    topic_keywords: Keywords | None = None,
    ignore: str | Sequence[str] | None = None,
    sentiment_model: StrPath | None = None,
    spark: "Spark | None" = None,
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> Analysis:
    """Estimate who talks about what, where, when and in what mood.

    With `output`, also write report.html, estimates.csv, topics.csv and run.json in that folder.
    """
    locator = {
        "method": method,
        "setting": setting,
        "model": model,
        "signals": signals,
        "preset": preset,
        "labels": labels,
    }
    if location_rule == "paper":
        _refuse(locator, "--location-rule paper learns nothing")
    if capitals:
        _refuse({"regions": regions}, "--capitals are those of first-level regions")
    given: dict[str, Any] = {
        **recorded.file_names(
            labels=labels,
            compare=compare,
            correct_with=correct_with,
            regions=regions,
            model=model,
            topic_model=topic_model,
            topic_keywords=topic_keywords,
            sentiment_model=sentiment_model,
        ),
        "setting": recorded.without_folders(setting),
        "preset": preset,
        "topic_setting": recorded.without_folders(topic_setting),
        "ignore": recorded.plain(ignore),
        "filters": recorded.filters(options),
    }
    sources = (input, labels, compare, correct_with, topic_keywords)
    with engine_for(spark, input) as engine:
        for source in sources:
            engine.check_outputs(source, *(f"{output}/{name}" for name in FILES if output))
        fetch, date_order = engine.fetch, options.get("date_order")
        atlas, sentiment = load_atlas(fetch(regions)), SentimentScorer(fetch(sentiment_model))
        plan = Plan(
            engine.locating(atlas, recogniser=recogniser, seed=seed, **locator),
            TopicFinding(
                topics=topics,
                method=topic_method,
                setting=topic_setting,
                model=fetch(topic_model),
                keywords=fetch(topic_keywords),
                ignore=ignore,
                seed=seed,
                prefix="topic-",
            ),
            sentiment,
            period=period,
            location_rule=location_rule,
            shrink=shrink,
            per_resident=per_resident,
            capitals=capitals,
            sample=None if correct_with is None else LabelledSample(fetch(correct_with), sentiment),
            outside=None
            if compare is None
            else read_outside(fetch(compare), atlas, date_order=date_order),
            given=given,
        )
        folder = engine.folder(output, FILES) if output else None
        analysis = engine.analyze(engine.read(input, **options), plan)
        if folder:
            analysis.write(folder)
    return replace(analysis, _inputs=input_files(*sources))


def _refuse(options: Mapping[str, Any], cause: str) -> None:
    for name, value in options.items():
        if value is not None:
            raise IsoglossError(f"--{name}: does not apply, since {cause}. Leave out one of them.")
