"""Real Kafka, HDFS and Spark on loopback. A missing one fails the test: nothing here skips."""

import os

import pytest


@pytest.fixture(scope="session")
def kafka(tmp_path_factory):
    """The broker that tests share. A test that restarts one starts its own `Kafka`."""
    from cluster.servers.kafka import Broker, Kafka

    if running := os.environ.get("ISOGLOSS_TEST_KAFKA"):
        yield Broker(*running.split(","))
    else:
        with Kafka(tmp_path_factory.mktemp("kafka")) as started:
            yield started


@pytest.fixture(scope="session")
def hdfs(tmp_path_factory):
    from cluster.servers.hdfs import FileSystem, Hdfs

    if running := os.environ.get("ISOGLOSS_TEST_HDFS"):
        yield FileSystem(*running.split(","))
    else:
        with Hdfs(tmp_path_factory.mktemp("hdfs")) as started:
            yield started


@pytest.fixture(scope="session")
def spark():
    from cluster.servers.spark import MASTER, spark_environment

    from isogloss.cluster.session import connect

    with pytest.MonkeyPatch.context() as patch:
        for name, value in spark_environment().items():
            patch.setenv(name, value)
        session = connect(MASTER)
        yield session
        session.stop()
