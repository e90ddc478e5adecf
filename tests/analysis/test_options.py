import polars as pl
import pytest
from grouped_posts import NEWCASTLE, NO_POINT, PERTH, SYDNEY, collection, totals

import isogloss
from isogloss import IsoglossError
from isogloss.synthetic import POST_COLUMNS, generate

pytestmark = pytest.mark.filterwarnings("ignore::isogloss.IsoglossWarning")


def test_the_papers_rule_takes_the_tag_then_the_profile_then_a_mention():
    posts = collection(
        ("a", 11, SYDNEY, "Perth, Australia", "Queues in Brisbane today", 2),
        ("b", 12, NO_POINT, "Perth, Australia", "Queues in Brisbane today", 2),
        ("c", 13, NO_POINT, "Australia", "Queues in Brisbane today", 2),
        ("d", 14, NO_POINT, None, "Queues today", 2),
    )
    analysis = isogloss.analyze(posts, location_rule="paper")
    assert totals(analysis) == {"all": 50, "AU-NSW": 11, "AU-WA": 12, "AU-QLD": 13, "unknown": 14}
    with pytest.raises(IsoglossError, match="--signals: does not apply"):
        isogloss.analyze(posts, location_rule="paper", signals="text")


@pytest.mark.parametrize("rule", ["model", "paper"])
def test_capitals_stand_beside_their_states_and_expose_nobody_outside(rule):
    posts = collection(
        ("a", 20, SYDNEY, None, "I hate this awful day", 2),
        ("b", 15, NEWCASTLE, None, "I love this wonderful day", 2),
        ("c", 20, PERTH, None, "hello", 2),
        ("d", 2, (-33.33, 115.64), None, "hello", 2),
    )
    analysis = isogloss.analyze(posts, capitals=True, location_rule=rule)
    capitals = {row["city"]: row for row in analysis.run["capitals"] if row["period"] == "all"}
    state = analysis.estimates.filter(region="AU-NSW", period="all", topic="all")
    assert capitals["Sydney"]["authors"] == 20
    assert capitals["Sydney"]["negative"] > state["negative"].item() + 0.25
    assert (capitals["Perth"]["authors"], capitals["Perth"]["note"]) == (None, "withheld")


def test_a_capital_counts_those_who_give_it_in_every_week(synthetic):
    analysis = isogloss.analyze(synthetic.select(POST_COLUMNS), capitals=True)
    denver = analysis.tables.capitals.filter(city="Denver").drop_nulls("authors")
    both = denver.join(analysis.estimates.filter(topic="all"), on=["region", "period"])
    assert both.height > 5
    assert (both["authors"] / both["authors_right"]).is_between(0.15, 0.5).all()


def test_rates_per_resident():
    posts = collection(("a", 80, SYDNEY, None, "hello", 2), ("b", 20, PERTH, None, "hello", 2))
    estimates = isogloss.analyze(posts, per_resident=True).estimates.filter(period="all")
    rates = dict(estimates.select("region", "per_100k").rows())
    assert rates["all"] is None
    assert rates["AU-NSW"] == pytest.approx(1, rel=0.2)


def test_labelled_authors_who_lean_to_some_states_do_not_skew_the_counts():
    posts = generate(8000, seed=4)
    number = pl.col("author").str.extract(r"(\d+)").cast(int)
    favoured = pl.col("true_region").is_in(["US-CO", "US-GA", "US-WA"])
    posts = posts.with_columns(
        pl.when(favoured | (number % 4 == 0)).then("profile_location").name.keep(),
        pl.col("text").str.replace(r"^@\w+", ""),
    )
    analysis = isogloss.analyze(posts.select(POST_COLUMNS))
    truth = dict(posts.group_by("true_region").agg(pl.n_unique("author")).rows())
    found = totals(analysis)
    assert sum(abs(found[region] - count) for region, count in truth.items()) / 2 / 8000 < 0.05
    assert analysis.run["corrections"]["skew"] > 0.4


