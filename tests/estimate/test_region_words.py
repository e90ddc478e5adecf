import numpy as np
import polars as pl
import pytest
from scipy.sparse import csr_array

from isogloss.estimate.region_sample import sample_by_region
from isogloss.estimate.region_words import region_words, telling_words
from isogloss.places.atlas import load_atlas
from isogloss.posts import Posts
from isogloss.tasks.locate.roster import Roster
from isogloss.tasks.locate.whereabouts import Whereabouts

REGIONS = ["US-TX", "US-NY", "unknown"]
FILLER = [
    f"{start}{end}"
    for start in ("bal", "cor", "dun", "fim", "gop")
    for end in "abcdefghijklmnopqrst"
]
TEXAN, NEW_YORKER = [1, 0, 0], [0, 1, 0]


def found(*groups, published=REGIONS, size=60_000):
    """A group is (authors, posts each, chances, words). Each region has 1,000 more authors."""
    random, rows, chances = np.random.default_rng(0), [], []
    for authors, posts, chance, words in [(1000, 1, TEXAN, ""), (1000, 1, NEW_YORKER, ""), *groups]:
        for _ in range(authors):
            fillers = (" ".join(random.choice(FILLER, 3)) for _ in range(2 * posts))
            rows += [(str(len(chances)), f"{a} {words} {next(fillers)}") for a in fillers]
            chances.append(chance)
    frame = pl.DataFrame(rows, ["author", "text"], orient="row").with_columns(
        handle="author", lang=pl.lit("en"), created_at=pl.lit(None, pl.Datetime("us", "UTC"))
    )
    posts = Posts.of(frame)
    where = Whereabouts(pl.Series(REGIONS), csr_array(np.array(chances, np.float32)))
    sample = sample_by_region(posts, Roster.of(posts), where, published, size=size)
    words = region_words(sample, where.regions, load_atlas())
    return words.select("region", "word").rows()


def test_the_log_odds_by_hand():
    # The prior is 1000 * 60 / 2000 = 30 uses: odds of 80 / 1920 against 40 / 1960.
    z = np.log(80 / 1920 / (40 / 1960)) / np.sqrt(1 / 80 + 1 / 40)
    words = telling_words(csr_array(np.array([[50, 950], [10, 990]])))
    assert words.filter(row=0).rows() == [(0, 0, pytest.approx(z))]


def test_a_local_word_is_found_and_a_shared_one_is_not():
    groups = [(80, 1, TEXAN, "brisket"), (80, 1, TEXAN, "coffee"), (80, 1, NEW_YORKER, "coffee")]
    assert found(*groups) == [("US-TX", "brisket")]


@pytest.mark.parametrize(
    "group",
    [
        (9, 8, TEXAN, "brisket"),
        (200, 1, [0.4, 0.3, 0.3], "brisket"),
        (80, 1, [0, 0, 1], "brisket"),
        (80, 1, TEXAN, "@brisket"),
        (80, 1, TEXAN, "https://brisket.example/smoke"),
        (80, 1, TEXAN, "whereas"),
        (80, 1, TEXAN, "in Houston"),
        (200, 1, TEXAN, "win free brisket giveaway click banner"),
    ],
    ids=["few", "unsure", "unplaced", "handle", "link", "stop word", "place", "template"],
)
def test_what_is_not_a_regions_word(group):
    assert found(group) == []


def test_nine_users_are_too_few_however_telling():
    for users, rows in [(9.9, 0), (10, 1)]:
        counts = csr_array(np.array([[users, 100], [20, 10**5]]))
        assert telling_words(counts).filter(row=0).height == rows


def test_a_withheld_region_has_no_words():
    assert found((80, 1, TEXAN, "brisket"), published=["all", "US-NY"]) == []


def test_a_small_region_keeps_its_place_in_a_bounded_sample():
    groups = [(100, 1, TEXAN, "brisket"), (20_000, 1, NEW_YORKER, "")]
    assert found(*groups, size=2000) == [("US-TX", "brisket")]
