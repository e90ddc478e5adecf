"""Running the manual's examples on small made-up files."""

import json
import re
import shutil
import sys

import polars as pl
import pytest
from labelled_posts import COUNTRIES, labelled
from manual import blocks, commands

import isogloss
from isogloss.cli.app import main
from isogloss.synthetic import POST_COLUMNS, flood_calls, generate

# These are only parsed, in docs/test_pages.py.
NEVER_RUN = {
    "a live service": r"collect[ (\"]+(x|bluesky)\b|analyze posts/",
    "a download": r"UBC-NLP/|cardiffnlp/|google_wsd/",
    "a person": r"review\.csv",
    "dozens of fits": r"--sweep (embeddings|depth)(?!=)",
}
_NUMBER = re.compile(r"(?<![\w-])-?\d[\d.]*")


def write_files(folder):
    """Write each file that an example names."""
    truth = generate(300)
    posts, voices = truth.select(POST_COLUMNS), labelled(COUNTRIES, 120)
    part = pl.when(pl.col("author").str.contains("[01]$")).then(pl.lit("test"))
    tables = {
        "posts.csv": posts.with_columns(state=truth["true_region"], part=part),
        "users.csv": posts.select("profile_location", hometown="profile_location").drop_nulls(),
        "labelled.csv": labelled(size=120),
        "cases.csv": flood_calls(),
        "arabic.csv": voices.with_columns(country="label", split=part),
        **dict.fromkeys(["new_posts.csv", "extra.csv", "march.csv", "april.csv"], posts),
    }
    for name, table in tables.items():
        table.write_csv(folder / name)
    for name in ("posts.jsonl", "tweets/1.jsonl", "archive/1.jsonl"):
        (folder / name).parent.mkdir(exist_ok=True)
        posts.write_ndjson(folder / name)
    west = [[-125, 30], [-110, 30], [-110, 49], [-125, 49], [-125, 30]]
    area = {"properties": {"name": "West"}, "geometry": {"type": "Polygon", "coordinates": [west]}}
    areas = {"type": "FeatureCollection", "features": [{"type": "Feature", **area}]}
    (folder / "districts.geojson").write_text(json.dumps(areas))


def steps(page, rewrite=str):
    """Yield each Python block, or each command's words, with the output that the page shows."""
    for language, code, shown in blocks(page):
        is_python = language == "python"
        parts = [rewrite(code)] if is_python else list(commands(rewrite(code)))
        for part in parts:
            is_ours = is_python or part[0] in ("isogloss", "cp")
            if is_ours and not re.search("|".join(NEVER_RUN.values()), _text(part)):
                yield part, shown if part is parts[-1] else None


def needs_cluster(step):
    return bool(re.search("spark|://", _text(step[0])))


def _text(part):
    return part if isinstance(part, str) else " ".join(part)


def run(steps, monkeypatch, capsys):
    """Run a page's steps in order, in the current folder."""
    names = {"isogloss": isogloss, "frame": pl.read_csv("labelled.csv")}
    for step, shown in steps:
        if isinstance(step, str):
            exec(step, names)
        elif step[0] == "cp":
            shutil.copy(*step[1:])
        else:
            monkeypatch.setattr(sys, "argv", step)
            with pytest.raises(SystemExit) as ending:
                main()
            assert ending.value.code == 0, f"{' '.join(step)}: {capsys.readouterr().err}"
        printed = "".join(capsys.readouterr())
        if shown:
            assert _NUMBER.sub("#", printed).split() == _NUMBER.sub("#", shown).split(), printed
            # Other processors round differently.
            assert _numbers(printed) == pytest.approx(_numbers(shown), rel=0.03, abs=0.015), printed


def _numbers(text):
    return [float(number) for number in _NUMBER.findall(text)]