class TestLabelledSample:
    posts = generate(1500, seed=3)
    sample = posts.head(900).select("text", sentiment="true_mood")
    keywords = {"water": ["flood", "storm", "rain"]}  # noqa: RUF012

    def analyze(self, sample, **options):
        return isogloss.analyze(self.posts.select(POST_COLUMNS), correct_with=sample, **options)

    def test_mood_becomes_the_share_that_the_user_would_label_so(self):
        whole = self.analyze(self.sample).estimates.row(0, named=True)
        by_author = self.posts.group_by("author").agg((pl.col("true_mood") == "negative").mean())
        assert whole["negative_low"] < by_author["true_mood"].mean() < whole["negative_high"]
        assert whole["negative_high"] - whole["negative_low"] < 0.06

    def test_keywords_that_miss_posts_are_made_up_for(self):
        true = pl.col("true_topic") == "floods"
        topic = pl.when(true).then(pl.lit("Water")).otherwise(pl.lit("none"))
        sample = self.posts.sample(3000, seed=0).select("text", topic=topic)
        found = self.analyze(sample, topic_keywords=self.keywords).topics.row(0, named=True)
        assert found["posts"] == pytest.approx(self.posts.filter(true).height, rel=0.08)

    @pytest.mark.parametrize(
        ("change", "cause"),
        [
            (lambda sample: sample.drop("text"), "needs text"),
            (lambda sample: sample.drop("sentiment"), "no post has a label"),
            (lambda sample: sample.head(6), "Label more"),
            (lambda sample: sample.with_columns(pl.col("sentiment").shuffle(0)), "hardly tell"),
            (lambda sample: sample.with_columns(weight=-1), "above 0"),
            (lambda sample: sample.with_columns(topic=99), "99 is not one of the"),
        ],
    )
    def test_a_sample_that_cannot_serve_is_refused(self, change, cause):
        with pytest.raises(IsoglossError, match=cause):
            self.analyze(change(self.sample))


def test_no_given_file_is_written_over(tmp_path):
    labels = tmp_path / "estimates.csv"
    labels.write_text("author,region\na0,AU-NSW\n")
    with pytest.raises(IsoglossError, match="is also an input"):
        isogloss.analyze(
            collection(("a", 1, SYDNEY, None, "hi", 2)), labels=labels, output=tmp_path
        )


def test_the_record_names_files_and_filters_but_no_folder(tmp_path):
    labels = tmp_path / "homes.csv"
    labels.write_text("author,region\na0,AU-NSW\n")
    posts = collection(("a", 12, SYDNEY, None, "hi", 2))
    analysis = isogloss.analyze(posts, labels=labels, since="2020-03-01")
    assert analysis.run["settings"]["labels"] == "homes.csv"
    assert analysis.run["settings"]["filters"] == {"since": "2020-03-01"}
    assert str(tmp_path) not in analysis.report


def test_arabic_authors_are_counted_by_dialect_in_each_region():
    cairo, riyadh = (30.04, 31.24), (24.71, 46.68)
    egyptian, standard = (
        "انا مش عايز اروح النهارده عشان الجو وحش اوي",
        "أعلنت وزارة الصحة اليوم عن تسجيل حالات جديدة في البلاد",
    )
    posts = collection(
        ("a", 30, cairo, None, egyptian, 2),
        ("b", 10, cairo, None, standard, 2),
        ("c", 25, riyadh, None, standard, 2),
        ("d", 15, riyadh, None, "What a day", 2),
    )
    shown = isogloss.analyze(posts).tables.dialects.drop_nulls("share")
    shares = {
        (region, name): share for region, name, share in shown["region", "dialect", "share"].rows()
    }
    assert shares["EG-C", "EGY"] == 0.75
    assert shares["all", "MSA"] == pytest.approx(35 / 65, abs=1e-4)
