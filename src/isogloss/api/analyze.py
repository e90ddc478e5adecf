"""`isogloss.analyze`: the main job."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from isogloss.analysis import FILES, Analysis, Plan
from isogloss.analysis.labelled_sample import LabelledSample
from isogloss.api.engine import engine_for
from isogloss.cluster.session import Spark
from isogloss.errors import IsoglossError
from isogloss.estimate.outside import read_outside
from isogloss.methods import Settings, setting_pairs
from isogloss.output import StrPath
from isogloss.places.atlas import load_atlas
from isogloss.read import ReadOptions, Source
from isogloss.read.files.paths import input_files
from isogloss.tasks.sentiment import SentimentScorer
from isogloss.tasks.topics.finding import TopicFinding
from isogloss.tasks.topics.keyword_file import Keywords

_NOT_FILTERS = ("column", "timezone", "date_order", "encoding")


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
    locator = {"method": method, "setting": setting, "model": model, "signals": signals}
    locator["preset"] = preset
    if location_rule == "paper":
        _refuse(locator | {"labels": labels}, "--location-rule paper learns nothing")
    if capitals:
        _refuse({"regions": regions}, "--capitals are those of first-level regions")
    files: dict[str, Any] = {"labels": labels, "compare": compare, "correct_with": correct_with}
    files |= {"regions": regions, "model": model, "topic_model": topic_model}
    files |= {"topic_keywords": topic_keywords, "sentiment_model": sentiment_model}
    sources = (input, labels, compare, correct_with, topic_keywords)
    with engine_for(spark, input) as engine:
        for source in sources:
            engine.check_outputs(source, *(f"{output}/{name}" for name in FILES if output))
        fetch, date_order = engine.fetch, options.get("date_order")
        atlas, sentiment = load_atlas(fetch(regions)), SentimentScorer(fetch(sentiment_model))
        plan = Plan(
            engine.locating(atlas, labels=labels, recogniser=recogniser, seed=seed, **locator),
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
            given=_named(files)
            | {
                "setting": _without_folders(setting),
                "preset": preset,
                "topic_setting": _without_folders(topic_setting),
            }
            | {"ignore": _plain(ignore), "filters": _filters(options)},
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


def _named(sources: Mapping[str, Any]) -> dict[str, str]:
    """A result is handed on, so it records files' names and not the folders that they were in."""
    return {
        option: Path(source).resolve().name if isinstance(source, str | PathLike) else "(in memory)"
        for option, source in sources.items()
        if source is not None
    }


def _without_folders(setting: Settings) -> dict[str, str]:
    return {name: Path(value).name or value for name, value in setting_pairs(setting)}


def _filters(options: Mapping[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in options.items() if name not in _NOT_FILTERS}
    return {name: _plain(value) for name, value in given.items() if value not in (None, [], ())}


def _plain(value: Any) -> Any:
    if isinstance(value, str | int | None):
        return value
    return list(map(str, value)) if isinstance(value, Sequence) else str(value)
