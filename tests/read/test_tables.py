import io
import json
from datetime import UTC, date, datetime

import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from read.made_up import FIRST_ID, lines, read_source, tweet

import isogloss
from isogloss.errors import IsoglossError
from isogloss.read import parse_points, read_table


def test_text_is_all_that_is_needed(read):
    result = read("text\nfirst @Bob\nsecond\n", lines({"text": "third"}))
    assert result["id"] == result["author"] == result["handle"] == ["0", "1", "2"]
    assert (result["mentions"], result.has_authors) == ([["bob"], [], []], False)


def test_a_post_with_no_author_is_nobody_elses(read):
    assert len(set(read("author,text\n1,a\n,b\nNA,c\nNA,d\n")["author"])) == 4


def test_named_and_extra_columns(read):
    result = read(
        "Was,text,Wer,Label\nhi,no,@ann,good\n", column=["text=was", "author=Wer"], extra=("label",)
    )
    assert result.only("text", "author", "handle", "label") == ("hi", "ann", "ann", "good")
    nested = read(lines({"m": {"نص": "hi"}}), column={"text": "m.نص"})
    assert nested["text"] == ["hi"]


@pytest.mark.parametrize("content", ["id,text\n1,a\n", '{"id": 1, "text": "a"}'])
def test_a_named_column_must_exist(read, content):
    with pytest.raises(IsoglossError, match="no column who among id, text"):
        read(content, column="author=who")


@pytest.mark.parametrize(
    "options",
    [
        {"colum": "text=a"},
        {"column": "text"},
        {"column": "txt=a"},
        {"timezone": "Mars/Olympus"},
        {"since": "May"},
        {"date_order": "ydm"},
        {"encoding": "hex"},
        {"lang": "klingonese"},
    ],
)
def test_a_bad_option_is_named(read, options):
    with pytest.raises(IsoglossError, match=next(iter(options)).replace("_", "-")):
        read("text\na\n", **options)


def test_a_blank_text_is_kept_and_counted(read):
    result = read("id,text\n1,\n2,NA\n")
    assert (result["text"], result.counts("repairs")) == (["", "NA"], {"no text": 1})


def test_markup_becomes_plain_text(read):
    result = read(
        "text\n<p>a &amp; b<br>&#x1F600;</p>\nI <3 x<y &amp;lt; &notes; <sigh>\ndon\x92t\n"
    )
    assert result["text"] == ["a & b\n😀", "I <3 x<y &lt; &notes; <sigh>", "don’t"]


@pytest.mark.parametrize("convert", [lambda f: f, pl.DataFrame.lazy, pl.DataFrame.to_pandas])
def test_frames(convert):
    frame = pl.DataFrame(
        {
            "id": [FIRST_ID, 2],
            "user": [7.0, None],
            "text": pl.Series(["a", "b"], dtype=pl.Categorical),
            "created_at": pl.Series([datetime(2021, 1, 4), None]).dt.replace_time_zone(
                "Asia/Tokyo"
            ),
            "mentions": [["Bob"], None],
        }
    )
    assert read_source(convert(frame)).table.select(
        "id", "author", "text", "created_at", "mentions"
    ).row(0) == (*(str(FIRST_ID), "7", "a", datetime(2021, 1, 3, 15, tzinfo=UTC), ["bob"]),)


def test_tweets_in_parquet_or_pandas_are_still_tweets(read):
    tweets = [
        tweet(0, coordinates={"coordinates": [4.9, 52.4]}),
        tweet(1, retweeted_status=tweet(2)),
    ]
    parquet = io.BytesIO()
    pl.DataFrame(tweets).write_parquet(parquet)
    expected = read(lines(*tweets)).table
    assert read(parquet.getvalue()).table.equals(expected)
    assert read_source(pd.DataFrame(tweets)).table.equals(expected)


def test_a_table_flattened_by_pandas(read):
    tweets = [
        tweet(0, coordinates={"coordinates": [4.9, 52.4]}),
        tweet(1, retweeted_status=tweet(2)),
    ]
    result = read(pd.json_normalize(tweets).to_csv())
    assert result.table.drop("platform").equals(read(lines(*tweets)).table.drop("platform"))


@pytest.mark.parametrize("orient", ["columns", "index", "split", "records", "table", "lists"])
def test_json_tables(read, orient):
    columns = {"id": [FIRST_ID, 2], "text": ["a", "b"]}
    text = (
        json.dumps(columns) if orient == "lists" else pd.DataFrame(columns).to_json(orient=orient)
    )
    assert read(text).table.select("id", "text").rows() == [(str(FIRST_ID), "a"), ("2", "b")]


def test_workbook(read):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yy hh:mm"}) as book:
        book.add_worksheet("About").write_row(0, 0, ["Collected in January"])
        sheet = book.add_worksheet("Posts")
        sheet.write_row(1, 1, ["My export"])
        sheet.write_row(3, 1, ["ID", "Text", "Date", "Lat", "Lon", "Is Retweet"])
        sheet.write_row(
            4, 1, [str(FIRST_ID), "NA", datetime(2021, 2, 1, 23, 30), 52.123456, 4, True]
        )
        sheet.write_row(6, 1, [12, 2020, date(2021, 2, 2), "north", 4, False])
    result = read(file.getvalue())
    assert result.table.select("id", "text", "created_at", "lat", "is_repost").rows() == [
        (str(FIRST_ID), "NA", datetime(2021, 2, 1, 23, 30, tzinfo=UTC), 52.123456, True),
        ("12", "2020", datetime(2021, 2, 2, tzinfo=UTC), None, False),
    ]
    assert result.ledger["repairs"][0]["lines"] == [7]


@pytest.mark.filterwarnings("ignore::isogloss.errors.IsoglossWarning")
@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_our_own_output_reads_back(save, tmp_path, suffix):
    texts = ["=1+1", "@Bob hi", "'-x", "a &amp;lt; &lt;b&gt;", 'two\n"lines"', "NA", "\\n", "ا ب"]
    tag = {"place_type": "admin", "full_name": "Erongo", "country_code": "NA"}
    source = save(lines(*(tweet(n, text, place=tag) for n, text in enumerate(texts)), {"text": ""}))
    written = isogloss.convert(source, output=tmp_path / f"posts.{suffix}")
    assert read_source(tmp_path / f"posts.{suffix}").table.equals(written)


def test_read_table(save):
    table = read_table(
        save("Homes\n\n Author ;LAT;Lon;Note\nann;52,4;4,9; x\nbob;0;0;\n".encode("utf-16"))
    )
    assert parse_points(table).rows(named=True) == [
        {"author": "ann", "lat": 52.4, "lon": 4.9, "note": "x"},
        {"author": "bob", "lat": None, "lon": None, "note": None},
    ]
    assert read_table(save(lines({"Author": 7, "home_region": "US-TX"}))).rows(named=True) == [
        {"author": "7", "home_region": "US-TX"}
    ]
    assert read_table(save("ann\t1.5\t2\n")).columns == ["author", "lat", "lon"]
    with pytest.raises(IsoglossError, match="line 3"):
        read_table(save("author,region\nann,US-TX\nbob\n"))
