"""The card of a classifier that a user has trained."""

import re
from typing import Any

import polars as pl

from isogloss.classify.model import TextModel
from isogloss.classify.task import TextTask
from isogloss.compare.text import commonest_class
from isogloss.compare.text.examples import Examples
from isogloss.compare.text.marking import Marked, chances_of
from isogloss.compare.text.metrics import metrics
from isogloss.errors import warn
from isogloss.privacy import MIN_AUTHORS

_CARD = """# A {task} model trained with isogloss

Method `{method}`{preset}, fitted to {posts:,} labelled posts. Apply it with
`isogloss {task} INPUT --model FOLDER`.

| Class | Training posts |
|---|---|
{classes}

Languages of the training text: {languages}. Settings: {settings}; seed {seed}.
{calibration}

## Held-out figures

{figures}

## Limits

{privacy}

It knows the subjects and time of its posts, and the habits of whoever labelled them. On others it
is less accurate, and less well calibrated.
"""
_PRIVACY = (
    f"It holds no post and no author's row, and learned no word that fewer than {MIN_AUTHORS} "
    "authors used. Where the input named no authors, each post counted as one."
)
_ENCODER_PRIVACY = (
    "It is a fine-tuned copy of a pretrained encoder, whose terms apply to it. Such a network can "
    "memorise texts, so share it only as you would share the posts."
)
_PRIORS = {"dev": "for their mix of classes", "equal": "as if each class were as common"}
_HELD_OUT = {
    "test": "test posts, which had no part in training",
    "dev": "dev posts. They were not fitted on, but they set the calibration and any early stop, "
    "so new posts will score a little lower",
}


def summarise(task: TextTask, model: TextModel, examples: Examples) -> dict[str, Any]:
    """Return the labels learned from, and the figures on test if there is one, else on dev."""
    counts = dict(examples.part("train")["label"].value_counts().iter_rows())
    summary: dict[str, Any] = {
        "labels": {name: counts[name] for name in model.classes},
        "languages": examples.languages(),
        "dev_posts": examples.part("dev").height,
        "held_out": None,
    }
    part = next((name for name in _HELD_OUT if examples.part(name).height), None)
    if part:
        rows = examples.part(part)
        table = metrics(Marked.of(task, chances_of(model), rows, examples.classes), model.seed)
        figures = {name: list(ends) for name, *ends in table.iter_rows() if name != "answered"}
        guess = commonest_class(examples, rows).rows.select(pl.col("answer") == pl.col("label"))
        summary["held_out"] = {
            "part": part,
            "posts": int(figures.pop("posts")[0]),
            "metrics": figures,
            "commonest_class_accuracy": guess.mean().item(),
        }
        if "auc" in figures and figures["auc"][1] <= 0.5:
            warn(
                f"On {rows.height:,} held-out posts the model is not clearly better than chance. "
                f"It learns only words that {MIN_AUTHORS} authors used, so label more posts."
            )
    return summary


def card(task: TextTask, model: TextModel, summary: dict[str, Any]) -> str:
    calibration = "Too few posts were held out to calibrate its probabilities."
    if summary["dev_posts"]:
        calibration = (
            f"Its probabilities are calibrated on {summary['dev_posts']:,} dev posts, "
            f"{_PRIORS[model.priors]}."
        )
    settings = ", ".join(f"{name}={value}" for name, value in model.settings.items())
    return _CARD.format(
        task=task.name,
        method=model.method,
        preset=f" with `--preset {model.preset}`" if model.preset else "",
        posts=sum(summary["labels"].values()),
        classes="\n".join(f"| {_text(name)} | {n:,} |" for name, n in summary["labels"].items()),
        languages=", ".join(summary["languages"]) or "not identified",
        settings=_text(settings) or "none",
        seed=model.seed,
        calibration=calibration,
        figures=_figures(summary["held_out"]),
        privacy=_ENCODER_PRIVACY if model.method == "encoder" else _PRIVACY,
    )


def _figures(held_out: dict[str, Any] | None) -> str:
    if not held_out:
        return "Too few posts were held out to measure any."
    rows = (
        f"| {_text(name)} | {value:.3f} | {low:.3f} to {high:.3f} |"
        for name, (value, low, high) in held_out["metrics"].items()
    )
    lead = (
        f"On {held_out['posts']:,} {_HELD_OUT[held_out['part']]}. Always answering the commonest "
        f"class has an accuracy of {held_out['commonest_class_accuracy']:.3f}. Precision, recall, "
        "F1 and AUC without a class's name are means over the classes.\n"
    )
    return "\n".join([lead, "| Metric | Value | 90% interval |", "|---|---|---|", *rows])


def _text(text: str) -> str:
    """Keep a user's words from being read as Markdown or HTML."""
    return re.sub(r"[\\`*\[\]<>|&]", r"\\\g<0>", text)
