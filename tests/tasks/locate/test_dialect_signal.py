import numpy as np
import polars as pl
import pytest

import isogloss
from isogloss.tasks.dialect import CLASSES
from isogloss.tasks.locate.dialects import Dialects
from isogloss.tasks.locate.signals.dialect import COUNTRIES

SAYINGS = {
    "EGY": "انا مش عارف اعمل ايه دلوقتي عشان الدنيا زحمة اوي",
    "GLF": "وش السالفة يا رجال ابغى اروح الحين بس ما ادري وين",
    "IRQ": "شلونك عيني شكو ماكو اني هسه كلش تعبان",
    "LEV": "شو بدك تعمل هلق ما بعرف ليش هيك كتير زعلان",
    "MGH": "واش كاين شي حاجة دابا بغيت نمشي بزاف ديال الناس",
    "MSA": "أعلنت الوزارة أن الاجتماع سيعقد يوم الخميس لمناقشة الميزانية",
}


def test_sums_merge_and_msa_posts_cast_no_vote():
    rows = [[0.75, 0, 0, 0, 0, 0.25], [0.25, 0, 0, 0, 0, 0.75], [None] * 6]
    chances = pl.DataFrame(rows, dict.fromkeys(CLASSES, pl.Float32), orient="row")
    batches = [np.int32([4, 4, 7]), np.int32([4, 2, 2])]
    dialects = Dialects.merge(Dialects.count(chances, rows) for rows in batches)
    assert dialects.sums.select("row", "posts", "EGY", "MSA").rows() == [
        (2, 1, 0.25, 0.75),
        (4, 3, 1.75, 1.25),
    ]
    assert dialects.votes.select("row", "EGY").rows() == [(4, 1.5)]


@pytest.mark.filterwarnings("ignore::isogloss.IsoglossWarning")
def test_without_labels_a_dialect_points_to_its_countries_and_msa_nowhere():
    posts = pl.DataFrame({"author": [*SAYINGS], "text": [*SAYINGS.values()]})
    located = isogloss.locate(posts, min_confidence=0, signals="dialect")
    for dialect, country, evidence in located.select("author", "country", "evidence").rows():
        assert evidence == ("prior" if dialect == "MSA" else "dialect")
        assert dialect == "MSA" or country in COUNTRIES[dialect]


@pytest.mark.filterwarnings("ignore::isogloss.IsoglossWarning")
def test_a_trained_locator_uses_dialects_that_its_labelled_authors_never_wrote():
    homes = [(30.04, 31.24), (33.31, 44.36)] * 15  # Cairo and Baghdad
    labelled = [(f"a{n}", SAYINGS["MSA"], *home) for n, home in enumerate(homes)]
    others = [(name, SAYINGS[name], None, None) for name in ("EGY", "IRQ")]
    posts = pl.DataFrame(labelled + others, ["author", "text", "lat", "lon"], orient="row")
    located = isogloss.locate(posts).filter(pl.col("author").is_in(["EGY", "IRQ"]))
    assert located.sort("author")["country"].to_list() == ["EG", "IQ"]
