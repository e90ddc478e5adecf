import json

import polars as pl
import pytest
from typer.testing import CliRunner

import isogloss
from isogloss import IsoglossError
from isogloss.cli.app import app
from isogloss.tasks.dialect import BUNDLED_MODEL, CLASSES
from isogloss.tasks.sentiment import BUNDLED_MODELS

SAYINGS = {
    "EGY": "هو انت ليه مش عايز تيجي معانا النهارده",
    "GLF": "وش فيك ما ترد علي ابي اكلمك الحين",
    "IRQ": "شلونكم شباب اني هسه رايح للبيت ماكو شي",
    "LEV": "كيفك شو عم تعمل اشتقتلك كتير",
    "MGH": "علاش ما بغيتيش تجي معانا دابا راه كاين بزاف",
    "MSA": "أكد المتحدث أن الحكومة ستواصل تنفيذ خطتها خلال العام المقبل",
}


def named(*texts, **options):
    return isogloss.dialect(pl.DataFrame({"text": texts}), **options)


def test_plain_cases_in_order():
    table = named(*SAYINGS.values())
    assert table.columns == ["id", "dialect", "confidence"]
    assert table["dialect"].to_list() == list(SAYINGS)


def test_text_that_is_not_arabic_is_empty():
    others = "good morning", "امروز هوا خیلی خوب است", "آج موسم بہت اچھا ہے", "😀"
    assert named(*others).drop("id").null_count().row(0) == (4, 4)
    assert named(*others, "ازيك")["dialect"].to_list() == [None] * 4 + ["EGY"]


def test_the_marks_of_a_tweet_change_nothing():
    text = SAYINGS["LEV"]
    table = named(text, f"@ann {text}!! 😂 #مصر https://example.org/x", "كِيـــفَك " + text[5:])
    assert table["confidence"].n_unique() == 1


def test_below_the_threshold_only_the_dialect_is_empty():
    table = named(SAYINGS["MSA"], "والله", min_confidence=0.9)
    assert table["dialect"].to_list() == ["MSA", None]
    assert table["confidence"][1] < 0.9 <= table["confidence"][0]
    with pytest.raises(IsoglossError, match="90: not a probability"):
        named("والله", min_confidence=90)


def test_a_users_model_has_its_own_classes(tmp_path):
    texts = {"JO": "هسا بدي اروح يا زلمة", "LB": "هلق بدي فل من هون"}
    rows = [(f"{text} {n}", label) for n in range(40) for label, text in texts.items()]
    posts = pl.DataFrame(rows, ["text", "label"], orient="row")
    isogloss.train("dialect", posts, output=tmp_path, label_column="label")
    table = named(*texts.values(), "I want to go now", model=tmp_path)
    assert table["dialect"].to_list() == ["JO", "LB", None]


def test_the_command_writes_a_file(tmp_path):
    pl.DataFrame({"text": [SAYINGS["EGY"], "hello"]}).write_csv(tmp_path / "in.csv")
    arguments = ["dialect", str(tmp_path / "in.csv"), "-o", str(tmp_path / "out.parquet")]
    assert CliRunner().invoke(app, arguments).exit_code == 0
    assert pl.read_parquet(tmp_path / "out.parquet")["dialect"].to_list() == ["EGY", None]


def test_bundled_models_are_small_and_match_their_tasks():
    for folder in (BUNDLED_MODEL, *BUNDLED_MODELS.values()):
        assert sum(file.stat().st_size for file in folder.iterdir()) < 10_000_000
    saved = json.loads((BUNDLED_MODEL / "model.json").read_bytes())
    assert saved["settings"]["classes"] == list(CLASSES)
