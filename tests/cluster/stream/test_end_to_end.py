"""Files to Kafka, to HDFS, to a locator trained on Spark, to streamed answers on both engines."""

import io
import json

import polars as pl
import pytest
from cluster.stream.streaming import deletion, estimates, rows, week_of_posts
from small_world import world

import isogloss
from isogloss import IsoglossError

pytestmark = [pytest.mark.cluster, pytest.mark.filterwarnings("ignore:No locator was given")]


def dated(posts):
    """Spread the posts over two weeks."""
    step = pl.duration(seconds=pl.int_range(pl.len()) * 14 * 86_400 // pl.len())
    return posts.with_columns(created_at=pl.datetime(2020, 3, 2) + step, lang=pl.lit("en"))


def stored(hdfs, folder):
    parts = (hdfs.read(f"{folder}/{name}") for name in hdfs.names(folder))
    return pl.concat(pl.read_parquet(io.BytesIO(part)) for part in parts)


def test_files_become_a_model_that_locates_a_stream(kafka, hdfs, spark, tmp_path):
    history, live, folder = kafka.new_topic(), kafka.new_topic(), hdfs.new_folder()
    dated(world()).drop("true_region").write_csv(tmp_path / "geotagged.csv")
    isogloss.collect(tmp_path / "geotagged.csv", output=kafka.address(history))
    archive = spark.read.format("kafka").option("kafka.bootstrap.servers", kafka.servers)
    lines = archive.option("subscribe", history).load().selectExpr("cast(value as string)")
    lines.write.text(f"{folder}/archive")
    isogloss.train("locate", f"{folder}/archive/part-*", output=f"{folder}/model", spark=spark)

    # Other authors, with no geotag or profile: only the model can place them.
    unseen = dated(world(seed=1))
    isogloss.collect(unseen.drop("lat", "lon", "true_region"), output=kafka.address(live))
    kafka.send(live, [b"junk", deletion(1)])
    (tmp_path / "model").mkdir()
    for name in hdfs.names(f"{folder}/model"):
        (tmp_path / "model" / name).write_bytes(hdfs.read(f"{folder}/model/{name}"))
    options = {"finish": True, "min_confidence": 0, "topic_keywords": {"one": "w1x, w2x, w3x"}}
    counts = isogloss.stream(
        kafka.address(live), output=f"{folder}/out", model=f"{folder}/model", spark=spark, **options
    )
    out = tmp_path / "out"
    assert counts == isogloss.stream(
        kafka.address(live), output=out, model=tmp_path / "model", **options
    )
    assert (counts["posts"], counts["rejected"], counts["notices"]) == (1600, 1, 1)

    on_spark, light = stored(hdfs, f"{folder}/out/posts").sort("id"), rows(out).sort("id")
    assert on_spark.schema == light.schema
    scores = pl.exclude("country", "region", "city", "lat", "lon", "confidence")
    assert on_spark.select(scores).equals(light.select(scores))
    for found in (on_spark, light):
        assert (found["region"] == unseen.sort("id")["true_region"]).mean() > 0.85
    for name in ("dead", "deleted"):
        assert stored(hdfs, f"{folder}/out/{name}").equals(rows(out, name))
    table = pl.read_csv(
        hdfs.read(f"{folder}/out/report/estimates.csv"), schema=estimates(out).schema
    )
    assert table.filter(region="all").equals(estimates(out).filter(region="all"))
    assert table.filter(region="all", topic="all")["posts"].to_list() == [800, 800]
    assert b"<html" in hdfs.read(f"{folder}/out/report/report.html")


def test_spark_logs_in_and_goes_on_from_the_light_engine_into_a_topic(kafka, spark, tmp_path):
    from cluster.servers.kafka import PASSWORD, USER

    topic, target = kafka.new_topic(), kafka.new_topic()
    login = {"security.protocol": "SASL_SSL", "sasl.mechanism": "PLAIN", "sasl.username": USER}
    login |= {"sasl.password": PASSWORD, "ssl.ca.location": kafka.certificate}
    options = {"output": tmp_path, "to_topic": target, "stop_at_end": True, "kafka_setting": login}
    address, first = f"kafka://{kafka.secure_servers}/{topic}", week_of_posts(0, authors=30)
    kafka.send(topic, first[:20])
    isogloss.stream(address, **options)
    # These name no place, so their regions can come only from what the light engine remembered.
    bare = [
        json.loads(each) | {"id": f"b{n}", "profile_location": None}
        for n, each in enumerate(first[:20])
    ]
    kafka.send(topic, first[10:] + [json.dumps(each).encode() for each in bare])
    counts = isogloss.stream(address, spark=spark, **options)
    assert (counts["posts"], counts["duplicates"]) == (50, 10)
    sent = pl.DataFrame(json.loads(message.value()) for message in kafka.messages(target))
    assert (sent.height, sent["id"].n_unique(), sent["region"].count()) == (50, 50, 50)
    assert not any(PASSWORD.encode() in f.read_bytes() for f in tmp_path.rglob("*") if f.is_file())
    assert isogloss.stream(address, finish=True, **options)["has_report"]
    assert estimates(tmp_path).filter(region="all")["posts"].to_list() == [50]


def test_one_run_at_a_time_holds_a_folder_in_hdfs(hdfs, spark, monkeypatch):
    from isogloss.cluster.stream import hadoop_shelf

    folder = hdfs.new_folder()
    first, second = (hadoop_shelf.HadoopShelf(spark, folder) for _ in range(2))
    monkeypatch.setattr(hadoop_shelf, "_BEAT_SECONDS", 0.2)
    with first.held(), pytest.raises(IsoglossError, match="another run is writing"):
        second.held().__enter__()
    # A run that falls silent loses the folder, and may not commit again.
    monkeypatch.setattr(hadoop_shelf, "_BEAT_SECONDS", 600)
    monkeypatch.setattr(hadoop_shelf, "_SILENT_SECONDS", 0.3)
    with first.held(), second.held(), pytest.raises(IsoglossError, match="another run is writing"):
        first.check_held()
