import gzip
import json
import warnings
import zipfile

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import isogloss
from isogloss import IsoglossError

pytestmark = pytest.mark.cluster


def tweet(number, author=None, text=None):
    author = number % 50 if author is None else author
    record = {
        "id_str": str(10**17 + number),
        "created_at": "Mon Mar 16 12:00:00 +0000 2020",
        "text": text or f"post {number} about caf\u00e9s",
        "lang": "en",
        "user": {"id_str": str(author), "screen_name": f"u{author}"},
    }
    return json.dumps(record, ensure_ascii=False).encode()


@pytest.fixture
def awkward(tmp_path):
    """Copies, deletions and faults that only show across files, in every way of reading one."""
    folder = tmp_path / "in [1]"
    folder.mkdir()
    lines = [tweet(number) for number in range(3000)]
    lines[1500], lines[2900] = b'{"id_str": "cut', b""
    lines[2000] = tweet(2000).replace("\u00e9".encode(), b"\xe9")
    lines += [tweet(7), json.dumps({"delete": {"status": {"id_str": str(10**17 + 3)}}}).encode()]
    (folder / "a long.jsonl").write_bytes(b"\r\n".join(lines))
    (folder / "b.jsonl.gz").write_bytes(gzip.compress(tweet(8) + b"\n" + tweet(5000, "rare")))
    rows = [f'{n % 7},{n % 28 + 1}/03/2020,"two\nlines {n} na\xefve"' for n in range(4000)]
    (folder / "c.csv").write_bytes("\n".join(["author,date,text", *rows]).encode("cp1252"))
    with zipfile.ZipFile(folder / "d.zip", "w") as archive:
        archive.writestr("one.csv", "id,author,text\n3100,1,an id that is a row's number")
        archive.writestr("two.jsonl", b"\n".join(tweet(n) for n in range(6000, 7000)))
    (folder / "empty.jsonl").touch()
    (folder / "notes.txt").write_text("collected in March")
    return folder


@pytest.fixture
def small_pieces(spark, monkeypatch):
    from isogloss.cluster.batch import pieces

    monkeypatch.setattr(pieces, "SPLIT_BYTES", 50_000)
    monkeypatch.setattr(pieces, "WHOLE_BYTES", 100_000)
    spark.conf.set("spark.sql.files.maxPartitionBytes", 90_000)
    spark.conf.set("spark.sql.files.openCostInBytes", 0)
    yield
    for name in ("maxPartitionBytes", "openCostInBytes"):
        spark.conf.unset(f"spark.sql.files.{name}")


def converted(source, ledger, **options):
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always", isogloss.IsoglossWarning)
        table = isogloss.convert(source, ledger=ledger, **options)
    messages = [str(w.message) for w in said if w.category is isogloss.IsoglossWarning]
    return table, json.loads(ledger.read_text()), messages


def test_rows_ledger_and_warning_are_those_of_one_machine(spark, small_pieces, awkward, tmp_path):
    here = converted(awkward, tmp_path / "here.json", min_posts=2)
    there = converted(awkward, tmp_path / "there.json", min_posts=2, spark=spark)
    assert_frame_equal(there[0], here[0])
    assert there[1:] == here[1:]
    assert [here[1][name] for name in ("duplicates", "filtered", "rejected")] == [2, 2, 1]
    assert "row-3100" in here[0]["id"]


def test_a_spark_frame_goes_in_and_comes_out(spark):
    rows = [(str(n), "I love this" if n % 2 else "this is awful", "en") for n in range(100)]
    frame = spark.createDataFrame(rows, "id string, text string, lang string")
    scored = isogloss.spark.sentiment(frame)
    expected = isogloss.sentiment(pl.DataFrame(rows, frame.columns, orient="row"))
    assert_frame_equal(pl.DataFrame(scored.toArrow()), expected, check_dtypes=False)


def test_hdfs_holds_the_input_and_the_outputs(spark, hdfs, tmp_path):
    folder, lines = hdfs.new_folder(), b"\n".join(tweet(n, text="=1+1") for n in range(40))
    hdfs.write(f"{folder}/in/posts.jsonl", lines)
    (tmp_path / "posts.jsonl").write_bytes(lines)
    expected = isogloss.convert(tmp_path / "posts.jsonl", output=tmp_path / "posts.csv")

    isogloss.spark.convert(f"{folder}/in/*.jsonl", output=f"{folder}/t.parquet", spark=spark)
    again = isogloss.convert(
        f"{folder}/t.parquet", output=f"{folder}/t.csv", ledger=f"{folder}/l.json", spark=spark
    )
    assert_frame_equal(again, expected)
    assert hdfs.read(f"{folder}/t.csv") == (tmp_path / "posts.csv").read_bytes()
    assert json.loads(hdfs.read(f"{folder}/l.json"))["kept"] == 40
    assert sorted(hdfs.names(folder)) == ["in", "l.json", "t.csv", "t.parquet"]

    with pytest.raises(IsoglossError, match="is also an input"):
        isogloss.convert(f"{folder}/t.parquet", output=f"{folder}/t.parquet", spark=spark)
    with pytest.raises(IsoglossError, match="no such file or folder"):
        isogloss.convert(f"{folder}/none", output=f"{folder}/t.csv", spark=spark)
    hdfs.write(f"{folder}/mine.parquet/notes.txt", b"keep")
    with pytest.raises(IsoglossError, match=r"holds notes\.txt"):
        isogloss.convert(f"{folder}/in", output=f"{folder}/mine.parquet", spark=spark)


def test_a_fault_on_an_executor_is_one_message_and_spares_the_output(spark, tmp_path):
    source, output = tmp_path / "posts.csv", tmp_path / "out.csv"
    source.write_text("when,body_html\n1,2\n")
    output.write_text("earlier")
    with pytest.raises(IsoglossError) as here:
        isogloss.convert(source)
    with pytest.raises(IsoglossError) as there:
        isogloss.convert(source, output=output, spark=spark)
    assert str(there.value) == str(here.value)
    assert output.read_text() == "earlier"
