"""Arguments and options that several commands share."""

from typing import Annotated

import typer

_LOCATORS = (
    "gcn, dcca, featconcat, propagation, mlp, deepgeoloc, fused-deepgeoloc, kl-grid, kl-tree, "
    "roller or geotopics"
)
TASK_METHODS = (
    f"For locate: fused (default), {_LOCATORS}. For sentiment and "
    "dialect: linear (default), tfidf, vader, lstm, inn, ulmfit, bilstm, attention, "
    "self-attention, transformer or encoder. For topics: cooccurrence (default), dynamic, lda, "
    "nmf, ctm or sntm."
)

Inputs = Annotated[
    list[str],
    typer.Argument(metavar="INPUT...", help="Files, folders, globs, or - for standard input."),
]
OutputFile = Annotated[
    str,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="A .csv, .jsonl or .parquet file. Without it, JSON Lines go to standard output.",
        show_default=False,
    ),
]
OutputFolder = Annotated[
    str, typer.Option("--output", "-o", metavar="DIR", help="The folder to write in.")
]
Spark = Annotated[
    str | None,
    typer.Option(
        metavar="MASTER",
        help="Run on Spark: 'local[*]', spark://HOST:PORT, yarn or k8s://URL. Paths may then be "
        "addresses such as hdfs://.",
    ),
]
Seed = Annotated[int, typer.Option(min=0, help="The same input and seed give the same tables.")]
Regions = Annotated[
    str | None,
    typer.Option(metavar="FILE.geojson", help="Your own areas, in place of first-level regions."),
]
Labels = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="Known homes: author, with lat and lon or with region."),
]
Signals = Annotated[
    str | None,
    typer.Option(
        metavar="LIST",
        help="The evidence to use, from geotag, profile, places, text, graph and dialect.",
        show_default="all",
    ),
]
LocateMethod = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help=f"fused, {_LOCATORS}.",
        show_default="fused",
    ),
]
Setting = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=VALUE", help="A setting of the method. Repeatable."),
]
Recogniser = Annotated[
    str, typer.Option(metavar="gazetteer|spacy", help="What finds place names in the text.")
]
Level = Annotated[
    str, typer.Option(metavar="country|region|city", help="The finest level to give.")
]
Model = Annotated[str | None, typer.Option(metavar="DIR", help="A saved model to apply.")]
TopicCount = Annotated[
    int | None, typer.Option(metavar="K", help="How many topics.", show_default="up to 20")
]
_UNIT = typer.Option(
    metavar="author|post",
    help="With post, each is located from itself alone.",
    show_default="author",
)
Unit = Annotated[str, _UNIT]
AnyUnit = Annotated[str | None, _UNIT]
LabelColumn = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="The column of true answers: regions such as US-TX, or classes. For sentiment and "
        "dialect the default is label, or the task's name.",
    ),
]
SplitColumn = Annotated[
    str | None, typer.Option(metavar="NAME", help="A column that says train, dev or test.")
]
Task = Annotated[str, typer.Argument(metavar="TASK", help="locate, sentiment, dialect or topics.")]
LabelMap = Annotated[
    list[str] | None,
    typer.Option(
        metavar="LABEL=CLASS",
        help="What labels mean, as in 0=negative,4=positive. LABEL= leaves one out. Repeatable.",
    ),
]
Preset = Annotated[
    str | None,
    typer.Option(metavar="paper", help="Prepare the text and set the method as its paper did."),
]
Checkpoint = Annotated[
    str | None,
    typer.Option(metavar="DIR", help="Keep a network's progress here, and resume from it."),
]


class Running:
    spark: Spark
    seed: Seed = 0
