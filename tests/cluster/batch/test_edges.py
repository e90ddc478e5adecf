import socket

import pytest

import isogloss
from isogloss import IsoglossError

pytestmark = pytest.mark.cluster


@pytest.fixture
def posts(tmp_path):
    path = tmp_path / "posts.csv"
    path.write_text("text,mine\nhello there,1\n")
    return path


@pytest.fixture
def closed_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield unused.getsockname()[1]


def test_an_input_is_spared_under_a_linked_name(spark, posts, tmp_path):
    (tmp_path / "link").symlink_to(tmp_path)
    with pytest.raises(IsoglossError, match="is also an input"):
        isogloss.convert(posts, output=tmp_path / "link" / posts.name, spark=spark)
    assert "mine" in posts.read_text()


def test_a_frames_columns_may_have_dots_and_namesakes(spark):
    frame = spark.sql(
        "select id, 'hi' text, 'Leeds' `user.location`, 0 id, map('a', 1) m from range(0, 3, 1, 2)"
    )
    table = isogloss.convert(frame, column={"profile_location": "user.location"})
    assert table.select("id", "profile_location").rows() == [(str(n), "Leeds") for n in range(3)]


def test_a_frames_piece_keeps_its_number_when_a_later_stage_makes_it_again(spark):
    from isogloss.cluster.batch.first_pass import first_pass
    from isogloss.cluster.batch.pieces import frame_pieces
    from isogloss.read.options import check_options

    frame = spark.sql("select 'hi' text, 'en' lang from range(0, 1, 1, 1)")
    parts = first_pass(*frame_pieces(frame), check_options({}))
    parts.release()
    assert {item.task for item in (parts + parts).collect()} == {(0, 0)}


def test_a_store_that_cannot_be_reached_is_named(spark, posts, closed_port):
    for address in (f"hdfs://127.0.0.1:{closed_port}/", "hdsf://127.0.0.1/"):
        with pytest.raises(IsoglossError, match=f"{address}: cannot be reached"):
            isogloss.convert(address, spark=spark)
    with pytest.raises(IsoglossError, match=r"out\.csv: cannot be reached.*Connection refused"):
        isogloss.convert(posts, output=f"hdfs://127.0.0.1:{closed_port}/out.csv", spark=spark)


def test_a_master_that_does_not_answer_is_refused_at_once(closed_port):
    from isogloss.cluster.session import check_master

    for master in (f"spark://127.0.0.1:{closed_port}", "spark://127.0.0.1", "spark://127.0.0.1:x"):
        with pytest.raises(IsoglossError, match="no master answers"):
            check_master(master)


def test_a_message_about_a_fetched_file_names_its_address(spark, hdfs, posts):
    labels = f"{hdfs.new_folder()}/labels.csv"
    hdfs.write(labels, b"who,where\na,b\n")
    with pytest.raises(IsoglossError, match=f"^{labels}: has the columns"):
        isogloss.locate(posts, labels=labels, spark=spark)


def test_what_hadoops_jobs_leave_behind_is_not_input(spark, hdfs):
    from isogloss.cluster.store import Store

    folder = hdfs.new_folder()
    for name in ("part-0.csv", "_SUCCESS", "_temporary/0/part-1.csv"):
        hdfs.write(f"{folder}/{name}", b"text\nhello\n")
    assert [file.address for file in Store(spark).files(folder)] == [f"{folder}/part-0.csv"]


def test_a_file_can_be_written_at_a_stores_root(spark, hdfs):
    from isogloss.cluster.batch.staging import stored_file
    from isogloss.cluster.store import Store

    address = f"{hdfs.new_folder()}.csv"
    with stored_file(Store(spark), address) as local:
        local.write_text("whole")
    assert hdfs.read(address) == b"whole"


def test_an_earlier_evaluations_files_leave_with_it(spark, hdfs, posts):
    from isogloss.api.fitting import Local, made_local
    from isogloss.compare.evaluation import FIGURES, FILES

    folder, (drawn, own, *_) = hdfs.new_folder(), FIGURES
    for name in ("metrics.csv", f"{drawn}.csv", f"{drawn}.svg", f"{own}.csv"):
        hdfs.write(f"{folder}/{name}", b"old")
    with made_local(spark, Local(posts, folder, {}), "sentiment", 0, FILES) as local:
        (local.output / "metrics.csv").write_text("new")
    assert set(hdfs.names(folder)) == {"metrics.csv", f"{own}.csv"}
