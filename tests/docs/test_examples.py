"""The manual's examples run, page by page, on small made-up files, and print what it shows."""

import json
import re
import shutil
import sys

import polars as pl
import pytest
from labelled_posts import COUNTRIES, labelled
from manual import PAGES, blocks, commands

import isogloss
from isogloss.cli.app import main
from isogloss.synthetic import POST_COLUMNS, flood_calls, generate

pytestmark = pytest.mark.filterwarnings("ignore::isogloss.IsoglossWarning")

# These are only parsed, in test_pages.py.
NOT_RUN = {
    "a cluster": r"spark|://|isogloss[ .]stream",
    "a live service": r"collect[ (\"]+(x|bluesky)\b|analyze posts/",
    "a download": r"UBC-NLP/|cardiffnlp/|google_wsd/",
    "a person": r"review\.csv",
    "dozens of fits": r"--sweep (embeddings|depth)(?!=)",
}
NUMBER = re.compile(r"(?<![\w-])-?\d[\d.]*")


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, truth = tmp_path_factory.mktemp("files"), generate(300)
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
    for name in ("posts.jsonl", "tweets/1.jsonl"):
        (folder / name).parent.mkdir(exist_ok=True)
        posts.write_ndjson(folder / name)
    west = [[-125, 30], [-110, 30], [-110, 49], [-125, 49], [-125, 30]]
    area = {"properties": {"name": "West"}, "geometry": {"type": "Polygon", "coordinates": [west]}}
    areas = {"type": "FeatureCollection", "features": [{"type": "Feature", **area}]}
    (folder / "districts.geojson").write_text(json.dumps(areas))
    return folder


def steps(page):
    """Yield each Python block, or each command's words, with the output that the page shows."""
    for language, code, shown in blocks(page):
        parts = [code] if language == "python" else list(commands(code))
        for part in parts:
            text = part if language == "python" else " ".join(part)
            is_ours = language == "python" or part[0] in ("isogloss", "cp")
            if is_ours and not any(re.search(pattern, text) for pattern in NOT_RUN.values()):
                yield part, shown if part is parts[-1] else None


@pytest.mark.parametrize("page", [p for p in PAGES if any(steps(p))], ids=lambda page: page.name)
def test_a_page_runs(page, files, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "files"))
    names = {"isogloss": isogloss, "frame": pl.read_csv("labelled.csv")}
    for step, shown in steps(page):
        if isinstance(step, str):
            exec(step, names)
        elif step[0] == "cp":
            shutil.copy(*step[1:])
        else:
            monkeypatch.setattr(sys, "argv", step)
            with pytest.raises(SystemExit) as ending:
                main()
            assert ending.value.code == 0, (step, capsys.readouterr().err)
        printed = "".join(capsys.readouterr())
        if shown:
            assert NUMBER.sub("#", printed).split() == NUMBER.sub("#", shown).split()
            # Other processors round differently.
            assert numbers(printed) == pytest.approx(numbers(shown), rel=0.03, abs=0.015)


def numbers(text):
    return [float(number) for number in NUMBER.findall(text)]
