import pytest

from isogloss.errors import IsoglossError

TABLE = """id,author,date,lang,followers,text
0,ann,2020-03-01T23:30Z,en,5,Got the #Flu
1,ann,2020-03-02T12:00Z,en-GB,5,RT @bob: vaccines work
2,bob,2020-03-03T12:00Z,fr,"1,200",fluide
3,cy,,ar,,بالكورونا
"""


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({"keyword": "flu"}, "0"),
        ({"keyword": ["vaccin*,كورونا", "got  the"]}, "013"),
        ({"lang": "English,ar"}, "013"),
        ({"since": "2020-03-02"}, "12"),
        ({"since": "2020-03-02", "timezone": "Europe/Amsterdam"}, "012"),
        ({"until": "2020-03-02"}, "01"),
        ({"until": "2020-03-02T12:00"}, "0"),
        ({"min_posts": 2}, "01"),
        ({"min_followers": 6}, "23"),
        ({"max_followers": 1000}, "013"),
        ({"reposts": False}, "023"),
    ],
)
def test_filters(read, options, kept):
    result = read(TABLE, **options)
    assert (result["id"], result.ledger["filtered"]) == (list(kept), 4 - len(kept))


def test_posts_are_counted_after_the_other_filters(read):
    with pytest.raises(IsoglossError, match=r"no posts are left.*--min-posts"):
        read(TABLE, min_posts=2, reposts=False)
    assert read(TABLE, min_posts=2, reposts=False, allow_empty=True).table.is_empty()


def test_language_is_identified_only_where_none_is_given(read):
    french = "Je ne sais pas pourquoi il pleut toujours le dimanche"
    table = f"text,lang\n{french},de\n{french},und\n{french},\n"
    assert read(table)["lang"] == ["de", "fr", "fr"]
    assert read(table, language=False)["lang"] == ["de", None, None]


def test_a_follower_limit_needs_follower_counts(read):
    with pytest.raises(IsoglossError, match="no follower counts"):
        read("text\na\n", max_followers=10)
